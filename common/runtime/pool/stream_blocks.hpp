#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "runtime/pool/handovers.hpp"
#include "runtime/pool/pool_lock.hpp"
#include "runtime/stream/progress.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The blocks that were released on streams. Later work on the same stream can have one at once, since it runs after
/// the block's last use. For anyone else the block is ready when that one stream has passed its release.
class StreamBlocks {
 public:
  /// Whether a poll places a fence for the sake of a few small blocks.
  enum class Urgency : bool { Low, High };

  StreamBlocks(BlockCache& ready, Handovers& handovers) : ready_(ready), handovers_(handovers) {}

  bool empty() const { return streams_.empty(); }
  void add(const Block& block, Queue& queue);
  /// For the stream's own next use.
  std::optional<Block> take(Queue::Number stream, const BlockSpec& spec);

  std::size_t pendingWeightOn(Queue::Number stream) const;
  /// If the blocks of destroyed streams together weigh more than the limit, the oldest of those streams.
  std::optional<Queue::Number> retiredOverLimit(std::size_t limit) const;

  /// Readies what it can without waiting, of one stream and of a few others, which take turns. So an allocation takes
  /// no longer when there are thousands.
  Status poll(PoolLock& lock, Queue::Number own, Urgency urgency);
  /// Waits until the stream has got further.
  Status advance(PoolLock& lock, Queue::Number stream);

 private:
  struct OfStream {
    Progress progress;
    BlockCache blocks{};
    /// Its part of `retiredWeight_`.
    std::size_t retiredWeight = 0;
  };

  Status pollOne(PoolLock& lock, Queue::Number stream, Urgency urgency);
  /// Calls `ask(Progress&)` without the lock, and then readies the blocks that the stream has passed.
  template <typename Ask>
  Status update(PoolLock& lock, Queue::Number stream, const Ask& ask);

  BlockCache& ready_;
  Handovers& handovers_;
  std::map<Queue::Number, OfStream> streams_;
  Queue::Number lastPolled_{};
  std::set<Queue::Number> retired_;
  std::size_t retiredWeight_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::detail
