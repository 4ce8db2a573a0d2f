#pragma once

#include <span>

#include "stream/queue.hpp"

namespace ferry::detail {

/// The end of the last work on something that calls on different streams share.
struct LastUse {
  MarkerPtr marker{};
  /// Only compared. A queue lasts until its work is done, so another at its address has nothing to wait for.
  const Queue* queue = nullptr;

  Status awaitOn(Queue& next) const { return marker && queue != &next ? next.waitOn(*marker) : Status::OK(); }
};

/// Runs `enqueue()` after those uses, and then moves them past whatever it queued, even if it failed half-way.
template <typename Enqueue>
Status inTurn(Queue& queue, std::span<LastUse* const> uses, const Enqueue& enqueue) {
  for (const LastUse* use : uses) {
    FERRY_TRY(use->awaitOn(queue));
  }
  Status queued = enqueue();
  FERRY_TRY_ASSIGN(const MarkerPtr after, queue.markPendingWork());
  for (LastUse* use : uses) {
    *use = {after, &queue};
  }
  return queued;
}

}  // namespace ferry::detail
