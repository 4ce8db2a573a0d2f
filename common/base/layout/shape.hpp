#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <ferry/per_axis.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// A distance in bytes, in either direction.
using ByteOffset = std::int64_t;

struct Axis {
  std::int64_t size = 1;
  ByteOffset dstStride = 0;
  ByteOffset srcStride = 0;

  bool operator==(const Axis&) const = default;
};

/// Makes the axis run the other way, and adds to the shifts the distance to its new start.
inline void reverse(Axis& axis, ByteOffset& dstShift, ByteOffset& srcShift) {
  dstShift += (axis.size - 1) * axis.dstStride;
  srcShift += (axis.size - 1) * axis.srcStride;
  axis = {axis.size, -axis.dstStride, -axis.srcStride};
}

/// A region apart from its place, in its simplest form: cells of bytes that are contiguous on both sides, repeated
/// along axes. The axes are innermost first by their destination strides, which are not negative; none has size 1, and
/// no two neighbours could be one.
struct Shape {
  ByteOffset cellBytes = 1;
  PerAxis<Axis> axes{};

  ByteOffset bytes() const;
  /// The bytes that are contiguous in the destination, counting the cell and the first axis only.
  ByteOffset runBytes() const { return startsContiguous() ? cellBytes * axes[0].size : cellBytes; }
  bool startsContiguous() const { return !axes.empty() && axes[0].dstStride == cellBytes; }

  bool operator==(const Shape&) const = default;
};

/// A Shape, and how far its first cell lies from the first cell of what it was made from.
struct Simplified {
  Shape shape{};
  ByteOffset dstShift = 0;
  ByteOffset srcShift = 0;
};

/// Takes axes in any order, none of them empty, and one more if it is given. Nothing if too many are left.
std::optional<Simplified> simplify(ByteOffset cellBytes, const PerAxis<Axis>& axes, const Axis& extra = {});

/// A Shape at its place. Offsets count from the start of each buffer.
struct Piece {
  std::uint32_t shape = 0;
  std::uint32_t source = 0;
  ByteOffset dstOffset = 0;
  ByteOffset srcOffset = 0;

  bool operator==(const Piece&) const = default;
};

}  // namespace ferry::inline FERRY_ABI::detail
