// For a backend whose devices list no semaphore types, so that none of this is reached.

#include "base/errors.hpp"
#include "runtime/seam/semaphores.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

Status noSemaphores() { return detail::failure(ErrType::UnsupportedAction, "this backend has no semaphores"); }

}  // namespace

PotentialValue<SemaphoreObject*> importSemaphore(int /*device*/, const SemaphoreHandle& /*handle*/) {
  return noSemaphores();
}

void destroySemaphore(SemaphoreObject* /*semaphore*/) {}

Status enqueueWait(StreamObject* /*stream*/, SemaphoreObject* /*semaphore*/, const SemaphorePoint& /*point*/) {
  return noSemaphores();
}

Status enqueueSignal(StreamObject* /*stream*/, SemaphoreObject* /*semaphore*/, const SemaphorePoint& /*point*/) {
  return noSemaphores();
}

}  // namespace ferry::inline FERRY_ABI::backend
