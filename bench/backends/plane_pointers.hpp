#pragma once

#include <array>

#include <ferry/frame.hpp>

namespace ferry::bench {

/// A pitched frame as C libraries take one.
struct PlanePointers {
  explicit PlanePointers(const Frame& frame) {
    for (std::size_t plane = 0; plane < describe(frame.format()).planeCount(); ++plane) {
      starts[plane] = frame.pitchedPlane(plane).devicePtr();
      pitches[plane] = static_cast<int>(frame.pitchedPlane(plane).getPitch());
    }
  }

  std::array<std::uint8_t*, kMaxPlanes> starts{};
  std::array<int, kMaxPlanes> pitches{};
};

}  // namespace ferry::bench
