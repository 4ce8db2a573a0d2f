#include "transfer/raster/tensor_view.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "base/layout/reach.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Applies `change(TensorRef&)`, and turns its failure into a bad view. A view of a default or bad handle is that
/// handle again, so that the first fault is the one reported.
template <typename Change>
TensorRef changed(std::string_view operation, TensorRef tensor, const Change& change) {
  if (tensor.memory.claim == Claim::None || tensor.memory.claim == Claim::Invalid) {
    return tensor;
  }
  const Status status = named(operation, change(tensor));
  return status.ok() ? tensor : TensorRef{invalidView(MemoryKind::Device, status.toString()), tensor.elementBytes};
}

Status checkRank(const Extents& shape) {
  return shape.sizeGiven() <= kMaxAxes
             ? Status::OK()
             : invalid("the shape has {} axes, and the most is {}", shape.sizeGiven(), kMaxAxes);
}

Status checkFitsItsBuffer(const TensorRef& tensor) {
  if (hasNoElements(tensor.shape)) {
    return Status::OK();
  }
  const std::size_t elements = tensor.memory.bytes / tensor.elementBytes;
  const std::optional<ElementReach> reach = reachOf(tensor.shape, tensor.placement);
  if (!reach) {
    return invalid("the offsets of {} overflow 64 bits", inBraces(tensor.shape));
  }
  if (!reach->liesIn(elements)) {
    return invalid("{} reaches elements {} to {}, and {} has {}", inBraces(tensor.shape), reach->lowest, reach->highest,
                   nameOf(tensor.memory), elements);
  }
  return Status::OK();
}

Status takeSlice(TensorRef& tensor, const Slice& slice) {
  FERRY_TRY_ASSIGN(const std::size_t axis, resolveAxis(slice.axis, tensor.shape.size()));
  if (slice.step == 0) {
    return invalid("the step is 0");
  }
  const std::size_t size = tensor.shape[axis];
  const std::optional<ElementReach> reach = reachOf({slice.count}, {slice.first, {slice.step}});
  if (slice.count == 0 ? slice.first > size : !reach || !reach->liesIn(size)) {
    return invalid("{} positions from {} on, {} apart, do not lie in axis {} of {}", slice.count, slice.first,
                   slice.step, axis, inBraces(tensor.shape));
  }
  tensor.shape[axis] = slice.count;
  // The strides of an empty tensor were never checked, and those of single positions do not matter.
  if (!hasNoElements(tensor.shape)) {
    std::int64_t& stride = tensor.placement.strides[axis];
    tensor.placement.offset += slice.first * static_cast<std::size_t>(stride);
    stride *= slice.count > 1 ? slice.step : 1;
  }
  return Status::OK();
}

Status reverseAxis(TensorRef& tensor, AxisIndex index) {
  FERRY_TRY_ASSIGN(const std::size_t axis, resolveAxis(index, tensor.shape.size()));
  const std::size_t size = tensor.shape[axis];
  return size > 0 ? takeSlice(tensor, {index, size - 1, size, -1}) : Status::OK();
}

Status swapAxes(TensorRef& tensor, PictureAxes axes) {
  FERRY_TRY_ASSIGN(const std::size_t rows, resolveAxis(axes.rows, tensor.shape.size()));
  FERRY_TRY_ASSIGN(const std::size_t columns, resolveAxis(axes.columns, tensor.shape.size()));
  if (rows == columns) {
    return invalid("the rows and the columns are both axis {}", rows);
  }
  std::swap(tensor.shape[rows], tensor.shape[columns]);
  std::swap(tensor.placement.strides[rows], tensor.placement.strides[columns]);
  return Status::OK();
}

}  // namespace

PotentialValue<std::size_t> resolveAxis(AxisIndex axis, std::size_t rank) {
  const auto count = static_cast<AxisIndex>(rank);
  if (axis < -count || axis >= count) {
    return invalid("there is no axis {} among {}", axis, rank);
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

Strides packedStrides(const Extents& shape) {
  Strides strides(shape);
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride = __builtin_mul_overflow(stride, shape[axis], &stride) ? std::numeric_limits<std::int64_t>::max() : stride;
  }
  return strides;
}

std::string inBraces(const Extents& extents) {
  std::string text;
  for (const std::size_t size : extents) {
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  }
  return '{' + text + '}';
}

TensorRef tensorOver(const MemoryRef& memory, std::size_t elementBytes, const Extents& shape,
                     const std::optional<Placement>& placement) {
  return changed("tensorView", {memory, elementBytes}, [&](TensorRef& tensor) {
    if (memory.kind != MemoryKind::Device) {
      return invalid("it needs a Buffer, and this is host memory");
    }
    FERRY_TRY(checkRank(shape));
    tensor.shape = shape;
    tensor.placement = placement.value_or(Placement{0, packedStrides(shape)});
    if (tensor.placement.strides.sizeGiven() != shape.size()) {
      return invalid("there are {} sizes and {} strides", shape.size(), tensor.placement.strides.sizeGiven());
    }
    return checkFitsItsBuffer(tensor);
  });
}

TensorRef tensorOverRows(const Area& rows, ElementType element) {
  const Layout2D& layout = rows.layout;
  return changed("tensorView", {rows.memory, element.bytes}, [&](TensorRef& tensor) {
    if (layout.widthBytes % element.bytes != 0 || (layout.height > 1 && layout.pitchBytes % element.bytes != 0) ||
        rows.memory.address.offset % element.alignment != 0) {
      return invalid("the width ({} bytes), pitch ({}) and start of {} must be multiples of its {}-byte elements",
                     layout.widthBytes, layout.pitchBytes, nameOf(rows.memory), element.bytes);
    }
    tensor.memory = subRange(rows.memory, 0, spanBytes(layout), {});
    tensor.rows = layout;
    tensor.shape = {layout.height, layout.widthBytes / element.bytes};
    tensor.placement.strides = {static_cast<std::int64_t>(layout.pitchBytes / element.bytes), 1};
    return Status::OK();
  });
}

TensorRef permuted(const TensorRef& tensor, const PerAxis<AxisIndex>& order) {
  return changed("permuted", tensor, [&](TensorRef& result) {
    const std::size_t rank = tensor.shape.size();
    if (order.sizeGiven() != rank) {
      return invalid("the order has {} axes, and {} has {}", order.sizeGiven(), inBraces(tensor.shape), rank);
    }
    std::array<bool, kMaxAxes> taken{};
    for (std::size_t axis = 0; axis < rank; ++axis) {
      FERRY_TRY_ASSIGN(const std::size_t from, resolveAxis(order[axis], rank));
      if (std::exchange(taken[from], true)) {
        return invalid("the order has axis {} twice", from);
      }
      result.shape[axis] = tensor.shape[from];
      result.placement.strides[axis] = tensor.placement.strides[from];
    }
    return Status::OK();
  });
}

TensorRef sliced(const TensorRef& tensor, const Slice& slice) {
  return changed("sliced", tensor, [&](TensorRef& result) { return takeSlice(result, slice); });
}

TensorRef flipped(const TensorRef& tensor, AxisIndex axis) {
  return changed("flipped", tensor, [&](TensorRef& result) { return reverseAxis(result, axis); });
}

TensorRef transposed(const TensorRef& tensor, PictureAxes axes) {
  return changed("transposed", tensor, [&](TensorRef& result) { return swapAxes(result, axes); });
}

TensorRef rotated(const TensorRef& tensor, Rotation rotation, PictureAxes axes) {
  return changed("rotated", tensor, [&](TensorRef& result) {
    if (rotation > Rotation::Counterclockwise90) {
      return invalid("{} is no Rotation", static_cast<int>(rotation));
    }
    // Four turns for none, so that the axes are still checked.
    for (int turns = rotation == Rotation::None ? 4 : static_cast<int>(rotation); turns > 0; --turns) {
      FERRY_TRY(swapAxes(result, axes));
      FERRY_TRY(reverseAxis(result, axes.columns));
    }
    return Status::OK();
  });
}

TensorRef broadcast(const TensorRef& tensor, const Extents& shape) {
  return changed("broadcast", tensor, [&](TensorRef& result) {
    FERRY_TRY(checkRank(shape));
    result.shape = shape;
    result.placement.strides = {};
    bool suits = shape.size() >= tensor.shape.size();
    for (std::size_t axis = 0; suits && axis < shape.size(); ++axis) {
      const bool isNew = axis + tensor.shape.size() < shape.size();
      const std::size_t own = axis + tensor.shape.size() - shape.size();
      const bool repeats = isNew || tensor.shape[own] == 1;
      suits = repeats || tensor.shape[own] == shape[axis];
      result.placement.strides.push_back(repeats ? 0 : tensor.placement.strides[own]);
    }
    return suits ? checkFitsItsBuffer(result)
                 : invalid("{} does not broadcast to {}", inBraces(tensor.shape), inBraces(shape));
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
