#pragma once

#include <span>

#include "stream/queue.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The end of the last work on something that calls on different streams share.
class LastUse {
 public:
  /// To the end of the queue's work so far. If that cannot be marked, all that the queue has at a later wait stands in.
  Status moveTo(Queue& queue) {
    marker_ = nullptr;
    queue_ = queue.weak_from_this();
    FERRY_TRY_ASSIGN(marker_, queue.record());
    return Status::OK();
  }

  Status awaitOn(Queue& next) const {
    const QueuePtr earlier = queue_.lock();
    if (earlier.get() == &next) {
      return Status::OK();
    }
    if (marker_) {
      return next.waitOn(*marker_);
    }
    return earlier ? next.waitOn(*earlier) : Status::OK();
  }

  Status awaitOnHost() const {
    if (marker_) {
      return marker_->wait();
    }
    const QueuePtr earlier = queue_.lock();
    return earlier ? earlier->waitUntilIdle() : Status::OK();
  }

  /// Tells the hazard checker of `awaitOn`, before that is queued.
  void addTo(Operation& operation) const {
    if (checksHazards() && marker_) {
      operation.awaited.add(marker_->past());
    }
  }

 private:
  MarkerPtr marker_;
  /// A queue lasts until its work is done.
  std::weak_ptr<Queue> queue_;
};

/// Runs `enqueue()` after those uses, and then moves them past whatever it queued, even if it failed half-way.
template <typename Enqueue>
Status inTurn(Queue& queue, std::span<LastUse* const> uses, const Enqueue& enqueue) {
  for (const LastUse* use : uses) {
    FERRY_TRY(use->awaitOn(queue));
  }
  const Status queued = enqueue();
  LastUse after;
  const Status marked = after.moveTo(queue);
  for (LastUse* use : uses) {
    *use = after;
  }
  return queued.ok() ? marked : queued;
}

}  // namespace ferry::inline FERRY_ABI::detail
