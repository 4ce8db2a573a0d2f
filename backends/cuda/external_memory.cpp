// Other APIs' memory comes through CUDA's external memory, and CUDA's own through its virtual memory calls.

#include <memory>

#include "base/arithmetic.hpp"
#include "external_descriptors.hpp"
#include "interop/handles.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct MemoryObject {
  int device;
  std::size_t bytes;
  /// Null for an allocation of CUDA's own.
  cudaExternalMemory_t external = nullptr;
  CUdeviceptr start = 0;
  bool mapped = false;
};

namespace {

CUmemAllocationProp exportableOn(int device) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  return properties;
}

/// A mapping, or a descriptor, keeps the allocation alive after its handle is released.
class AllocationHandle {
 public:
  AllocationHandle() = default;
  AllocationHandle(const AllocationHandle&) = delete;
  AllocationHandle& operator=(const AllocationHandle&) = delete;
  ~AllocationHandle() {
    if (native != 0) {
      driver().releaseAllocation(native);
    }
  }

  CUmemGenericAllocationHandle native = 0;
};

Status mapAllocation(MemoryObject& memory, int fd) {
  AllocationHandle allocation;
  void* const number = Address{nullptr, static_cast<std::uintptr_t>(fd)}.pointer<void>();
  FERRY_TRY(check(driver().importAllocation(&allocation.native, number, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
                  "cuMemImportFromShareableHandle"));
  FERRY_TRY(check(driver().reserveAddresses(&memory.start, memory.bytes, 0, 0, 0), "cuMemAddressReserve"));
  FERRY_TRY(check(driver().map(memory.start, memory.bytes, 0, allocation.native, 0), "cuMemMap"));
  memory.mapped = true;
  const CUmemAccessDesc access{exportableOn(memory.device).location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  return check(driver().setAccess(memory.start, memory.bytes, &access, 1), "cuMemSetAccess");
}

Status importExternal(MemoryObject& memory, const MemoryHandle& handle) {
  FERRY_TRY_ASSIGN(detail::Descriptor copy, detail::duplicateFor(handle));
  const cudaExternalMemoryHandleDesc description = describeMemory(handle, copy.get());
  cudaExternalMemory_t external = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaImportExternalMemory, &external, &description));
  memory.external = external;
  copy.release();
  return Status::OK();
}

}  // namespace

PotentialValue<MemoryObject*> importMemory(int device, const MemoryHandle& handle) {
  FERRY_ON_DEVICE(device);
  std::unique_ptr<MemoryObject, void (*)(MemoryObject*)> memory(new MemoryObject{device, handle.bytes}, destroyMemory);
  FERRY_TRY(handle.type == MemoryHandleType::CudaAllocationFd ? mapAllocation(*memory, handle.fd)
                                                              : importExternal(*memory, handle));
  return memory.release();
}

void destroyMemory(MemoryObject* memory) {
  const DeviceScope scope(memory->device);
  if (memory->external != nullptr) {
    if (memory->mapped) {
      freeDevice(memory->device, {nullptr, memory->start});
    }
    static_cast<void>(FERRY_CUDA(cudaDestroyExternalMemory, memory->external));
  } else if (memory->start != 0) {
    if (memory->mapped) {
      driver().unmap(memory->start, memory->bytes);
    }
    driver().freeAddresses(memory->start, memory->bytes);
  }
  delete memory;
}

PotentialValue<Address> mapLinear(MemoryObject* memory) {
  FERRY_ON_DEVICE(memory->device);
  if (!memory->mapped) {
    cudaExternalMemoryBufferDesc whole{};
    whole.size = memory->bytes;
    void* start = nullptr;
    FERRY_TRY(FERRY_CUDA(cudaExternalMemoryGetMappedBuffer, &start, memory->external, &whole));
    memory->start = Address::of(start).offset;
    memory->mapped = true;
  }
  return Address{nullptr, memory->start};
}

PotentialValue<Address> mapImage(MemoryObject* memory, const ImageShape& shape, const TiledPlace& place) {
  if (memory->external == nullptr) {
    return detail::failure(ErrType::UnsupportedAction, "a CudaAllocationFd is linear memory, and holds no tiled image");
  }
  FERRY_ON_DEVICE(memory->device);
  const cudaExternalMemoryMipmappedArrayDesc description = describeImage(shape, place);
  cudaMipmappedArray_t levels = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaExternalMemoryGetMappedMipmappedArray, &levels, memory->external, &description));
  return adoptLevels(memory->device, levels, shape);
}

Status changeAccess(StreamObject* /*stream*/, std::span<const Address> /*mapped*/, AccessChange /*change*/) {
  return Status::OK();
}

PotentialValue<MemoryHandle> createExportable(int device, std::size_t bytes) {
  FERRY_ON_DEVICE(device);
  const CUmemAllocationProp properties = exportableOn(device);
  std::size_t step = 0;
  FERRY_TRY(check(driver().getGranularity(&step, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
                  "cuMemGetAllocationGranularity"));
  MemoryHandle handle{.type = MemoryHandleType::CudaAllocationFd, .bytes = detail::roundUp(bytes, step)};
  AllocationHandle allocation;
  FERRY_TRY(check(driver().createAllocation(&allocation.native, handle.bytes, &properties, 0), "cuMemCreate"));
  FERRY_TRY(check(driver().exportAllocation(&handle.fd, allocation.native, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
                  "cuMemExportToShareableHandle"));
  return handle;
}

}  // namespace ferry::inline FERRY_ABI::backend
