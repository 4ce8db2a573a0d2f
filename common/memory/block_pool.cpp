#include "memory/block_pool.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/errors.hpp"
#include "core/host_info.hpp"
#include "core/immortal.hpp"
#include "device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct DevicePool {
  explicit DevicePool(int device) : pool(deviceInfo(device).totalMemoryBytes) {}
  BlockPool pool;
};

struct PinnedPool {
  BlockPool pool{hostMemoryBytes() / 2};
};

bool isOutOfMemory(const Status& status) { return status.getType() == ErrType::OutOfResources; }

}  // namespace

BlockPool& devicePool(int device) { return perDevice<DevicePool>(device).pool; }

BlockPool& pinnedPool() { return immortal<PinnedPool>().pool; }

template <typename Call>
auto BlockPool::inTransit(Lock& lock, const Call& call) {
  ++transits_;
  lock.unlock();
  auto result = call();
  lock.lock();
  --transits_;
  transitEnded_.notify_all();
  return result;
}

PotentialValue<Block> BlockPool::acquire(const BlockSpec& request, int device) {
  const BlockSpec rounded = inSizeClass(request);
  Lock lock(mutex_);
  PotentialValue<Block> block = obtain(lock, rounded, device);
  if (isOutOfMemory(block.status()) && rounded.bytes > request.bytes) {
    block = obtain(lock, request, device);
  }
  if (block.ok()) {
    ++allocations_;
    liveBytes_ += request.bytes;
    peakLiveBytes_ = std::max(peakLiveBytes_, liveBytes_);
  }
  return block;
}

void BlockPool::release(const Block& block, std::size_t requestedBytes) {
  const Lock lock(mutex_);
  usedBytes_ -= block.spec.bytes;
  liveBytes_ -= requestedBytes;
  released_.push_back(block);
}

PotentialValue<Block> BlockPool::obtain(Lock& lock, const BlockSpec& spec, int device) {
  for (bool collected = false;; collected = true) {
    if (const std::optional<Block> block = ready_.take(spec)) {
      usedBytes_ += spec.bytes;
      return *block;
    }
    if (!fits(usedBytes_, spec.bytes, cap_)) {
      return overCap(spec.bytes);
    }
    if (!collected) {
      constexpr std::size_t kBlocksPerLazyFence = 8;
      const Status readied =
          spec.fencesLazily && released_.size() < kBlocksPerLazyFence ? readyFenced(lock) : readyWhatHasPassed(lock);
      // While the application captures a stream there is no fence, and released blocks wait.
      FERRY_TRY(readied.getType() == ErrType::UnsupportedAction ? Status::OK() : readied);
      continue;
    }
    PotentialValue<Block> block = allocateFresh(lock, spec, device);
    if (!isOutOfMemory(block.status())) {
      return block;
    }
    FERRY_TRY_ASSIGN(const bool reclaimed, reclaim(lock));
    if (!reclaimed) {
      return block;
    }
  }
}

PotentialValue<Block> BlockPool::allocateFresh(Lock& lock, const BlockSpec& spec, int device) {
  // Sizes that keep changing must not fill the machine with blocks that are never asked for again.
  const std::size_t cacheLimit = std::max(kGiB, 2 * peakLiveBytes_);
  while (!ready_.empty() && (reservedBytes_ - usedBytes_ > cacheLimit || !fits(reservedBytes_, spec.bytes, cap_))) {
    giveToDriver(lock, ready_.takeOldest());
  }
  if (!fits(reservedBytes_, spec.bytes, cap_)) {
    return overCap(spec.bytes);
  }
  reservedBytes_ += spec.bytes;
  usedBytes_ += spec.bytes;
  ++driverAllocations_;
  lock.unlock();
  PotentialValue<Block> block = allocateBlock(spec, device);
  lock.lock();
  if (!block.ok()) {
    reservedBytes_ -= spec.bytes;
    usedBytes_ -= spec.bytes;
  }
  return block;
}

Status BlockPool::fenceReleased(Lock& lock) {
  if (released_.empty()) {
    return Status::OK();
  }
  std::vector<Block> blocks = std::exchange(released_, {});
  PotentialValue<Fence> fence = inTransit(lock, [] { return Fence::afterQueuedWork(); });
  if (fence.ok()) {
    fenced_.push_back({fence.releaseValue(), std::move(blocks)});
  } else {
    released_.insert(released_.end(), blocks.begin(), blocks.end());
  }
  return fence.status();
}

PotentialValue<bool> BlockPool::readyOldestFenced(Lock& lock, bool wait) {
  FencedBlocks oldest = std::move(fenced_.front());
  fenced_.pop_front();
  PotentialValue<bool> passed = inTransit(lock, [&]() -> PotentialValue<bool> {
    FERRY_TRY(wait ? oldest.fence.wait() : Status::OK());
    return oldest.fence.hasPassed();
  });
  if (passed.ok() && passed.value()) {
    std::ranges::for_each(oldest.blocks, [&](const Block& block) { ready_.put(block); });
  } else {
    fenced_.push_front(std::move(oldest));
  }
  return passed;
}

Status BlockPool::readyWhatHasPassed(Lock& lock) {
  FERRY_TRY(fenceReleased(lock));
  return readyFenced(lock);
}

Status BlockPool::readyFenced(Lock& lock) {
  for (bool passed = true; passed && !fenced_.empty();) {
    FERRY_TRY_ASSIGN(passed, readyOldestFenced(lock, false));
  }
  return Status::OK();
}

PotentialValue<bool> BlockPool::reclaim(Lock& lock) {
  if (!ready_.empty()) {
    giveToDriver(lock, ready_.takeOldest());
  } else if (!fenced_.empty()) {
    FERRY_TRY(readyOldestFenced(lock, true));
  } else if (!released_.empty()) {
    FERRY_TRY(fenceReleased(lock));
  } else if (transits_ > 0) {
    transitEnded_.wait(lock);
  } else {
    return false;
  }
  return true;
}

void BlockPool::giveToDriver(Lock& lock, const Block& block) {
  const std::size_t freed = inTransit(lock, [&] {
    freeBlock(block);
    return block.spec.bytes;
  });
  reservedBytes_ -= freed;
}

Status BlockPool::shrinkTo(Lock& lock, std::size_t reservedBytes) {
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
  Lock lock(mutex_);
  const std::size_t cap = bytes.value_or(defaultCap_);
  if (usedBytes_ > cap) {
    return invalid("a cap of {} bytes is below the {} that live allocations hold", cap, usedBytes_);
  }
  cap_ = cap;
  return shrinkTo(lock, cap);
}

Status BlockPool::trim() {
  Lock lock(mutex_);
  FERRY_TRY(readyWhatHasPassed(lock));
  return shrinkTo(lock, usedBytes_);
}

PoolStatistics BlockPool::statistics() {
  const Lock lock(mutex_);
  return {.liveBytes = liveBytes_,
          .peakLiveBytes = peakLiveBytes_,
          .cachedBytes = reservedBytes_ - usedBytes_,
          .reservedBytes = reservedBytes_,
          .capBytes = cap_,
          .allocations = allocations_,
          .driverAllocations = driverAllocations_,
          .byName = {}};
}

}  // namespace ferry::inline FERRY_ABI::detail
