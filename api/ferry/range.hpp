#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// How many neighbouring items a GPU runs together, 256 at most. It affects speed only. Zero lets Ferry choose, and
/// a tuned shape takes precedence.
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
