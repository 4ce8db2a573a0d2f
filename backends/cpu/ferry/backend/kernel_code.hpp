#pragma once

#include <functional>
#include <span>

#include <ferry/detail/group_types.hpp>
#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// The items that one thread takes at a time: columns and rows from `first` up to `end`, in one layer. For a kernel
/// that runs in phases they count groups.
struct ItemBlock {
  int firstX, endX;
  int firstY, endY;
  int z;
};

inline detail::Group firstGroupOf(const Range& range) {
  const auto [width, height] = range.group;
  const auto countOf = [](std::int64_t items, int side) { return static_cast<int>((items + side - 1) / side); };
  return {0, 0, 0, countOf(range.x, width), countOf(range.y, height), width, height, nullptr};
}

using BoundKernel = std::function<void(const ItemBlock&)>;

struct KernelCode {
  /// Copies the arguments, so that the kernel can run later.
  BoundKernel (*bind)(std::span<const detail::Argument> arguments, const Range& range);
};

}  // namespace ferry::inline FERRY_ABI::backend
