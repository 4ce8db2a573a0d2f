#include "stream/fence.hpp"

#include <atomic>

#include "core/errors.hpp"
#include "record/recorder.hpp"
#include "stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

std::atomic<std::size_t> deviceWaits = 0;

/// Its streams' own work, and what they wait for on other devices.
Past pastOfDevice(int device) {
  Past past = History::ofProcess().pastOf(device);
  for (const QueuePtr& queue : allQueues()) {
    if (queue->device() == device) {
      past.add(queue->past());
    }
  }
  return past;
}

}  // namespace

PotentialValue<Fence> Fence::afterQueuedWork(std::optional<int> device) {
  FERRY_TRY(checkOutsideCallback());
  Fence fence;
  for (const QueuePtr& queue : allQueues()) {
    if (!device || queue->device() == *device) {
      FERRY_TRY_ASSIGN(MarkerPtr marker, queue->markPendingWork());
      if (marker && marker->kind() != MarkerKind::Live) {
        return failure(ErrType::UnsupportedAction, "a stream is being captured into a graph, and cannot be waited for");
      }
      if (marker) {
        fence.markers_.push_back(std::move(marker));
      }
    }
  }
  return fence;
}

PotentialValue<Fence> Fence::afterAllWork(int device) {
  FERRY_TRY_ASSIGN(Fence fence, afterQueuedWork(device));
  FERRY_TRY_ASSIGN(backend::EventObject* const foreign, backend::recordForeignWork(device));
  if (foreign != nullptr) {
    fence.markers_.push_back(std::make_shared<Marker>(foreign, device, Timing::Off));
  }
  return fence;
}

PotentialValue<bool> Fence::hasPassed() const {
  for (const MarkerPtr& marker : markers_) {
    FERRY_TRY_ASSIGN(const bool passed, marker->hasPassed());
    if (!passed) {
      return false;
    }
  }
  return true;
}

Status Fence::wait() const {
  for (const MarkerPtr& marker : markers_) {
    FERRY_TRY(marker->wait());
  }
  return Status::OK();
}

Status waitForDevice(int device) {
  if (Recorder* const recorder = Recorder::current()) {
    return recorder->refuse("a blocking call");
  }
  ++deviceWaits;
  const Past before = checksHazards() ? pastOfDevice(device) : Past{};
  FERRY_TRY_ASSIGN(const Fence fence, Fence::afterAllWork(device));
  FERRY_TRY(fence.wait());
  hostHasSeen(before);
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

std::size_t deviceWideWaitCount() { return detail::deviceWaits; }

}  // namespace ferry::inline FERRY_ABI
