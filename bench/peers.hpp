#pragma once

#include "support/harness.hpp"

// What a program would call without Ferry, on the same memory and stream. Each backend has its own; a function that
// adds no call leaves the peer absent.
namespace ferry::bench {

void addPeerCopy(Workload& workload, const detail::Area& dst, const detail::Area& src);
void addPeerMemset(Workload& workload, const detail::Area& dst);
void addPeerAllocation(Workload& workload, detail::MemoryKind kind, std::size_t bytes);
void addPeerAllocationOnStream(Workload& workload, std::size_t bytes);
void addPeerRectangles(Workload& workload, const Buffer2D& dst, const Buffer2D& src, std::size_t pixelBytes,
                       std::span<const RectCopy> copies);

// From an imaging library, where there is one.

/// The frames are pitched.
void addPeerConversion(Workload& workload, const Frame& dst, const Frame& src);
/// On one thread, for frames that the host can address.
void addSwscaleConversion(Workload& workload, const Frame& dst, const Frame& src);
/// From one size of I420, RGB, RGBA or Gray8 to another, with Bilinear or Area.
void addPeerResize(Workload& workload, const Frame& dst, const Frame& src, ResizeFilter filter);
/// On one thread, for I420 that the host can address.
void addZimgLanczos(Workload& workload, const Frame& dst, const Frame& src);
/// 256 bins of each Gray8 frame.
void addPeerHistogram(Workload& workload, std::span<const Frame> frames);
/// Of RGBA, with 13 weights, by whichever of the library's calls is fastest.
void addPeerGaussian(Workload& workload, const Frame& dst, const Frame& src, const std::vector<float>& weights);
/// Of bytes.
void addPeerTranspose(Workload& workload, const Buffer2D& dst, const Buffer2D& src);

/// The hardware engine's execute call alone, at its fast level, from each Gray8 frame to the next and from the last to
/// the first.
void addPeerFlow(Workload& workload, std::span<const UniqueFrame> frames, std::size_t grid);

/// Times the case in python_peers.py, if that has its libraries.
void addPythonPeer(Workload& workload, const std::string& name);

/// Takes the stream's native handle, after which Ferry must allow for work that it cannot see.
void useNatively(Stream stream);

}  // namespace ferry::bench
