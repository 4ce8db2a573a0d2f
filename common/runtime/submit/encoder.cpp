#include "runtime/submit/encoder.hpp"

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/seam/graphs.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status refusalOf(const Hazard& hazard) {
  const auto& [later, earlier] = hazard;
  const MemoryRef& memory = (later.use.area.memory.claim == Claim::Foreign ? earlier : later).use.area.memory;
  return failure(ErrType::Hazard, "a wait is missing: {} {} {} on {}, while {}{} may still be {} it on {}",
                 later.use.step.empty() ? "it" : "its " + later.use.step,
                 later.use.mode == UseMode::Writes ? "writes" : "reads", nameOf(memory), later.stamp.stream->label,
                 earlier.use.step.empty() ? "" : earlier.use.step + " in ", earlier.operation,
                 earlier.use.mode == UseMode::Writes ? "writing" : "reading", earlier.stamp.stream->label);
}

}  // namespace

PotentialValue<Encoder> Encoder::open(Stream stream) {
  FERRY_TRY_ASSIGN(QueuePtr queue, findQueue(stream));
  return Encoder(std::move(queue));
}

Encoder::Encoder(QueuePtr queue) : queue_(std::move(queue)) {
  if (Recorder* const recorder = Recorder::current()) {
    recorded_ = &recorder->streamFor(*queue_);
  } else {
    captured_ = queue_->isCaptured();
  }
}

Status Encoder::checkLiveFor(std::string_view what) const {
  if (recorded_ != nullptr) {
    return recorded_->recorder().refuse(what);
  }
  return captured_ ? failure(ErrType::UnsupportedAction, "{} cannot be captured into a graph", what) : Status::OK();
}

const std::shared_ptr<StreamClock>& Encoder::clock() const {
  return recorded_ != nullptr ? recorded_->clock() : queue_->clock();
}

Status Encoder::admit(const Operation& operation) const {
  if (!clock() || captured_) {
    return Status::OK();
  }
  const std::optional<Hazard> hazard = clock()->admit(operation);
  return hazard ? refusalOf(*hazard) : Status::OK();
}

Status Encoder::noteRepeatedUse(const MemoryRef& memory) const {
  if (recorded_ != nullptr) {
    recorded_->recorder().noteUse(memory);
  }
  // A processor reaches all host memory as it does pinned memory, but must refuse what a GPU would.
  const bool ordinary =
      memory.kind == MemoryKind::Pageable ||
      (memory.kind == MemoryKind::Pinned && memory.claim == Claim::Foreign && !deviceInfo(device()).capabilities.gpu);
  return ordinary ? checkLiveFor("work on ordinary host memory, unlike that on a HostBuffer,") : Status::OK();
}

Status Encoder::keep(const MemoryRef& memory) {
  if (recorded_ != nullptr) {
    recorded_->recorder().keep(memory);
  }
  return captured_ ? keep(leaseOf(memory)) : Status::OK();
}

Status Encoder::keep(const Lease& lease) {
  if (recorded_ != nullptr) {
    recorded_->recorder().keep(lease);
  }
  return captured_ ? backend::keepWithCapture(queue_->expose(), lease) : Status::OK();
}

Status Encoder::copy(const Area& dst, const Area& src) {
  if (recorded_ != nullptr) {
    return recorded_->add(RecordedCopy{dst, src});
  }
  return queue_->submit([&](backend::StreamObject* stream) { return backend::copy(stream, dst, src); });
}

Status Encoder::launch(const KernelCall& call, const Range& range) {
  if (recorded_ != nullptr) {
    return recorded_->add(RecordedLaunch(call, range));
  }
  return queue_->submit([&](backend::StreamObject* stream) { return backend::launch(stream, call, range); });
}

Status Encoder::callback(std::function<void()> function) {
  if (recorded_ != nullptr) {
    return recorded_->addCallback(std::move(function));
  }
  const std::shared_ptr<DeferredFailure>& failure = queue_->deferredFailure();
  if (captured_) {
    return backend::captureCallback(queue_->expose(), lastingCallback(std::move(function), failure));
  }
  return queue_->submit([&](backend::StreamObject* stream) {
    return backend::enqueueCallback(stream, [failure, function = std::move(function)]() mutable {
      const CallbackScope scope;  // It also covers the destruction of what the function holds.
      failure->runCallback(std::exchange(function, nullptr));
    });
  });
}

backend::StreamObject* Encoder::expose() const {
  if (recorded_ != nullptr) {
    static_cast<void>(checkLiveFor("work through a stream's native handle"));
  }
  return queue_->expose();
}

PotentialValue<MarkerPtr> Encoder::mark(Timing timing) {
  if (recorded_ != nullptr) {
    return recorded_->mark();
  }
  return queue_->mark(timing);
}

Status Encoder::moveHere(LastUse& use) {
  use = {.queue = queue_};
  FERRY_TRY_ASSIGN(use.marker, mark());
  return Status::OK();
}

Status Encoder::enqueueWait(const Marker& marker) {
  if (recorded_ != nullptr) {
    return recorded_->waitOn(marker);
  }
  if (marker.kind() == MarkerKind::Recorded) {
    return invalid("the event is part of a recording, and orders nothing outside it");
  }
  if (marker.knownToHavePassed()) {
    return Status::OK();
  }
  FERRY_TRY(
      queue_->submit([&](backend::StreamObject* stream) { return backend::enqueueWait(stream, marker.event()); }));
  if (marker.kind() == MarkerKind::Captured) {
    queue_->expose();  // It has joined the capture.
    captured_ = queue_->isCaptured();
  }
  return Status::OK();
}

Status Encoder::waitOn(const Marker& marker) {
  FERRY_TRY(enqueueWait(marker));
  if (clock()) {
    clock()->follow(marker.clock());
  }
  return Status::OK();
}

Status Encoder::waitOn(const LastUse& use) {
  const QueuePtr earlier = use.queue.lock();
  if (earlier == queue_) {
    return Status::OK();
  }
  if (use.marker) {
    return waitOn(*use.marker);
  }
  return earlier ? waitOn(Encoder(earlier)) : Status::OK();
}

Status Encoder::waitOn(Encoder earlier) {
  if (earlier.queue_ == queue_) {
    return Status::OK();
  }
  FERRY_TRY_ASSIGN(const MarkerPtr marker, recorded_ != nullptr ? earlier.mark() : earlier.queue_->markPendingWork());
  if (marker) {
    FERRY_TRY(enqueueWait(*marker));
  }
  if (clock()) {
    clock()->follow(earlier.now());
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
