#include "base/layout/shape.hpp"

#include <span>
#include <utility>

namespace ferry::inline FERRY_ABI::detail {

ByteOffset Shape::bytes() const {
  ByteOffset total = cellBytes;
  for (const Axis& axis : axes) {
    total *= axis.size;
  }
  return total;
}

std::optional<Simplified> simplify(ByteOffset cellBytes, const PerAxis<Axis>& axes, const Axis& extra) {
  Simplified result{{cellBytes}};
  std::array<Axis, kMaxAxes + 1> sorted{};
  std::size_t count = 0;
  const auto insert = [&](Axis axis) {
    if (axis.size == 1) {
      return;
    }
    if (axis.dstStride < 0) {
      reverse(axis, result.dstShift, result.srcShift);
    }
    std::size_t place = count++;
    for (; place > 0 && sorted[place - 1].dstStride > axis.dstStride; --place) {
      sorted[place] = sorted[place - 1];
    }
    sorted[place] = axis;
  };
  std::ranges::for_each(axes, insert);
  insert(extra);

  Shape& shape = result.shape;
  for (const Axis& axis : std::span(sorted).first(count)) {
    const Axis inner = shape.axes.empty() ? Axis{shape.cellBytes, 1, 1} : shape.axes[shape.axes.size() - 1];
    // Axes that stay on one destination element are a fault, and their sizes may overflow.
    if (axis.dstStride != 0 && axis.dstStride == inner.size * inner.dstStride &&
        axis.srcStride == inner.size * inner.srcStride) {
      (shape.axes.empty() ? shape.cellBytes : shape.axes[shape.axes.size() - 1].size) *= axis.size;
    } else {
      shape.axes.push_back(axis);
    }
  }
  return shape.axes.sizeGiven() <= kMaxAxes ? std::optional(result) : std::nullopt;
}

}  // namespace ferry::inline FERRY_ABI::detail
