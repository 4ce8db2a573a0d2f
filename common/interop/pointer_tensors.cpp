// For a backend whose memory has addresses.

#include "runtime/allocation/allocations.hpp"
#include "runtime/seam/dlpack.hpp"

namespace ferry::inline FERRY_ABI::backend {

PotentialValue<detail::MemoryRef> memoryOfTensor(void* data, std::int64_t first, std::size_t bytes, int device) {
  Address start = Address::of(data);
  start.offset += static_cast<std::uintptr_t>(first);
  detail::MemoryRef memory = detail::wrapDevicePointer(start.pointer(), bytes, {});
  FERRY_TRY(detail::checkLive(memory, "its data"));
  memory.device = inspectPointer(start.pointer()).device.value_or(device);
  return memory;
}

}  // namespace ferry::inline FERRY_ABI::backend
