#include "runtime/pool/fenced_blocks.hpp"

namespace ferry::inline FERRY_ABI::detail {

void FencedBlocks::add(const Block& block) {
  unfenced_.push_back(block);
  pendingWeight_ += pendingWeightOf(block);
  handovers_.add(block, kAnyStream);
}

Status FencedBlocks::placeFence(PoolLock& lock) {
  if (unfenced_.empty()) {
    return Status::OK();
  }
  std::vector<Block> blocks = std::exchange(unfenced_, {});
  PotentialValue<Fence> fence = lock.reclaimingWithoutMutex([] { return Fence::afterQueuedWork(); });
  if (fence.ok()) {
    batches_.push_back({fence.releaseValue(), std::move(blocks)});
  } else {
    unfenced_.insert(unfenced_.end(), blocks.begin(), blocks.end());
  }
  return fence.status();
}

PotentialValue<bool> FencedBlocks::readyOldest(PoolLock& lock, bool wait) {
  Batch oldest = std::move(batches_.front());
  batches_.pop_front();
  PotentialValue<bool> passed = lock.reclaimingWithoutMutex([&]() -> PotentialValue<bool> {
    if (wait) {
      FERRY_TRY(oldest.fence.wait());
    }
    return oldest.fence.hasPassed();
  });
  if (!passed.ok() || !passed.value()) {
    batches_.push_front(std::move(oldest));
    return passed;
  }
  for (const Block& block : oldest.blocks) {
    pendingWeight_ -= pendingWeightOf(block);
    handovers_.remove(block, kAnyStream);
    ready_.put(block);
  }
  return true;
}

Status FencedBlocks::poll(PoolLock& lock) {
  FERRY_TRY(placeFence(lock));
  for (bool passed = true; passed && !batches_.empty();) {
    FERRY_TRY_ASSIGN(passed, readyOldest(lock, false));
  }
  return Status::OK();
}

Status FencedBlocks::advance(PoolLock& lock) {
  if (empty()) {
    lock.awaitOtherReclaiming();  // Another thread has its blocks in hand.
    return Status::OK();
  }
  return batches_.empty() ? placeFence(lock) : readyOldest(lock, true).status();
}

}  // namespace ferry::inline FERRY_ABI::detail
