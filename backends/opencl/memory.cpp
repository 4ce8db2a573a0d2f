#include "memory.hpp"

#include <map>
#include <mutex>

#include "base/immortal.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// OpenCL's page-locked memory is a buffer that stays mapped. This finds the buffer from its address.
struct Mappings {
  std::mutex mutex;
  std::map<std::uintptr_t, Owned<cl_mem>> buffers;
};

/// For an allocation, whichever way a working driver fails means that there is no room.
Status asOutOfMemory(const Status& status) {
  if (status.ok() || status.getType() == ErrType::DeviceLost) {
    return status;
  }
  return {Origin::GPU, ErrType::OutOfResources, status.getErrorMessage()};
}

}  // namespace

PotentialValue<Address> placeOnDevice(const Context& context, PotentialValue<Owned<cl_mem>> memory) {
  FERRY_TRY(asOutOfMemory(memory.status()));
  cl_mem object = memory.value().get();
  FERRY_TRY(asOutOfMemory(FERRY_CL_QUEUE(clEnqueueMigrateMemObjects, context.housekeeping.get(), 1, &object,
                                         CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr)));
  FERRY_TRY(asOutOfMemory(FERRY_CL_QUEUE(clFinish, context.housekeeping.get())));
  return Address{memory.ref().release()};
}

PotentialValue<Address> allocateDevice(int device, std::size_t bytes) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  return placeOnDevice(*context, FERRY_CL_CREATE(clCreateBuffer, context->native.get(), cl_mem_flags{CL_MEM_READ_WRITE},
                                                 bytes, nullptr));
}

void freeDevice(int /*device*/, Address address) { Releaser{}(memoryOf(address)); }

PotentialValue<Address> allocatePinned(int device, std::size_t bytes, HostAlloc /*flags*/) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  PotentialValue<Owned<cl_mem>> buffer =
      FERRY_CL_CREATE(clCreateBuffer, context->native.get(), cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr);
  FERRY_TRY(asOutOfMemory(buffer.status()));
  cl_int result = CL_SUCCESS;
  const Address address =
      Address::of(clEnqueueMapBuffer(context->housekeeping.get(), buffer.value().get(), CL_TRUE,
                                     CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &result));
  FERRY_TRY(asOutOfMemory(checkQueueCall(result, "clEnqueueMapBuffer")));
  auto& mappings = detail::immortal<Mappings>();
  const std::lock_guard lock(mappings.mutex);
  mappings.buffers.emplace(address.offset, buffer.releaseValue());
  return address;
}

void freePinned(int device, Address address) {
  auto& mappings = detail::immortal<Mappings>();
  std::unique_lock lock(mappings.mutex);
  const Owned<cl_mem> buffer = std::move(mappings.buffers.extract(address.offset).mapped());
  lock.unlock();
  cl_command_queue queue = contextOf(device).value()->housekeeping.get();
  static_cast<void>(FERRY_CL(clEnqueueUnmapMemObject, queue, buffer.get(), address.pointer(), 0, nullptr, nullptr));
  static_cast<void>(FERRY_CL(clFinish, queue));
}

/// OpenCL knows nothing of addresses.
PointerInfo inspectPointer(const void* /*pointer*/) { return {}; }

}  // namespace ferry::inline FERRY_ABI::backend
