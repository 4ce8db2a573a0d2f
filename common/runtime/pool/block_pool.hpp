#pragma once

#include <optional>

#include <ferry/pool.hpp>

#include "runtime/pool/fenced_blocks.hpp"
#include "runtime/pool/memory_budget.hpp"
#include "runtime/pool/stream_blocks.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Whether a block is first used in its stream's order, or elsewhere: by the host, or in a recording on any stream.
enum class FirstUse : bool { Elsewhere, OnStream };

/// The one stream that an allocation is for. By default, any.
struct StreamOrder {
  Queue* queue = nullptr;
  FirstUse firstUse = FirstUse::OnStream;

  Queue::Number stream() const { return queue != nullptr ? queue->number() : kAnyStream; }
};

/// Recycles blocks under a cap:  live -> pending -> ready.
///
/// A released block is pending while queued work may still use it. A caller that runs ahead of the device would make
/// those pile up, so past a limit it waits for them in place of asking the driver. Each stream has a limit of its own,
/// so one that is held up does not hold up the others.
class BlockPool {
 public:
  BlockPool(std::size_t defaultCapBytes, MemoryBudget& budget);

  PotentialValue<Block> acquire(const BlockSpec& request, int device, const StreamOrder& order);
  /// Without a queue, work on any stream may still use it.
  void release(const Block& block, std::size_t requestedBytes, Queue* queue);

  /// Nothing means the default.
  Status setCap(std::optional<std::size_t> bytes);
  void setPendingLimit(std::size_t bytes);
  Status trim();
  /// All but `byName`.
  PoolStatistics statistics();

 private:
  /// From the least help to the most.
  enum class Relief : std::uint8_t { None, Later, Given };

  PotentialValue<Block> obtain(PoolLock& lock, const BlockSpec& spec, int device, const StreamOrder& order);
  std::optional<Block> takeCached(const BlockSpec& spec, const StreamOrder& order);
  /// Readies the pending blocks whose work is done, and then waits while too many are left.
  Status catchUp(PoolLock& lock, const BlockSpec& spec, Queue::Number own);
  /// Whose blocks an allocation must wait for, if too many are pending.
  std::optional<Queue::Number> holderOverLimit(Queue::Number own) const;
  PotentialValue<Block> allocateFresh(PoolLock& lock, const BlockSpec& spec, int device);
  /// Takes one step towards holding no cached block, waiting if it must. False if none is left.
  PotentialValue<bool> reclaim(PoolLock& lock);
  /// The same for all the pools of the budget. While several have pending blocks, it waits for none of them alone.
  PotentialValue<bool> reclaimInBudget(PoolLock& lock);
  /// Readies the pending blocks whose work is done. It fails only if that leaves none ready.
  Status pollPending(PoolLock& lock);
  /// For another pool of the budget: frees one cached block, if that takes no wait.
  PotentialValue<Relief> relieve();
  void giveToDriver(PoolLock& lock, const Block& block);
  void unreserve(std::size_t bytes);
  Status shrinkTo(PoolLock& lock, std::size_t reservedBytes);
  Status overCap(std::size_t bytes) const;

  const std::size_t defaultCap_;
  MemoryBudget& budget_;
  PoolMutex mutex_;

  BlockCache ready_;
  Handovers handovers_;
  FencedBlocks fenced_{ready_, handovers_};
  StreamBlocks onStreams_{ready_, handovers_};

  std::size_t cap_;
  std::size_t pendingLimit_ = kDefaultPendingLimitBytes;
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
/// That of the pinned pool, and of the pools of devices whose memory is the host's.
MemoryBudget& hostBudget();

}  // namespace ferry::inline FERRY_ABI::detail
