#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

inline constexpr int kMaxGroupItems = 256;
/// With what Ferry keeps there itself, it makes the 32 KiB that every OpenCL device has.
inline constexpr std::size_t kMaxGroupMemoryBytes = std::size_t{30} << 10U;

/// How many neighbouring items run together, `kMaxGroupItems` at most. A kernel that takes a Group gets exactly this
/// shape. For any other it affects speed only: zero lets Ferry choose, and a tuned shape takes precedence.
struct GroupShape {
  int x = 0;
  int y = 0;

  bool operator==(const GroupShape&) const = default;
};

/// The items of a launch, in one to three dimensions of up to 2^31 - 1 each.
struct Range {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  Range(X width, Y height = 1, Z depth = 1)
      : x(static_cast<std::int64_t>(width)),
        y(static_cast<std::int64_t>(height)),
        z(static_cast<std::int64_t>(depth)) {}

  Range grouped(GroupShape shape) const {
    Range range = *this;
    range.group = shape;
    return range;
  }

  std::int64_t x, y, z;
  GroupShape group;
};

}  // namespace ferry::inline FERRY_ABI
