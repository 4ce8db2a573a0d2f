#pragma once

#include <functional>
#include <span>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// The items that one thread takes at a time: columns and rows from `first` up to `end`, in one layer.
struct ItemBlock {
  int firstX, endX;
  int firstY, endY;
  int z;
};

using BoundKernel = std::function<void(const ItemBlock&)>;

struct KernelCode {
  /// Copies the arguments, so that the kernel can run later.
  BoundKernel (*bind)(std::span<const detail::Argument> arguments);
};

}  // namespace ferry::inline FERRY_ABI::backend
