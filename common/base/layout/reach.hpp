#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include <ferry/tensor_view.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// The least and the greatest offset of a strided box's elements, in elements.
struct ElementReach {
  std::int64_t lowest = 0;
  std::int64_t highest = 0;

  bool liesIn(std::size_t elements) const { return lowest >= 0 && static_cast<std::size_t>(highest) < elements; }
};

inline bool hasNoElements(const Extents& size) { return std::ranges::find(size, 0U) != size.end(); }

/// The box is not empty, and has a stride for each axis. Nothing if 64 bits overflow.
inline std::optional<ElementReach> reachOf(const Extents& size, const Placement& placement) {
  ElementReach reach;
  bool overflows = __builtin_add_overflow(placement.offset, 0, &reach.lowest);
  reach.highest = reach.lowest;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    std::int64_t distance = 0;
    overflows |= size[axis] > std::size_t{std::numeric_limits<std::int64_t>::max()};
    overflows |= __builtin_mul_overflow(size[axis] - 1, placement.strides[axis], &distance);
    std::int64_t& end = distance < 0 ? reach.lowest : reach.highest;
    overflows |= __builtin_add_overflow(end, distance, &end);
  }
  return overflows ? std::nullopt : std::optional(reach);
}

}  // namespace ferry::inline FERRY_ABI::detail
