#include "runtime/pool/block_pool.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/host/host_limits.hpp"
#include "base/immortal.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct HostBudget : MemoryBudget {
  HostBudget() : MemoryBudget(hostMemoryBytes()) {}
};

struct DevicePool {
  explicit DevicePool(int device)
      : pool(deviceInfo(device).totalMemoryBytes,
             deviceInfo(device).capabilities.sharesHostMemory ? hostBudget() : ownBudget) {}
  /// For memory that the pool has to itself, which its cap and the driver limit.
  MemoryBudget ownBudget{SIZE_MAX};
  BlockPool pool;
};

struct PinnedPool {
  BlockPool pool{hostMemoryBytes() / 2, hostBudget()};
};

bool isOutOfMemory(const Status& status) { return status.getType() == ErrType::OutOfResources; }

/// While the application captures a stream there is no fence on it, and its blocks stay pending.
Status unlessCaptured(const Status& status) {
  return status.getType() == ErrType::UnsupportedAction ? Status::OK() : status;
}

}  // namespace

MemoryBudget& hostBudget() { return immortal<HostBudget>(); }

BlockPool& devicePool(int device) { return perDevice<DevicePool>(device).pool; }

BlockPool& pinnedPool() { return immortal<PinnedPool>().pool; }

BlockPool::BlockPool(std::size_t defaultCapBytes, MemoryBudget& budget)
    : defaultCap_(defaultCapBytes), budget_(budget), cap_(defaultCapBytes) {
  budget.join(*this);
}

PotentialValue<Block> BlockPool::acquire(const BlockSpec& request, int device, const StreamOrder& order) {
  const BlockSpec rounded = inSizeClass(request);
  PoolLock lock(mutex_);
  PotentialValue<Block> block = obtain(lock, rounded, device, order);
  if (!block.ok() && isOutOfMemory(block.status()) && rounded.bytes > request.bytes) {
    block = obtain(lock, request, device, order);
  }
  if (block.ok()) {
    block.ref().allocatedOn = order.stream();
    ++allocations_;
    liveBytes_ += request.bytes;
    peakLiveBytes_ = std::max(peakLiveBytes_, liveBytes_);
  }
  return block;
}

void BlockPool::release(const Block& block, std::size_t requestedBytes, Queue* queue) {
  const PoolLock lock(mutex_);
  usedBytes_ -= block.spec.bytes;
  liveBytes_ -= requestedBytes;
  if (queue != nullptr) {
    onStreams_.add(block, *queue);
  } else {
    fenced_.add(block);
  }
}

std::optional<Block> BlockPool::takeCached(const BlockSpec& spec, const StreamOrder& order) {
  const std::optional<Block> block =
      order.firstUse == FirstUse::OnStream ? onStreams_.take(order.stream(), spec) : std::nullopt;
  return block ? block : ready_.take(spec);
}

PotentialValue<Block> BlockPool::obtain(PoolLock& lock, const BlockSpec& spec, int device, const StreamOrder& order) {
  for (bool caughtUp = false;; caughtUp = true) {
    if (const std::optional<Block> block = takeCached(spec, order)) {
      usedBytes_ += spec.bytes;
      return *block;
    }
    if (!fits(usedBytes_, spec.bytes, cap_)) {
      return overCap(spec.bytes);
    }
    if (!caughtUp) {
      FERRY_TRY(catchUp(lock, spec, order.stream()));
      continue;
    }
    const std::size_t takenBefore = budget_.takenBytes();
    PotentialValue<Block> block = allocateFresh(lock, spec, device);
    if (!isOutOfMemory(block.status())) {
      return block;
    }
    const bool othersCanHelp = ready_.empty() && fits(reservedBytes_, spec.bytes, cap_);
    FERRY_TRY_ASSIGN(const bool reclaimed, othersCanHelp ? reclaimInBudget(lock) : reclaim(lock));
    // Another thread may have made room in another pool meanwhile.
    if (!reclaimed && budget_.takenBytes() >= takenBefore) {
      return block;
    }
  }
}

std::optional<Queue::Number> BlockPool::holderOverLimit(Queue::Number own) const {
  if ((own == kAnyStream ? fenced_.pendingWeight() : onStreams_.pendingWeightOn(own)) > pendingLimit_) {
    return own;
  }
  const std::optional<Queue::Number> consumer = handovers_.holderOverLimit(own, pendingLimit_);
  // A program that makes a stream for each job never fills one stream's limit.
  return consumer ? consumer : onStreams_.retiredOverLimit(pendingLimit_);
}

Status BlockPool::catchUp(PoolLock& lock, const BlockSpec& spec, Queue::Number own) {
  if (!onStreams_.empty()) {
    FERRY_TRY(unlessCaptured(onStreams_.poll(lock, own, StreamBlocks::Urgency::Low)));
  }
  FERRY_TRY(unlessCaptured(fenced_.poll(lock)));
  for (auto holder = holderOverLimit(own); holder && !ready_.holds(spec); holder = holderOverLimit(own)) {
    const Status advanced = *holder == kAnyStream ? fenced_.advance(lock) : onStreams_.advance(lock, *holder);
    if (!advanced.ok()) {
      return unlessCaptured(advanced);
    }
  }
  return Status::OK();
}

PotentialValue<Block> BlockPool::allocateFresh(PoolLock& lock, const BlockSpec& spec, int device) {
  // Sizes that keep changing must not fill the machine with blocks that are never asked for again.
  const std::size_t cacheLimit = std::max(kGiB, 2 * peakLiveBytes_);
  while (!ready_.empty() && (reservedBytes_ - usedBytes_ > cacheLimit || !fits(reservedBytes_, spec.bytes, cap_))) {
    giveToDriver(lock, ready_.takeOldest());
  }
  if (!fits(reservedBytes_, spec.bytes, cap_)) {
    return overCap(spec.bytes);
  }
  FERRY_TRY(budget_.take(spec.bytes));
  reservedBytes_ += spec.bytes;
  usedBytes_ += spec.bytes;
  ++driverAllocations_;
  PotentialValue<Block> block = lock.withoutMutex([&] { return allocateBlock(spec, device); });
  if (!block.ok()) {
    unreserve(spec.bytes);
    usedBytes_ -= spec.bytes;
  }
  return block;
}

Status BlockPool::pollPending(PoolLock& lock) {
  const Status polled =
      onStreams_.empty() ? Status::OK() : onStreams_.poll(lock, kAnyStream, StreamBlocks::Urgency::High);
  const Status fenced = fenced_.poll(lock);
  if (ready_.empty()) {
    FERRY_TRY(polled);
    FERRY_TRY(fenced);
  }
  return Status::OK();
}

PotentialValue<bool> BlockPool::reclaim(PoolLock& lock) {
  if (!ready_.empty()) {
    giveToDriver(lock, ready_.takeOldest());
  } else if (!onStreams_.empty()) {
    // Any of them may be held up for good, so none is waited for: they are asked in turn.
    FERRY_TRY(pollPending(lock));
    if (ready_.empty()) {
      lock.nap();
    }
  } else if (!fenced_.empty()) {
    FERRY_TRY(fenced_.advance(lock));
  } else {
    return lock.awaitOtherReclaiming();
  }
  return true;
}

PotentialValue<BlockPool::Relief> BlockPool::relieve() {
  PoolLock lock(mutex_);
  FERRY_TRY(pollPending(lock));
  if (ready_.empty()) {
    return reservedBytes_ > usedBytes_ ? Relief::Later : Relief::None;
  }
  giveToDriver(lock, ready_.takeOldest());
  return Relief::Given;
}

PotentialValue<bool> BlockPool::reclaimInBudget(PoolLock& lock) {
  Relief best = Relief::None;
  for (BlockPool* const other : budget_.pools()) {
    if (other != this && best != Relief::Given) {
      // No thread holds two pools' mutexes, since each pool may be asking the other.
      FERRY_TRY_ASSIGN(const Relief relief, lock.withoutMutex([&] { return other->relieve(); }));
      best = std::max(best, relief);
    }
  }
  if (best == Relief::None) {
    return reclaim(lock);
  }
  if (best == Relief::Later) {
    FERRY_TRY(pollPending(lock));
    lock.nap();
  }
  return true;
}

void BlockPool::giveToDriver(PoolLock& lock, const Block& block) {
  const std::size_t freed = lock.reclaimingWithoutMutex([&] {
    freeBlock(block);
    return block.spec.bytes;
  });
  unreserve(freed);
}

void BlockPool::unreserve(std::size_t bytes) {
  reservedBytes_ -= bytes;
  budget_.giveBack(bytes);
}

Status BlockPool::shrinkTo(PoolLock& lock, std::size_t reservedBytes) {
  for (bool reclaimed = true; reclaimed && reservedBytes_ > reservedBytes;) {
    FERRY_TRY_ASSIGN(reclaimed, reclaim(lock));
  }
  return Status::OK();
}

Status BlockPool::overCap(std::size_t bytes) const {
  return failure(ErrType::OutOfResources, "{} bytes do not fit under the pool's cap of {} with {} in use", bytes, cap_,
                 usedBytes_);
}

Status BlockPool::setCap(std::optional<std::size_t> bytes) {
  PoolLock lock(mutex_);
  const std::size_t cap = bytes.value_or(defaultCap_);
  if (usedBytes_ > cap) {
    return invalid("a cap of {} bytes is below the {} that live allocations hold", cap, usedBytes_);
  }
  cap_ = cap;
  return shrinkTo(lock, cap);
}

void BlockPool::setPendingLimit(std::size_t bytes) {
  const PoolLock lock(mutex_);
  pendingLimit_ = bytes;
}

Status BlockPool::trim() {
  PoolLock lock(mutex_);
  FERRY_TRY(fenced_.poll(lock));
  return shrinkTo(lock, usedBytes_);
}

PoolStatistics BlockPool::statistics() {
  const PoolLock lock(mutex_);
  return {.liveBytes = liveBytes_,
          .peakLiveBytes = peakLiveBytes_,
          .cachedBytes = reservedBytes_ - usedBytes_,
          .reservedBytes = reservedBytes_,
          .capBytes = cap_,
          .allocations = allocations_,
          .driverAllocations = driverAllocations_,
          .byName = {},
          .pendingBytes = reservedBytes_ - usedBytes_ - ready_.bytes(),
          .pendingLimitBytes = pendingLimit_};
}

}  // namespace ferry::inline FERRY_ABI::detail
