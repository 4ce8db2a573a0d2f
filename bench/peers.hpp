#pragma once

#include "support/harness.hpp"

// What a program would call without Ferry, on the same memory and stream. Each backend has its own; a function that
// adds no call leaves the peer absent.
namespace ferry::bench {

void addPeerCopy(Workload& workload, const detail::Area& dst, const detail::Area& src);
void addPeerMemset(Workload& workload, const detail::Area& dst);
void addPeerAllocation(Workload& workload, detail::MemoryKind kind, std::size_t bytes);

/// The frames are pitched.
void addPeerConversion(Workload& workload, const Frame& dst, const Frame& src);

/// Times the case in python_peers.py, if that has its libraries.
void addPythonPeer(Workload& workload, const std::string& name);

/// Takes the stream's native handle, after which Ferry must allow for work that it cannot see.
void useNatively(Stream stream);

}  // namespace ferry::bench
