#pragma once

#include <optional>
#include <vector>

#include "stream/marker.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A point after all the work that was queued, on any of Ferry's streams, when it was made.
class Fence {
 public:
  /// With a device, covers that device's streams only. UnsupportedAction while the application captures one of them,
  /// whose earlier work can then not be marked.
  static PotentialValue<Fence> afterQueuedWork(std::optional<int> device = {});
  /// The same, and the application's own work on that device too, where the backend can see it.
  static PotentialValue<Fence> afterAllWork(int device);

  PotentialValue<bool> hasPassed() const;
  Status wait() const;

 private:
  std::vector<MarkerPtr> markers_;
};

/// Waits for all earlier work on the device, the application's own included where the backend can see it.
Status waitForDevice(int device);

}  // namespace ferry::inline FERRY_ABI::detail
