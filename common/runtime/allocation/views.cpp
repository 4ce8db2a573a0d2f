#include <fmt/core.h>

#include <ferry/detail/native_pointers.hpp>

#include "base/host/process.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// A view of a default or bad handle is that handle again, so that the first fault is the one reported.
bool hasMemory(const MemoryRef& memory) { return memory.claim != Claim::None && memory.claim != Claim::Invalid; }

MemoryRef asView(MemoryRef memory) {
  memory.claim = memory.claim == Claim::Allocation ? Claim::View : memory.claim;
  return memory;
}

template <typename... Values>
MemoryRef badView(const MemoryRef& parent, fmt::format_string<Values...> format, Values&&... values) {
  return invalidView(parent.kind, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace

MemoryRef wrapDevicePointer(const void* pointer, std::size_t count, ElementType element) {
  MemoryRef memory{.address = Address::of(pointer), .claim = Claim::Foreign};
  const PotentialValue<int> defaultDevice = Device{}.index();
  if (!defaultDevice.ok()) {
    return badView(memory, "wrap: {}", defaultDevice.status().toString());
  }
  memory.device = defaultDevice.value();
  if (count == 0) {
    return memory;
  }
  if (pointer == nullptr || !checkedProduct(count, element.bytes, memory.address.offset)) {
    return badView(memory, "wrap: {} elements of {} bytes cannot lie at {}", count, element.bytes, pointer);
  }
  if (const Status outside = checkMayUseDevice(); !outside.ok()) {
    return badView(memory, "wrap: {}", outside.toString());
  }
  const backend::PointerInfo info = backend::inspectPointer(pointer);
  if (!info.deviceAccess) {
    return badView(memory, "wrap: {} is not memory that the device can reach", pointer);
  }
  memory.bytes = count * element.bytes;
  memory.device = info.device.value_or(memory.device);
  return reinterpret(memory, element);
}

Area wrapDeviceRows(const void* pointer, Layout2D layout) {
  const std::optional<std::size_t> bytes =
      isEmpty(layout) ? 0 : checkedProduct(layout.height - 1, layout.pitchBytes, layout.widthBytes);
  return rowsOf(wrapDevicePointer(pointer, bytes.value_or(SIZE_MAX), {}), layout);
}

MemoryRef subRange(const MemoryRef& memory, std::size_t first, std::size_t count, ElementType element) {
  if (!hasMemory(memory)) {
    return memory;
  }
  const std::size_t total = memory.bytes / element.bytes;
  if (!fits(first, count, total)) {
    return badView(memory, "{} elements from element {} do not fit in the {} of {}", count, first, total,
                   nameOf(memory));
  }
  MemoryRef view = asView(memory);
  view.address.offset += first * element.bytes;
  view.bytes = count * element.bytes;
  return view;
}

MemoryRef reinterpret(const MemoryRef& memory, ElementType element) {
  if (memory.bytes % element.bytes != 0) {
    return badView(memory, "the {} bytes of {} are not a whole number of {}-byte elements", memory.bytes,
                   nameOf(memory), element.bytes);
  }
  if (const std::size_t excess = memory.address.offset % element.alignment; excess != 0) {
    return badView(memory, "the view of {} starts {} bytes past the {}-byte alignment that its elements need",
                   nameOf(memory), excess, element.alignment);
  }
  return memory;
}

Area rowsOf(const MemoryRef& memory, Layout2D layout) {
  if (!hasMemory(memory)) {
    return {memory};
  }
  if (layout.pitchBytes < layout.widthBytes) {
    return {badView(memory, "rows of {} bytes in {} do not fit a pitch of {}", layout.widthBytes, nameOf(memory),
                    layout.pitchBytes)};
  }
  if (!isEmpty(layout)) {
    if (memory.kind == MemoryKind::Pageable && memory.address.offset == 0) {
      return {badView(memory, "its rows are at a null pointer")};
    }
    const std::optional<std::size_t> needed = checkedProduct(layout.height - 1, layout.pitchBytes, layout.widthBytes);
    if (!needed || *needed > memory.bytes) {
      return {badView(memory, "{} rows of {} bytes at a pitch of {} do not fit in the {} bytes of {}", layout.height,
                      layout.widthBytes, layout.pitchBytes, memory.bytes, nameOf(memory))};
    }
  }
  return withLayout({asView(memory)}, layout);
}

Area subRect(const Area& area, Rect rect, std::size_t elementBytes) {
  if (!hasMemory(area.memory)) {
    return area;
  }
  const std::size_t width = area.layout.widthBytes / elementBytes;
  if (!fits(rect.x, rect.width, width) || !fits(rect.y, rect.height, area.layout.height)) {
    return {badView(area.memory, "{}x{} at ({}, {}) does not fit in the {}x{} of {}, in {}-byte elements", rect.width,
                    rect.height, rect.x, rect.y, width, area.layout.height, nameOf(area.memory), elementBytes),
            {},
            area.format};
  }
  Area view = partOf(area, {rect.x * elementBytes, rect.y, rect.width * elementBytes, rect.height});
  view.memory = asView(view.memory);
  return view;
}

}  // namespace ferry::inline FERRY_ABI::detail
