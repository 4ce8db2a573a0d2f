#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/pool/block_cache.hpp"
#include "runtime/pool/pool_lock.hpp"
#include "runtime/stream/progress.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The blocks that were released on streams. Later work on the same stream can have one at once, since it runs after
/// the block's last use. For anyone else the block is ready when that one stream has passed its release.
class StreamBlocks {
 public:
  explicit StreamBlocks(BlockCache& ready) : ready_(ready) {}

  void add(const Block& block, Queue& queue);
  /// Null if the stream has none.
  BlockCache* find(Queue::Number stream);

  /// The streams to look at for one allocation: its own, if it has one, and a few others, which take turns. So an
  /// allocation takes no longer when there are thousands.
  std::vector<Queue::Number> choose(const Queue* own);

  /// Readies what it can of the stream's blocks without waiting.
  Status poll(PoolLock& lock, Queue::Number stream);
  /// Waits until the stream has got further.
  Status advance(PoolLock& lock, Queue::Number stream);

 private:
  struct OfStream {
    Progress progress;
    BlockCache blocks{};
  };

  /// Calls `ask(Progress&)` without the lock, and then readies the blocks that the stream has passed.
  template <typename Ask>
  Status update(PoolLock& lock, Queue::Number stream, const Ask& ask);

  BlockCache& ready_;
  std::map<Queue::Number, OfStream> streams_;
  Queue::Number lastChosen_{};
};

}  // namespace ferry::inline FERRY_ABI::detail
