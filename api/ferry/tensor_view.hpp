#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <ferry/operand.hpp>
#include <ferry/per_axis.hpp>

namespace ferry::inline FERRY_ABI {

/// Where the elements of a region or tensor lie in a buffer: at `offset` plus each index times its stride.
struct Placement {
  std::size_t offset = 0;
  Strides strides{};

  bool operator==(const Placement&) const = default;
};

/// Counted from the outermost, or from the innermost if negative: -1 is the last.
using AxisIndex = int;

/// `count` positions of an axis, from `first` on and `step` apart. The step may be negative.
struct Slice {
  AxisIndex axis = 0;
  std::size_t first = 0;
  std::size_t count = 0;
  std::int64_t step = 1;
};

/// Clockwise, as the picture is seen.
enum class Rotation : std::uint8_t { None, Clockwise90, Half, Counterclockwise90 };

/// The two axes that a rotation or transposition treats as a picture.
struct PictureAxes {
  AxisIndex rows = -2;
  AxisIndex columns = -1;
};

namespace detail {

struct TensorRef {
  MemoryRef memory{};
  std::size_t elementBytes = 1;
  Extents shape{};
  Placement placement{};
  /// Set if it was made from a Buffer2D, whose padding is not its own.
  std::optional<Layout2D> rows{};

  bool operator==(const TensorRef&) const = default;
};

/// Without a placement, the elements are packed from the buffer's start.
FERRY_API TensorRef tensorOver(const MemoryRef& memory, std::size_t elementBytes, const Extents& shape,
                               const std::optional<Placement>& placement);
FERRY_API TensorRef tensorOverRows(const Area& rows, ElementType element);
FERRY_API TensorRef permuted(const TensorRef& tensor, const PerAxis<AxisIndex>& order);
FERRY_API TensorRef sliced(const TensorRef& tensor, const Slice& slice);
FERRY_API TensorRef flipped(const TensorRef& tensor, AxisIndex axis);
FERRY_API TensorRef transposed(const TensorRef& tensor, PictureAxes axes);
FERRY_API TensorRef rotated(const TensorRef& tensor, Rotation rotation, PictureAxes axes);
FERRY_API TensorRef broadcast(const TensorRef& tensor, const Extents& shape);

template <typename Memory>
concept TypedLinearMemory = Readable<Memory> && !std::is_void_v<ElementOf<Memory>>;

}  // namespace detail

/// Elements of a Buffer with a shape and strides. This is a handle and owns nothing. Making a view moves no data and
/// never fails: a bad one is a handle that every operation rejects, with the reason.
template <typename T>
class TensorView {
 public:
  using Element = T;

  std::size_t rank() const { return ref_.shape.size(); }
  const Extents& shape() const { return ref_.shape; }
  const Strides& strides() const { return ref_.placement.strides; }
  /// Of the element whose indices are all 0, in `buffer()`.
  std::size_t offset() const { return ref_.placement.offset; }
  Buffer<T> buffer() const { return detail::Access::make<Buffer<T>>(ref_.memory); }
  /// False for a default handle, a bad view, and after release.
  bool wasAllocated() const { return detail::isLive(ref_.memory); }

  /// Axis i of the result is axis `order[i]` of this.
  TensorView permuted(const PerAxis<AxisIndex>& order) const { return of(detail::permuted(ref_, order)); }
  TensorView sliced(const Slice& slice) const { return of(detail::sliced(ref_, slice)); }
  TensorView flipped(AxisIndex axis) const { return of(detail::flipped(ref_, axis)); }
  TensorView transposed(PictureAxes axes = {}) const { return of(detail::transposed(ref_, axes)); }
  TensorView rotated(Rotation rotation, PictureAxes axes = {}) const {
    return of(detail::rotated(ref_, rotation, axes));
  }
  /// As in NumPy: shapes are aligned at their last axes, and axes that are missing or of size 1 repeat.
  TensorView broadcast(const Extents& shape) const { return of(detail::broadcast(ref_, shape)); }
  TensorView<const T> as_const() const { return *this; }

  TensorView() = default;
  /// TensorView<T> converts to TensorView<const T>.
  template <detail::MutableFormOf<T> U>
  TensorView(const TensorView<U>& other) : ref_(detail::Access::ref(other)) {}

  bool operator==(const TensorView&) const = default;

 private:
  friend detail::Access;
  static TensorView of(const detail::TensorRef& ref) { return detail::Access::make<TensorView>(ref); }

  detail::TensorRef ref_;
};

/// A view of a Buffer, or of an owner's, packed from its start or else at the given placement.
template <detail::TypedLinearMemory Memory>
auto tensorView(Memory&& buffer, const Extents& shape, const std::optional<Placement>& placement = {}) {
  using T = detail::ElementOf<Memory>;
  return detail::Access::make<TensorView<T>>(
      detail::tensorOver(detail::toOperand(buffer).area.memory, sizeof(T), shape, placement));
}

/// A view of rows as {height, width} elements of T. The width and the pitch must be whole numbers of them.
template <typename T, typename Byte>
auto tensorView(const BasicBuffer2D<Byte>& rows) {
  return detail::Access::make<TensorView<detail::ConstLike<Byte, T>>>(
      detail::tensorOverRows(detail::Access::ref(rows), detail::kElementType<T>));
}

}  // namespace ferry::inline FERRY_ABI
