#include "stream/queue.hpp"

#include <exception>

#include "core/errors.hpp"

namespace ferry::detail {
namespace {

Status runCatching(const std::function<void()>& function) {
  try {
    function();
    return Status::OK();
  } catch (const std::exception& exception) {
    return failure(ErrType::RuntimeError, "a callback threw: {}", exception.what());
  } catch (...) {
    return failure(ErrType::RuntimeError, "a callback threw");
  }
}

}  // namespace

void Queue::seal() {
  // A stream that cannot record has failed, and will run nothing more.
  static_cast<void>(record());
  exposed_ = false;
  const std::lock_guard lock(mutex_);
  marked_ = submitted_;
}

Status Queue::callback(std::function<void()> function) {
  // The registry keeps a queue until it is idle, so `this` outlives the callback.
  return counted(backend::enqueueCallback(stream_, [this, function = std::move(function)]() mutable {
    const CallbackScope scope;
    const Status outcome = runCatching(function);
    function = nullptr;
    const std::lock_guard lock(mutex_);
    if (callbackFailure_.ok()) {
      callbackFailure_ = outcome;
    }
  }));
}

Status Queue::waitOn(const Marker& marker) {
  return marker.knownToHavePassed() ? Status::OK() : counted(backend::enqueueWait(stream_, marker.event()));
}

Status Queue::waitOn(Queue& earlier) {
  if (&earlier == this) {
    return Status::OK();
  }
  FERRY_TRY_ASSIGN(const MarkerPtr marker, earlier.markPendingWork());
  return marker ? waitOn(*marker) : Status::OK();
}

PotentialValue<MarkerPtr> Queue::record(Timing timing) {
  const std::uint64_t submitted = submitted_;
  FERRY_TRY_ASSIGN(backend::EventObject* const event, backend::recordEvent(stream_, timing));
  auto marker = std::make_shared<Marker>(event, device_, timing);
  const std::lock_guard lock(mutex_);
  if (submitted >= marked_) {
    marker_ = marker;
    marked_ = submitted;
  }
  return marker;
}

PotentialValue<MarkerPtr> Queue::markPendingWork() {
  if (!exposed_) {
    const std::lock_guard lock(mutex_);
    if (marked_ == submitted_) {
      return marker_ && !marker_->knownToHavePassed() ? marker_ : nullptr;
    }
  }
  return record();
}

PotentialValue<bool> Queue::isIdle() {
  std::unique_lock lock(mutex_);
  const MarkerPtr previous = marker_;
  lock.unlock();
  // Polling a busy stream must not pile up markers.
  if (previous) {
    FERRY_TRY_ASSIGN(const bool passed, previous->hasPassed());
    if (!passed) {
      return false;
    }
  }
  FERRY_TRY_ASSIGN(const MarkerPtr marker, markPendingWork());
  // Even an idle stream takes a moment to pass a new marker.
  return marker ? marker->passesInAMoment() : true;
}

Status Queue::waitUntilIdle() {
  FERRY_TRY_ASSIGN(const MarkerPtr marker, markPendingWork());
  return marker ? marker->wait() : Status::OK();
}

Status Queue::synchronize() {
  FERRY_TRY(waitUntilIdle());
  const std::lock_guard lock(mutex_);
  return std::exchange(callbackFailure_, {});
}

}  // namespace ferry::detail
