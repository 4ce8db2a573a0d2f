#include "flow/field/fields.hpp"

#include <bit>

#include "runtime/allocation/allocations.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status checkFieldShape(const FieldShape& shape) {
  if (!std::has_single_bit(shape.grid) || shape.grid > 8) {
    return invalid("the grid is {}, and must be 1, 2, 4 or 8", shape.grid);
  }
  if (shape.width > kMaxFrameSide || shape.height > kMaxFrameSide) {
    return invalid("{} exceeds the limit of {} pixels a side", sizeAndGrid(shape), kMaxFrameSide);
  }
  return Status::OK();
}

PotentialValue<FieldRef> fieldOver(const FieldShape& shape, CellKind kind, const Area& rows) {
  FERRY_TRY(checkFieldShape(shape));
  const Area cells = subRect(rows, {0, 0, shape.columns(), shape.rows()}, bytesOf(kind));
  FERRY_TRY(checkLive(cells.memory, fmt::format("the memory for {}", sizeAndGrid(shape))));
  if (!isEmpty(cells.layout) && !rowsAreAligned(cells, bytesOf(kind))) {
    return invalid("the start and the pitch ({}) of {} must be multiples of a {}'s {} bytes", cells.layout.pitchBytes,
                   nameOf(cells.memory), nameOf(kind), bytesOf(kind));
  }
  return FieldRef{cells, shape, kind};
}

Status convertField(Submission& submission, const FieldRef& dst, const FieldRef& src) {
  FERRY_TRY(checkField(dst, "the destination", submission.device()));
  FERRY_TRY(checkField(src, "the source", submission.device()));
  if (dst.shape.width != src.shape.width || dst.shape.height != src.shape.height) {
    return invalid("the destination is {} and the source {}; only their grids may differ", sizeAndGrid(dst.shape),
                   sizeAndGrid(src.shape));
  }
  if ((dst.kind == CellKind::Cost) != (src.kind == CellKind::Cost) || (isDisparity(dst.kind) && isVector(src.kind))) {
    return invalid("a {} cannot be made from a {}", nameOf(dst.kind), nameOf(src.kind));
  }
  if (shareBytes(dst.cells, src.cells)) {
    return invalid("the destination {} and the source overlap", nameOf(dst.cells.memory));
  }
  if (isEmpty(dst.cells.layout)) {
    return Status::OK();
  }
  submission.writes(dst.cells);
  submission.reads(src.cells);
  return submission.run([&](Encoder& encoder) {
    return enqueueRegrid(encoder, {dst}, {src}, {0, 0, dst.shape.width, dst.shape.height});
  });
}

}  // namespace

std::size_t bytesOf(CellKind kind) {
  constexpr std::array kBytes{sizeof(FlowVector), sizeof(RawFlowVector), sizeof(Disparity), sizeof(RawDisparity),
                              sizeof(FlowCost)};
  return kBytes[static_cast<std::size_t>(kind)];
}

std::string_view nameOf(CellKind kind) {
  constexpr std::array kNames{"FlowVector", "RawFlowVector", "Disparity", "RawDisparity", "FlowCost"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::string sizeAndGrid(const FieldShape& shape) {
  return fmt::format("{}x{} on a grid of {}", shape.width, shape.height, shape.grid);
}

Status checkField(const FieldRef& field, std::string_view role, int device) {
  const MemoryRef& memory = field.cells.memory;
  FERRY_TRY(checkLive(memory, role));
  if (memory.device != device) {
    return invalid("{} {} is on device {}, and the stream on device {}", role, nameOf(memory), memory.device, device);
  }
  return Status::OK();
}

Status checkMotion(const FieldRef& field, std::string_view role, int device, std::size_t width, std::size_t height) {
  FERRY_TRY(checkField(field, role, device));
  if (field.kind == CellKind::Cost) {
    return invalid("{} {} holds costs, not vectors or disparities", role, nameOf(field.cells.memory));
  }
  if (field.shape.width != width || field.shape.height != height) {
    return invalid("{} {} is for {}, and the frames are {}x{}", role, nameOf(field.cells.memory),
                   sizeAndGrid(field.shape), width, height);
  }
  return Status::OK();
}

PotentialValue<FieldRef> allocateField(const FieldShape& shape, CellKind kind, std::string_view name,
                                       const AllocationSite& site) {
  FERRY_TRY(named(fmt::format("Field::allocate '{}'", name), checkFieldShape(shape)));
  FERRY_TRY_ASSIGN(const Area cells, allocateBuffer2D(shape.columns() * bytesOf(kind), shape.rows(), name, site));
  return FieldRef{cells, shape, kind};
}

PotentialValue<FieldRef> wrapField(const FieldShape& shape, CellKind kind, const Area& rows) {
  return named("Field::wrap", fieldOver(shape, kind, rows));
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status convert(FieldDestination dst, FieldSource src, Stream stream) {
  using detail::Access;
  return detail::Submission::async("convert", stream).perform(detail::convertField, Access::ref(dst), Access::ref(src));
}

}  // namespace ferry::inline FERRY_ABI
