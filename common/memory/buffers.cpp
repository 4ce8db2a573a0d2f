#include <ferry/owners.hpp>

#include "core/arithmetic.hpp"
#include "core/errors.hpp"
#include "device/devices.hpp"
#include "memory/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<MemoryRef> allocateElements(BlockSpec spec, std::size_t count, ElementType element,
                                           std::string_view name, Device device) {
  const std::optional<std::size_t> bytes = checkedProduct(count, element.bytes);
  if (!bytes) {
    return invalid("{} elements of {} bytes overflow 64 bits", count, element.bytes);
  }
  FERRY_TRY_ASSIGN(const int index, device.index());
  if (const std::size_t most = deviceInfo(index).limits.bufferAlignmentBytes; element.alignment > most) {
    return invalid("the elements need an alignment of {} bytes, and allocations have {}", element.alignment, most);
  }
  spec.bytes = *bytes;
  return allocate(spec, name, Device(index));
}

PotentialValue<Area> allocateRows(std::size_t widthBytes, std::size_t height, std::string_view name, Device device) {
  FERRY_TRY_ASSIGN(const int index, device.index());
  const std::size_t pitch = roundUp(widthBytes, deviceInfo(index).limits.pitchAlignmentBytes);
  const std::optional<std::size_t> bytes = checkedProduct(pitch, height);
  if (pitch < widthBytes || !bytes) {
    return invalid("{} rows of {} bytes overflow 64 bits", height, widthBytes);
  }
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocate({.bytes = *bytes}, name, Device(index)));
  return Area{memory, {widthBytes, height, pitch}};
}

}  // namespace

PotentialValue<MemoryRef> allocateBuffer(std::size_t count, ElementType element, std::string_view name, Device device) {
  return named("Buffer::allocate", name, allocateElements({}, count, element, name, device));
}

PotentialValue<MemoryRef> allocateHostBuffer(std::size_t count, ElementType element, std::string_view name,
                                             HostAlloc flags) {
  return named("HostBuffer::allocate", name,
               allocateElements({.kind = MemoryKind::Pinned, .flags = flags}, count, element, name, {}));
}

PotentialValue<Area> allocateBuffer2D(std::size_t widthBytes, std::size_t height, std::string_view name,
                                      Device device) {
  return named("Buffer2D::allocate", name, allocateRows(widthBytes, height, name, device));
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {
#include "memory/element_types.inst"
}  // namespace ferry::inline FERRY_ABI
