#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "base/layout/footprint.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Bytes that a piece writes or reads, in one space of addresses.
struct Use {
  const Footprint* footprint = nullptr;
  /// Of the shape's first cell.
  ByteOffset offset = 0;
  bool writes = true;
};

struct Collision {
  /// Indices of uses, of which at least one writes.
  std::size_t first = 0;
  std::size_t second = 0;
  /// False if the effort ran out at the first. The second then means nothing.
  bool certain = true;
};

/// Finds a byte that one use writes and another uses. Boxes in a few pitched layouts take near-linear time.
std::optional<Collision> findCollision(std::span<const Use> uses, Effort& effort);

}  // namespace ferry::inline FERRY_ABI::detail
