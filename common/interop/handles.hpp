#pragma once

#include <ferry/external_memory.hpp>
#include <ferry/external_semaphore.hpp>

#include "base/descriptor.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// These check that the device takes the type, and that the descriptor is open or the object is not null. They give
/// the device's index.
PotentialValue<int> checkHandle(const MemoryHandle& handle, Device device);
PotentialValue<int> checkHandle(const SemaphoreHandle& handle, Device device);

/// For a driver that takes descriptors over. Empty for a handle that is an object.
inline PotentialValue<Descriptor> duplicateFor(const MemoryHandle& handle) {
  return handle.type == MemoryHandleType::NvSciBuf ? Descriptor{} : Descriptor::duplicate(handle.fd);
}
inline PotentialValue<Descriptor> duplicateFor(const SemaphoreHandle& handle) {
  return handle.type == SemaphoreHandleType::NvSciSync ? Descriptor{} : Descriptor::duplicate(handle.fd);
}

/// A driver that refuses a handle was most likely given the wrong one.
Status asBadHandle(const Status& refusal, std::string_view type);

}  // namespace ferry::inline FERRY_ABI::detail
