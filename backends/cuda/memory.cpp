#include <algorithm>
#include <array>

#include "driver.hpp"

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<Address> allocateDevice(int device, std::size_t bytes) {
  FERRY_ON_DEVICE(device);
  void* memory = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaMalloc, &memory, bytes));
  return Address::of(memory);
}

void freeDevice(int device, Address address) {
  const DeviceScope scope(device);
  static_cast<void>(FERRY_CUDA(cudaFree, address.pointer()));
}

PotentialValue<Address> allocatePinned(int device, std::size_t bytes, HostAlloc flags) {
  FERRY_ON_DEVICE(device);
  void* memory = nullptr;
  const unsigned caching = flags == HostAlloc::WriteCombined ? cudaHostAllocWriteCombined : 0U;
  FERRY_TRY(FERRY_CUDA(cudaHostAlloc, &memory, bytes, cudaHostAllocPortable | caching));
  return Address::of(memory);
}

void freePinned(int device, Address address) {
  const DeviceScope scope(device);
  static_cast<void>(FERRY_CUDA(cudaFreeHost, address.pointer()));
}

PointerInfo inspectPointer(const void* pointer) {
  unsigned type = 0;
  unsigned managed = 0;
  int device = 0;
  std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  std::array<void*, 3> values{&type, &managed, &device};
  const CUresult result =
      driver().getPointerAttributes(attributes.size(), attributes.data(), values.data(), Address::of(pointer).offset);
  if (result != CUDA_SUCCESS || type == 0) {
    return {};
  }
  if (managed != 0 || type == CU_MEMORYTYPE_HOST) {
    // Memory that the host may not touch cannot be staged, so the driver must copy it.
    return {.deviceAccess = true, .pinned = managed == 0 || !allowsConcurrentManagedAccess(std::max(device, 0))};
  }
  return {.hostAccess = false, .deviceAccess = true, .device = device};
}

}  // namespace ferry::inline FERRY_ABI::backend
