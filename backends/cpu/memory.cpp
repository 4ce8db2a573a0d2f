#include <sys/mman.h>

#include <cstdlib>

#include <ferry/backend/image.hpp>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<Address> allocateDevice(int device, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 * detail::kMiB;
  const bool large = bytes >= 2 * kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? kHugePage : detail::deviceInfo(device).limits.bufferAlignmentBytes, bytes) != 0) {
    return detail::failure(ErrType::OutOfResources, "the host is out of memory");
  }
  if (large) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return Address::of(memory);
}

void freeDevice(int /*device*/, Address address) { std::free(address.pointer()); }

PotentialValue<Address> allocatePinned(int device, std::size_t bytes, HostAlloc /*flags*/) {
  return allocateDevice(device, bytes);
}

void freePinned(int device, Address address) { freeDevice(device, address); }

PotentialValue<Address> allocateImage(int device, const ImageShape& shape) {
  FERRY_TRY_ASSIGN(const Address texels, allocateDevice(device, shape.rowBytes() * shape.rows()));
  return Address{new Image{texels.pointer<unsigned char>(), static_cast<int>(shape.width),
                           static_cast<int>(shape.height), shape.format, true}};
}

void freeImage(int device, Address address) {
  const auto* image = static_cast<const Image*>(address.object);
  if (image->ownsTexels) {
    freeDevice(device, Address::of(image->texels));
  }
  delete image;
}

Area asRowsIfLinear(Area area) {
  if (area.memory.kind == detail::MemoryKind::Image) {
    const Address address = area.memory.address;
    area.memory.address = Address::of(static_cast<const Image*>(address.object)->texels + address.offset);
    area.memory.kind = detail::MemoryKind::Device;
  }
  return area;
}

/// All memory is one here, and a stream can use any of it later without staging.
PointerInfo inspectPointer(const void* /*pointer*/) { return {.deviceAccess = true, .pinned = true}; }

}  // namespace ferry::inline FERRY_ABI::backend
