#include "stream/queue.hpp"

#include "core/errors.hpp"
#include "device/devices.hpp"
#include "memory/allocations.hpp"
#include "record/recorder.hpp"
#include "record/seam.hpp"

namespace ferry::inline FERRY_ABI::detail {

Queue::Queue(backend::StreamObject* stream, int device, StreamPriority priority, std::string label)
    : stream_(stream), device_(device), priority_(priority) {
  if (checksHazards()) {
    timeline_ = std::make_shared<Timeline>(History::ofProcess(), StreamTag{std::move(label), device});
  }
}

Queue::Queue(std::shared_ptr<Track> track)
    : track_(std::move(track)), device_(track_->real().device()), priority_(track_->real().priority()) {
  if (checksHazards()) {
    timeline_ = std::make_shared<Timeline>(track_->recorder().history(), track_->real().timeline_->stream());
  }
}

Queue::~Queue() {
  if (stream_ != nullptr) {
    backend::destroyStream(stream_);
  }
}

backend::StreamObject* Queue::expose() {
  if (track_) {
    static_cast<void>(checkLiveFor("work through a stream's native handle"));
    return track_->real().expose();
  }
  exposed_ = true;
  return stream_;
}

bool Queue::isCaptured() const { return exposed_ && backend::isCapturing(stream_); }

Status Queue::checkLiveFor(std::string_view what) const {
  if (track_) {
    return track_->recorder().refuse(what);
  }
  return isCaptured() ? failure(ErrType::UnsupportedAction, "{} cannot be captured into a graph", what) : Status::OK();
}

Status Queue::noteUse(const MemoryRef& memory) {
  if (track_) {
    track_->recorder().noteUse(memory);
  }
  // A processor reaches all host memory as it does pinned memory, but must refuse what a GPU would.
  const bool ordinary =
      memory.kind == MemoryKind::Pageable ||
      (memory.kind == MemoryKind::Pinned && memory.claim == Claim::Foreign && !deviceInfo(device_).capabilities.gpu);
  return ordinary ? checkLiveFor("work on ordinary host memory, unlike that on a HostBuffer,") : Status::OK();
}

Status Queue::keep(const MemoryRef& memory) {
  if (track_) {
    track_->recorder().keep(memory);
  }
  return isCaptured() ? backend::keepWithCapture(stream_, leaseOf(memory)) : Status::OK();
}

Status Queue::keep(const Lease& lease) {
  if (track_) {
    track_->recorder().keep(lease);
  }
  return isCaptured() ? backend::keepWithCapture(stream_, lease) : Status::OK();
}

Status Queue::copy(const Area& dst, const Area& src) {
  return track_ ? track_->copy(dst, src) : counted(backend::copy(stream_, dst, src));
}

Status Queue::launch(const KernelCall& call, const Range& range) {
  return track_ ? track_->launch(call, range) : counted(backend::launch(stream_, call, range));
}

void Queue::seal() {
  // A stream that cannot record has failed, and will run nothing more.
  static_cast<void>(record());
  exposed_ = false;
  const std::lock_guard lock(mutex_);
  marked_ = submitted_;
}

Status Queue::callback(std::function<void()> function) {
  if (track_) {
    return track_->callback(std::move(function));
  }
  if (isCaptured()) {
    return backend::captureCallback(stream_, lastingCallback(std::move(function), callbackFailure_));
  }
  // The registry keeps a queue until it is idle, so `this` outlives the callback.
  return counted(backend::enqueueCallback(stream_, [this, function = std::move(function)]() mutable {
    const CallbackScope scope;
    callbackFailure_->run(std::exchange(function, nullptr));
  }));
}

Status Queue::waitOn(const Marker& marker) {
  FERRY_TRY(enqueueWait(marker));
  if (timeline_) {
    timeline_->follow(marker.past());
  }
  return Status::OK();
}

Status Queue::enqueueWait(const Marker& marker) {
  if (track_) {
    return track_->waitOn(marker);
  }
  if (marker.kind() == MarkerKind::Recorded) {
    return invalid("the event is part of a recording, and orders nothing outside it");
  }
  if (marker.kind() == MarkerKind::Captured) {
    exposed_ = true;  // It joins the capture.
  }
  return marker.knownToHavePassed() ? Status::OK() : counted(backend::enqueueWait(stream_, marker.event()));
}

Status Queue::waitOn(Queue& earlier) {
  if (&earlier == this) {
    return Status::OK();
  }
  FERRY_TRY_ASSIGN(const MarkerPtr marker, earlier.markPendingWork());
  FERRY_TRY(marker ? enqueueWait(*marker) : Status::OK());
  if (timeline_) {
    timeline_->follow(earlier.past());
  }
  return Status::OK();
}

PotentialValue<MarkerPtr> Queue::record(Timing timing) {
  if (track_) {
    return track_->mark(past());
  }
  const std::uint64_t submitted = submitted_;
  FERRY_TRY_ASSIGN(backend::EventObject* const event, backend::recordEvent(stream_, timing));
  if (isCaptured()) {
    return std::make_shared<Marker>(event, device_, timing, MarkerKind::Captured, past());
  }
  auto marker = std::make_shared<Marker>(event, device_, timing, MarkerKind::Live, past());
  const std::lock_guard lock(mutex_);
  if (submitted >= marked_) {
    marker_ = marker;
    marked_ = submitted;
  }
  return marker;
}

PotentialValue<MarkerPtr> Queue::markPendingWork() {
  if (!exposed_ && !track_) {
    const std::lock_guard lock(mutex_);
    if (marked_ == submitted_) {
      return marker_ && !marker_->knownToHavePassed() ? marker_ : nullptr;
    }
  }
  return record();
}

PotentialValue<bool> Queue::isIdle() {
  FERRY_TRY(checkLiveFor("asking whether a stream is idle"));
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
  FERRY_TRY(checkLiveFor("waiting for a stream"));
  FERRY_TRY_ASSIGN(const MarkerPtr marker, markPendingWork());
  return marker ? marker->wait() : Status::OK();
}

PotentialValue<bool> Queue::query() {
  const Past before = past();
  FERRY_TRY_ASSIGN(const bool idle, isIdle());
  if (idle) {
    hostHasSeen(before);
  }
  return idle;
}

Status Queue::finish() {
  const Past before = past();
  FERRY_TRY(waitUntilIdle());
  hostHasSeen(before);
  return Status::OK();
}

Status Queue::synchronize() {
  FERRY_TRY(finish());
  return takeCallbackFailure();
}

}  // namespace ferry::inline FERRY_ABI::detail
