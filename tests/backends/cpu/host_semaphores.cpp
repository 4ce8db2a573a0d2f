#include "host_semaphores.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "runtime/device/devices.hpp"
#include "runtime/seam/semaphores.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct SemaphoreObject {
  std::mutex mutex;
  std::condition_variable changed;
  std::uint64_t value = 0;
};

PotentialValue<SemaphoreObject*> importSemaphore(int /*device*/, const SemaphoreHandle& /*handle*/) {
  return new SemaphoreObject;
}

void destroySemaphore(SemaphoreObject* semaphore) { delete semaphore; }

Status enqueueWait(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point) {
  return enqueueCallback(stream, [semaphore, point] {
    std::unique_lock lock(semaphore->mutex);
    semaphore->changed.wait(lock, [&] { return semaphore->value >= point.value; });
  });
}

Status enqueueSignal(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point) {
  return enqueueCallback(stream, [semaphore, point] {
    const std::lock_guard lock(semaphore->mutex);
    semaphore->value = point.value;
    semaphore->changed.notify_all();
  });
}

}  // namespace ferry::inline FERRY_ABI::backend

namespace ferry::test {

PotentialValue<ExternalSemaphore> importHostSemaphore(SemaphoreHandleType type, std::string_view name) {
  const_cast<DeviceInfo&>(detail::deviceInfo(0)).capabilities.semaphoreImports = {
      SemaphoreHandleType::BinaryFd, SemaphoreHandleType::TimelineFd, SemaphoreHandleType::NvSciSync};
  return ExternalSemaphore::import({type, STDERR_FILENO, &type}, name);
}

}  // namespace ferry::test
