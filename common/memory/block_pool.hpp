#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include <ferry/pool.hpp>

#include "memory/block_cache.hpp"
#include "stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Recycles blocks under a cap.
///
/// Queued work may still use a released block, and release must be cheap and safe inside a callback. So release only
/// lists the block. An allocation that finds nothing ready puts all listed blocks behind one fence, and they become
/// ready when it has passed:  live -> released -> fenced -> ready.
///
/// The mutex is never held across a driver call, because the driver may wait for a callback that wants the mutex.
class BlockPool {
 public:
  explicit BlockPool(std::size_t defaultCapBytes) : defaultCap_(defaultCapBytes), cap_(defaultCapBytes) {}

  PotentialValue<Block> acquire(const BlockSpec& request, int device);
  void release(const Block& block, std::size_t requestedBytes);

  Status setCap(std::optional<std::size_t> bytes);
  Status trim();
  /// All but `byName`.
  PoolStatistics statistics();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct FencedBlocks {
    Fence fence;
    std::vector<Block> blocks;
  };

  PotentialValue<Block> obtain(Lock& lock, const BlockSpec& spec, int device);
  PotentialValue<Block> allocateFresh(Lock& lock, const BlockSpec& spec, int device);
  Status fenceReleased(Lock& lock);
  /// Readies the oldest fenced blocks if their fence has passed, or, with `wait`, once it has.
  PotentialValue<bool> readyOldestFenced(Lock& lock, bool wait);
  /// Readies all whose fences have passed; the second fences the released blocks first.
  Status readyFenced(Lock& lock);
  Status readyWhatHasPassed(Lock& lock);
  /// Takes one step towards holding no cached block, waiting if it must. False if none is left.
  PotentialValue<bool> reclaim(Lock& lock);
  void giveToDriver(Lock& lock, const Block& block);
  Status shrinkTo(Lock& lock, std::size_t reservedBytes);
  Status overCap(std::size_t bytes) const;

  /// Runs a driver call without the mutex, while other threads know that some blocks are on no list.
  template <typename Call>
  auto inTransit(Lock& lock, const Call& call);

  const std::size_t defaultCap_;
  std::mutex mutex_;
  std::condition_variable transitEnded_;
  int transits_ = 0;

  std::vector<Block> released_;
  std::deque<FencedBlocks> fenced_;
  BlockCache ready_;

  std::size_t cap_;
  std::size_t reservedBytes_ = 0;
  /// Live blocks with their rounding.
  std::size_t usedBytes_ = 0;
  std::size_t liveBytes_ = 0;
  std::size_t peakLiveBytes_ = 0;
  std::size_t allocations_ = 0;
  std::size_t driverAllocations_ = 0;
};

/// The index must be valid.
BlockPool& devicePool(int device);
BlockPool& pinnedPool();

}  // namespace ferry::inline FERRY_ABI::detail
