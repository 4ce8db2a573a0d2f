#include "runtime/stream/progress.hpp"

#include <algorithm>

namespace ferry::inline FERRY_ABI::detail {

Status Progress::poll() {
  const QueuePtr queue = queue_.lock();
  retired_ = !queue || queue->isRetired();
  // A queue lasts until its work is done.
  reached_ = queue ? std::max(reached_, queue->knownProgress()) : Position{UINT64_MAX};
  if (fence_ && reached_ < fenced_) {
    FERRY_TRY_ASSIGN(const bool passed, fence_->hasPassed());
    reached_ = passed ? fenced_ : reached_;
  }
  if (reached_ >= fenced_) {
    fence_.reset();
  }
  return Status::OK();
}

Status Progress::placeFence() {
  if (const QueuePtr queue = queue_.lock(); queue && !fence_) {
    fenced_ = queue->end();
    FERRY_TRY_ASSIGN(fence_, Fence::after(*queue));
  }
  return Status::OK();
}

Status Progress::wait() {
  FERRY_TRY(placeFence());
  if (fence_) {
    FERRY_TRY(fence_->wait());
  }
  return poll();
}

}  // namespace ferry::inline FERRY_ABI::detail
