#pragma once

#include <cstdint>

#include <ferry/external_semaphore.hpp>

#include "runtime/seam/core.hpp"

// The optional group for other APIs' semaphores. A handle is of a type that the device's capabilities list, and a
// descriptor in it is open and stays the caller's.
namespace ferry::inline FERRY_ABI::backend {

struct SemaphoreObject;

/// A timeline's value, or an NvSciSync's fence.
struct SemaphorePoint {
  std::uint64_t value = 0;
  NvSciFence fence{};
};

PotentialValue<SemaphoreObject*> importSemaphore(int device, const SemaphoreHandle& handle);
/// After all work on it.
void destroySemaphore(SemaphoreObject* semaphore);
Status enqueueWait(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point);
/// The signal is certain to be reached without a further call.
Status enqueueSignal(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point);

}  // namespace ferry::inline FERRY_ABI::backend
