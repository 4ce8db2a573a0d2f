#include <ferry/owners.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/memory/allocator.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<MemoryRef> allocateElements(const Allocator& allocator, BlockSpec spec, std::size_t count,
                                           ElementType element, std::string_view name) {
  const std::optional<std::size_t> bytes = checkedProduct(count, element.bytes);
  if (!bytes) {
    return invalid("{} elements of {} bytes overflow 64 bits", count, element.bytes);
  }
  if (const std::size_t most = deviceInfo(allocator.device()).limits.bufferAlignmentBytes; element.alignment > most) {
    return invalid("the elements need an alignment of {} bytes, and allocations have {}", element.alignment, most);
  }
  spec.bytes = *bytes;
  return allocator.allocate(spec, name);
}

PotentialValue<Area> allocateRows(const Allocator& allocator, std::size_t widthBytes, std::size_t height,
                                  std::string_view name) {
  const std::size_t pitch = roundUp(widthBytes, deviceInfo(allocator.device()).limits.pitchAlignmentBytes);
  const std::optional<std::size_t> bytes = checkedProduct(pitch, height);
  if (pitch < widthBytes || !bytes) {
    return invalid("{} rows of {} bytes overflow 64 bits", height, widthBytes);
  }
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocator.allocate({.bytes = *bytes}, name));
  return Area{memory, {widthBytes, height, pitch}};
}

}  // namespace

PotentialValue<MemoryRef> allocateBuffer(std::size_t count, ElementType element, std::string_view name,
                                         const AllocationSite& site) {
  return allocateAt(site, "Buffer", name,
                    [&](const Allocator& allocator) { return allocateElements(allocator, {}, count, element, name); });
}

PotentialValue<MemoryRef> allocateHostBuffer(std::size_t count, ElementType element, std::string_view name,
                                             HostAlloc flags) {
  return allocateAt(Device{}, "HostBuffer", name, [&](const Allocator& allocator) {
    return allocateElements(allocator, {.kind = MemoryKind::Pinned, .flags = flags}, count, element, name);
  });
}

PotentialValue<Area> allocateBuffer2D(std::size_t widthBytes, std::size_t height, std::string_view name,
                                      const AllocationSite& site) {
  return allocateAt(site, "Buffer2D", name,
                    [&](const Allocator& allocator) { return allocateRows(allocator, widthBytes, height, name); });
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

#define FERRY_BUILD_HANDLES_OF(T) FERRY_HANDLES_OF(T, template)
FERRY_FOR_EACH_ELEMENT_TYPE(FERRY_BUILD_HANDLES_OF)

}  // namespace ferry::inline FERRY_ABI
