#pragma once

#include <deque>
#include <vector>

#include "runtime/pool/handovers.hpp"
#include "runtime/pool/pool_lock.hpp"
#include "runtime/stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The blocks of plain releases, which work on any stream may still use.
///
/// A release must be cheap, and safe inside a callback, so it only lists the block. An allocation that finds nothing
/// ready puts all listed blocks behind one fence, and they are ready when that has passed.
class FencedBlocks {
 public:
  FencedBlocks(BlockCache& ready, Handovers& handovers) : ready_(ready), handovers_(handovers) {}

  bool empty() const { return unfenced_.empty() && batches_.empty(); }
  std::size_t pendingWeight() const { return pendingWeight_; }

  void add(const Block& block);
  /// Readies what it can without waiting.
  Status poll(PoolLock& lock);
  /// Takes one step towards having no block, waiting if it must.
  Status advance(PoolLock& lock);

 private:
  struct Batch {
    Fence fence;
    std::vector<Block> blocks;
  };

  Status placeFence(PoolLock& lock);
  /// Readies the oldest batch if its fence has passed, or, with `wait`, once it has.
  PotentialValue<bool> readyOldest(PoolLock& lock, bool wait);

  BlockCache& ready_;
  Handovers& handovers_;
  std::vector<Block> unfenced_;
  std::deque<Batch> batches_;
  std::size_t pendingWeight_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::detail
