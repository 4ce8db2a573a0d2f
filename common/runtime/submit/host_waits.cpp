#include "runtime/submit/host_waits.hpp"

#include <atomic>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/record/recorder.hpp"
#include "runtime/stream/deferred_leases.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::atomic<std::size_t> deviceWaits = 0;

/// Its streams' own work, and what they wait for on other devices.
VectorClock clockOfDevice(int device) {
  VectorClock clock = History::ofProcess().clockOf(device);
  for (const QueuePtr& queue : allQueues()) {
    if (queue->device() == device) {
      clock.add(queue->clock()->now());
    }
  }
  return clock;
}

PotentialValue<bool> hasNoPendingWork(Queue& queue) {
  // Polling a busy stream must not pile up markers.
  if (const MarkerPtr previous = queue.newestMarker()) {
    FERRY_TRY_ASSIGN(const bool passed, previous->hasPassed());
    if (!passed) {
      return false;
    }
  }
  FERRY_TRY_ASSIGN(const MarkerPtr marker, queue.markPendingWork());
  // Even an idle stream takes a moment to pass a new marker.
  return marker ? marker->passesSoon() : true;
}

}  // namespace

Status waitForStream(const Encoder& encoder) {
  FERRY_TRY(encoder.checkLiveFor("waiting for a stream"));
  const VectorClock before = encoder.now();
  FERRY_TRY(waitForQueuedWork(encoder.queue()));
  hostHasSeen(before);
  return Status::OK();
}

PotentialValue<bool> isStreamIdle(const Encoder& encoder) {
  FERRY_TRY(encoder.checkLiveFor("asking whether a stream is idle"));
  const VectorClock before = encoder.now();
  FERRY_TRY_ASSIGN(const bool idle, hasNoPendingWork(encoder.queue()));
  if (idle) {
    hostHasSeen(before);
  }
  return idle;
}

Status waitForDevice(int device) {
  FERRY_TRY(checkMayUseDevice());
  if (Recorder* const recorder = Recorder::current()) {
    return recorder->refuse("a blocking call");
  }
  ++deviceWaits;
  const VectorClock before = checksHazards() ? clockOfDevice(device) : VectorClock{};
  FERRY_TRY_ASSIGN(const Fence fence, Fence::afterAllWork(device));
  FERRY_TRY(fence.wait());
  hostHasSeen(before);
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status Device::synchronize() const {
  FERRY_TRY_ASSIGN(const int device, index());
  Status finished = detail::named("Device::synchronize", detail::waitForDevice(device));
  detail::collectLeases();
  return finished;
}

std::size_t deviceWideWaitCount() { return detail::deviceWaits; }

}  // namespace ferry::inline FERRY_ABI
