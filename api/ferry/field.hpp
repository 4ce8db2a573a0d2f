#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <ferry/frame.hpp>

// What optical flow gives: a value for each square of a picture's pixels.
namespace ferry::inline FERRY_ABI {

/// In pixels, to the right and down: what the first picture has at p, the second has at p + vector.
struct alignas(8) FlowVector {
  float x = 0;
  float y = 0;
};

/// What the left picture has at x, the right one has at x - pixels.
struct Disparity {
  float pixels = 0;
};

inline constexpr int kRawStepsPerPixel = 32;

/// The hardware engine's own forms, in steps of 1/32 pixel.
struct alignas(4) RawFlowVector {
  std::int16_t x = 0;
  std::int16_t y = 0;
};
struct RawDisparity {
  std::uint16_t steps = 0;
};

/// Higher is less certain. Each engine has its own scale.
struct FlowCost {
  std::uint8_t value = 0;
};

/// The squares that cover a picture. Those at the right and the bottom may hang over its edge.
struct FieldShape {
  /// The picture's, in pixels.
  std::size_t width = 0;
  std::size_t height = 0;
  /// A square's side in pixels: 1, 2, 4 or 8.
  std::size_t grid = 1;

  std::size_t columns() const { return grid == 0 ? 0 : (width + grid - 1) / grid; }
  std::size_t rows() const { return grid == 0 ? 0 : (height + grid - 1) / grid; }

  bool operator==(const FieldShape&) const = default;
};

namespace detail {

enum class CellKind : std::uint8_t { Vector, RawVector, Disparity, RawDisparity, Cost };

constexpr CellKind kindOfCell(FlowVector /*cell*/) { return CellKind::Vector; }
constexpr CellKind kindOfCell(RawFlowVector /*cell*/) { return CellKind::RawVector; }
constexpr CellKind kindOfCell(Disparity /*cell*/) { return CellKind::Disparity; }
constexpr CellKind kindOfCell(RawDisparity /*cell*/) { return CellKind::RawDisparity; }
constexpr CellKind kindOfCell(FlowCost /*cell*/) { return CellKind::Cost; }

struct FieldRef {
  Area cells{};
  FieldShape shape{};
  CellKind kind = CellKind::Vector;

  bool operator==(const FieldRef&) const = default;
};

FERRY_API PotentialValue<FieldRef> allocateField(const FieldShape& shape, CellKind kind, std::string_view name,
                                                 const AllocationSite& site);
FERRY_API PotentialValue<FieldRef> wrapField(const FieldShape& shape, CellKind kind, const Area& rows);

}  // namespace detail

/// Rows of cells in device memory. `Cell` is one of the five types above, or that type const. This is a handle and owns
/// nothing; see UniqueField.
template <typename Cell>
class Field {
  using Rows = BasicBuffer2D<detail::ConstLike<Cell, std::byte>>;
  static constexpr detail::CellKind kKind = detail::kindOfCell(Cell{});

 public:
  /// Takes memory from the device's pool. Its contents are unspecified.
  static PotentialValue<Field> allocate(const FieldShape& shape, std::string_view name, Device device = {}) {
    return detail::Access::make<Field>(detail::allocateField(shape, kKind, name, device));
  }
  /// Only for a field from `allocate`. It does not wait.
  Status release() const { return detail::release(ref_.cells.memory); }

  /// These two are in the stream's order, as for a Buffer.
  static PotentialValue<Field> allocateAsync(const FieldShape& shape, std::string_view name, Stream stream) {
    return detail::Access::make<Field>(detail::allocateField(shape, kKind, name, stream));
  }
  Status releaseAsync(Stream stream) const { return detail::releaseAsync(ref_.cells.memory, stream); }

  /// A view of the top left corner of the rows, which are aligned to their cells.
  static PotentialValue<Field> wrap(const FieldShape& shape, Rows rows) {
    return detail::Access::make<Field>(detail::wrapField(shape, kKind, detail::Access::ref(rows)));
  }

  const FieldShape& shape() const { return ref_.shape; }
  /// For copies, fills and kernels.
  Rows cells() const { return detail::Access::make<Rows>(ref_.cells); }
  /// False for a default handle, and after release.
  bool wasAllocated() const { return detail::isLive(ref_.cells.memory); }
  Field<const Cell> as_const() const { return detail::Access::make<Field<const Cell>>(ref_); }

  bool operator==(const Field&) const = default;

 private:
  friend detail::Access;
  detail::FieldRef ref_{.kind = kKind};
};

template <typename Cell>
using UniqueField = Unique<Field<Cell>>;

template <typename Cell>
PotentialValue<UniqueField<Cell>> uniqueField(const FieldShape& shape, std::string_view name, Device device = {}) {
  return UniqueField<Cell>::adopt(Field<Cell>::allocate(shape, name, device));
}

template <typename Cell>
PotentialValue<UniqueField<Cell>> uniqueFieldAsync(const FieldShape& shape, std::string_view name, Stream stream) {
  return UniqueField<Cell>::adoptAsync(Field<Cell>::allocateAsync(shape, name, stream), stream);
}

/// A Field of any cell, or its owner, as an argument that is written or, with a const Byte, read.
template <typename Byte>
class AnyField {
 public:
  template <typename Cell>
    requires(std::is_const_v<Byte> || !std::is_const_v<Cell>)
  AnyField(const Field<Cell>& field) : ref_(detail::Access::ref(field)) {}
  template <typename Cell>
  AnyField(const UniqueField<Cell>& owner) : AnyField(owner.borrow()) {}

 private:
  friend detail::Access;
  detail::FieldRef ref_;
};

using FieldDestination = AnyField<std::byte>;
using FieldSource = AnyField<const std::byte>;

/// Brings a field to another grid over the same picture, bilinearly, and to another form: between raw and float, or
/// from disparities to vectors. A raw cell rounds to nearest and saturates.
FERRY_API Status convert(FieldDestination dst, FieldSource src, Stream stream);

/// Sets each pixel p to the source at p + amount * motion(p), sampled bilinearly and clamped at the edges. With the
/// flow from a first picture to a second, warping the second gives the first. The field may have any grid; the frames
/// have its size and one format, which is not Bayer. No colour is converted.
FERRY_API Status warp(const Frame& dst, const ConstFrame& src, FieldSource motion, Stream stream, float amount = 1);

}  // namespace ferry::inline FERRY_ABI
