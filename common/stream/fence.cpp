#include "stream/fence.hpp"

#include "stream/queues.hpp"

namespace ferry::detail {

PotentialValue<Fence> Fence::afterQueuedWork(std::optional<int> device) {
  FERRY_TRY(checkOutsideCallback());
  Fence fence;
  for (const QueuePtr& queue : allQueues()) {
    if (!device || queue->device() == *device) {
      FERRY_TRY_ASSIGN(MarkerPtr marker, queue->markPendingWork());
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
  FERRY_TRY_ASSIGN(const Fence fence, Fence::afterAllWork(device));
  return fence.wait();
}

}  // namespace ferry::detail
