#pragma once

#include "runtime/stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The end of the last work on something that calls on different streams share. An Encoder moves it and awaits it.
struct LastUse {
  /// Null if the end could not be marked. All that the queue has at a later wait then counts.
  MarkerPtr marker{};
  /// A queue lasts until its work is done.
  std::weak_ptr<Queue> queue{};

  Status awaitOnHost() const {
    if (marker) {
      return marker->wait();
    }
    const QueuePtr earlier = queue.lock();
    return earlier ? waitForQueuedWork(*earlier) : Status::OK();
  }

  /// Tells the hazard checker that the operation will await it.
  void addTo(Operation& operation) const {
    if (checksHazards() && marker) {
      operation.awaited.add(marker->clock());
    }
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
