#include "runtime/allocation/operands.hpp"

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Finds out what lies behind a pointer that the application gave as host memory.
PotentialValue<Area> identifyHostMemory(Area area, std::string_view role) {
  MemoryRef& memory = area.memory;
  if (memory.address.offset == 0) {
    return invalid("{} is a null pointer", role);
  }
  if (const std::optional<MemoryRef> buffer = findHostBuffer(memory.address)) {
    const std::size_t offset = memory.address.offset - buffer->address.offset;
    if (!fits(offset, memory.bytes, buffer->bytes)) {
      return invalid("{} points {} bytes into {}, whose {} bytes end before the {} that are needed", role, offset,
                     nameOf(*buffer), buffer->bytes, memory.bytes);
    }
    memory = subRange(*buffer, offset, memory.bytes, {});
    return area;
  }
  // Wrapping a frame needs no device, and may be a program's first call.
  if (deviceCount() == 0) {
    return area;
  }
  const backend::PointerInfo info = backend::inspectPointer(memory.address.pointer());
  if (!info.hostAccess) {
    return invalid("{} is given as host memory but lies on the device; use Buffer::wrap", role);
  }
  if (info.pinned && backend::inspectPointer(memory.address.pointer() + memory.bytes - 1).pinned) {
    memory.kind = MemoryKind::Pinned;
  }
  return area;
}

}  // namespace

std::string Side::label() const { return fmt::format("{} {}", role, nameOf(operand.area.memory)); }

Status Side::checkLive() const { return detail::checkLive(operand.area.memory, role); }

PotentialValue<Layout2D> Side::extent(std::optional<std::size_t> bytes) const {
  if (!bytes) {
    if (operand.sizing == Sizing::Unknown) {
      return invalid("{} is a bare pointer and no size is given", role);
    }
    return layout();
  }
  if (!hasRows()) {
    return Layout2D{*bytes, 1};
  }
  const std::size_t width = layout().widthBytes;
  if (*bytes > payloadBytes(layout()) || (*bytes > 0 && *bytes % width != 0)) {
    return invalid("{} bytes are not a whole number of the {} rows of {} bytes in {}", *bytes, layout().height, width,
                   label());
  }
  return Layout2D{width, *bytes > 0 ? *bytes / width : 0};
}

PotentialValue<Area> Side::shapedAs(const Layout2D& shape) const {
  const std::size_t available = operand.area.memory.bytes;
  if (!hasRows() && payloadBytes(shape) > available) {
    if (shape.height == 1) {
      return invalid("{} has {} bytes, and {} are needed", label(), available, shape.widthBytes);
    }
    return invalid("{} has {} bytes, and {} rows of {} need {}", label(), available, shape.height, shape.widthBytes,
                   payloadBytes(shape));
  }
  const Area area =
      withLayout(operand.area, {shape.widthBytes, shape.height, hasRows() ? layout().pitchBytes : shape.widthBytes});
  if (area.memory.kind == MemoryKind::Pageable && !isEmpty(shape)) {
    return identifyHostMemory(area, role);
  }
  return area;
}

}  // namespace ferry::inline FERRY_ABI::detail
