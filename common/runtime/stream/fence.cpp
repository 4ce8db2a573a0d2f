#include "runtime/stream/fence.hpp"

#include "base/errors.hpp"
#include "base/host/process.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status Fence::cover(Queue& queue) {
  FERRY_TRY_ASSIGN(MarkerPtr marker, queue.markPendingWork());
  if (marker && marker->kind() != MarkerKind::Live) {
    return failure(ErrType::UnsupportedAction, "a stream is being captured into a graph, and cannot be waited for");
  }
  if (marker) {
    markers_.push_back(std::move(marker));
  }
  return Status::OK();
}

PotentialValue<Fence> Fence::after(Queue& queue) {
  Fence fence;
  FERRY_TRY(fence.cover(queue));
  return fence;
}

PotentialValue<Fence> Fence::afterQueuedWork(std::optional<int> device) {
  FERRY_TRY(checkMayUseDevice());
  Fence fence;
  const QueuesInUse queues = queuesInUse();
  fence.retiredBefore_ = queues.retiredBefore;
  fence.device_ = device;
  for (const QueuePtr& queue : queues.live) {
    if (!device || queue->device() == *device) {
      FERRY_TRY(fence.cover(*queue));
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
  return retiredBefore_ ? retiredQueuesAreDone(*retiredBefore_, device_, Patience::Ask) : true;
}

Status Fence::wait() const {
  for (const MarkerPtr& marker : markers_) {
    FERRY_TRY(marker->wait());
  }
  return retiredBefore_ ? retiredQueuesAreDone(*retiredBefore_, device_, Patience::Wait).status() : Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
