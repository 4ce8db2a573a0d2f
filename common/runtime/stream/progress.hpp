#pragma once

#include <memory>
#include <optional>

#include "runtime/stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Follows how far a queue has got, with at most one fence of its own under way: on a stream that is never idle, the
/// newest fence has never passed. It does not keep the queue alive.
class Progress {
 public:
  explicit Progress(Queue& queue) : queue_(queue.weak_from_this()) {}

  /// All work up to here is done.
  Position reached() const { return reached_; }

  bool isOfRetiredQueue() const { return retired_; }

  /// Updates those, without waiting.
  Status poll();
  /// Lets a later `poll` reach the queue's present end. Does nothing while an earlier fence is under way.
  Status placeFence();
  /// Waits for the fence that is under way, or else for a new one.
  Status wait();

 private:
  std::weak_ptr<Queue> queue_;
  Position reached_{};
  std::optional<Fence> fence_;
  Position fenced_{};
  bool retired_ = false;
};

}  // namespace ferry::inline FERRY_ABI::detail
