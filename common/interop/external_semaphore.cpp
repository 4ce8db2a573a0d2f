#include <string>

#include "base/immortal.hpp"
#include "interop/handles.hpp"
#include "runtime/seam/semaphores.hpp"
#include "runtime/stream/deferred_leases.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {

struct ImportedSemaphore {
  SemaphoreHandleType type;
  std::string name;
  int device;
  backend::SemaphoreObject* object;
  Lease lease;
};

namespace {

using SemaphoreRef = std::shared_ptr<const ImportedSemaphore>;
enum class SemaphoreAction : bool { Wait, Signal };

PotentialValue<SemaphoreRef> openSemaphore(const SemaphoreHandle& handle, std::string_view name, Device device) {
  FERRY_TRY_ASSIGN(const int index, checkHandle(handle, device));
  const PotentialValue<backend::SemaphoreObject*> imported = backend::importSemaphore(index, handle);
  FERRY_TRY(asBadHandle(imported.status(), toString(handle.type)));
  backend::SemaphoreObject* const object = imported.value();
  return std::make_shared<const ImportedSemaphore>(
      ImportedSemaphore{handle.type, std::string(name), index, object,
                        outlastingWork(leaseEndingWith([object] { backend::destroySemaphore(object); }), index)});
}

Status checkPoint(const ImportedSemaphore& semaphore, const backend::SemaphorePoint& point) {
  if ((semaphore.type == SemaphoreHandleType::NvSciSync) != (point.fence.fence != nullptr)) {
    return invalid("'{}' is of type {}; an NvSciSync, and nothing else, takes a fence", semaphore.name,
                   toString(semaphore.type));
  }
  if (semaphore.type == SemaphoreHandleType::BinaryFd && point.value != 0) {
    return invalid("'{}' is a binary semaphore, and has no value {}", semaphore.name, point.value);
  }
  return Status::OK();
}

/// Another API may turn a signal of one semaphore into that of another, so a wait may follow any signal before it.
void noteOrder(const Encoder& encoder, SemaphoreAction action) {
  struct Signals : SharedClock {};
  if (action == SemaphoreAction::Signal) {
    immortal<Signals>().add(encoder.now());
  } else {
    encoder.clock()->follow(immortal<Signals>().now());
  }
}

Status enqueueOnSemaphore(Submission& submission, const SemaphoreRef& semaphore, const backend::SemaphorePoint& point,
                          SemaphoreAction action) {
  if (!semaphore) {
    return invalid("the semaphore was never imported, or was moved from");
  }
  FERRY_TRY(checkPoint(*semaphore, point));
  return submission.run([&](Encoder& encoder) {
    if (encoder.device() != semaphore->device) {
      return invalid("'{}' is on device {}, and the stream on device {}", semaphore->name, semaphore->device,
                     encoder.device());
    }
    FERRY_TRY(encoder.submit([&](backend::StreamObject* stream) {
      return action == SemaphoreAction::Wait ? backend::enqueueWait(stream, semaphore->object, point)
                                             : backend::enqueueSignal(stream, semaphore->object, point);
    }));
    if (checksHazards()) {
      noteOrder(encoder, action);
    }
    return Status::OK();
  });
}

Status waitAt(Stream stream, const ExternalSemaphore& semaphore, const backend::SemaphorePoint& point) {
  return Submission::async("Stream::wait", stream)
      .perform(enqueueOnSemaphore, Access::ref(semaphore), point, SemaphoreAction::Wait);
}

Status signalAt(Stream stream, const ExternalSemaphore& semaphore, const backend::SemaphorePoint& point) {
  return Submission::async("Stream::signal", stream)
      .perform(enqueueOnSemaphore, Access::ref(semaphore), point, SemaphoreAction::Signal);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<ExternalSemaphore> ExternalSemaphore::import(const SemaphoreHandle& handle, std::string_view name,
                                                            Device device) {
  return detail::Access::make<ExternalSemaphore>(
      detail::named("ExternalSemaphore::import", name, detail::openSemaphore(handle, name, device)));
}

Status Stream::wait(const ExternalSemaphore& semaphore, std::uint64_t value) const {
  return detail::waitAt(*this, semaphore, {value});
}

Status Stream::signal(const ExternalSemaphore& semaphore, std::uint64_t value) const {
  return detail::signalAt(*this, semaphore, {value});
}

Status Stream::wait(const ExternalSemaphore& semaphore, const NvSciFence& fence) const {
  return detail::waitAt(*this, semaphore, {0, fence});
}

Status Stream::signal(const ExternalSemaphore& semaphore, const NvSciFence& fence) const {
  return detail::signalAt(*this, semaphore, {0, fence});
}

}  // namespace ferry::inline FERRY_ABI
