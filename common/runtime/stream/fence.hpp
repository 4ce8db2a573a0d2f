#pragma once

#include <optional>
#include <vector>

#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A point after the work that was queued when it was made. It is how the host waits for queues.
///
/// Making one is an UnsupportedAction while the application captures a stream that it would cover, since that stream's
/// earlier work can then not be marked.
class Fence {
 public:
  static PotentialValue<Fence> after(Queue& queue);
  /// On all of Ferry's streams, or on those of one device.
  static PotentialValue<Fence> afterQueuedWork(std::optional<int> device = {});
  /// The same, and the application's own work on that device too, where the backend can see it.
  static PotentialValue<Fence> afterAllWork(int device);

  PotentialValue<bool> hasPassed() const;
  Status wait() const;

 private:
  Status cover(Queue& queue);

  std::vector<MarkerPtr> markers_;
  /// Retired queues get no more work, so one number covers any number of them.
  std::optional<Retirement> retiredBefore_;
  std::optional<int> device_;
};

/// For Ferry's own needs. The hazard checker does not learn of it, since the application cannot rely on it.
inline Status waitForQueuedWork(Queue& queue) {
  FERRY_TRY_ASSIGN(const Fence fence, Fence::after(queue));
  return fence.wait();
}

}  // namespace ferry::inline FERRY_ABI::detail
