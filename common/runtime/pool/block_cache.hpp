#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "base/arithmetic.hpp"
#include "runtime/pool/block.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What a block counts for against the limit on pending memory. It is capped, so that releasing one huge block does not
/// make the next small allocation wait.
inline std::size_t pendingWeightOf(const Block& block) { return std::min(block.spec.bytes, 64 * kMiB); }

/// Released blocks, found by spec and evicted by age. Not thread-safe.
class BlockCache {
 public:
  bool empty() const { return byAge_.empty(); }
  std::size_t count() const { return byAge_.size(); }
  std::size_t bytes() const { return bytes_; }
  std::size_t pendingWeight() const { return pendingWeight_; }
  bool holds(const BlockSpec& spec) const { return bySpec_.contains(spec); }

  /// `usedUntil` is for a cache of one stream's blocks.
  void put(const Block& block, Position usedUntil = {}) {
    byAge_.emplace_hint(byAge_.end(), ++clock_, Entry{block, usedUntil});
    bySpec_.emplace(block.spec, clock_);
    bytes_ += block.spec.bytes;
    pendingWeight_ += pendingWeightOf(block);
  }

  /// The newest block of that spec, so that blocks which are not needed grow old.
  std::optional<Block> take(const BlockSpec& spec) {
    const auto [first, last] = bySpec_.equal_range(spec);
    if (first == last) {
      return std::nullopt;
    }
    return remove(std::prev(last));
  }

  /// For these two the cache must not be empty.
  Position oldestUsedUntil() const { return byAge_.begin()->second.usedUntil; }
  Block takeOldest() { return remove(bySpec_.lower_bound(byAge_.begin()->second.block.spec)); }

 private:
  using Age = std::uint64_t;

  struct Entry {
    Block block;
    Position usedUntil;
  };

  Block remove(std::multimap<BlockSpec, Age>::iterator entry) {
    const Block block = byAge_.extract(entry->second).mapped().block;
    bySpec_.erase(entry);
    bytes_ -= block.spec.bytes;
    pendingWeight_ -= pendingWeightOf(block);
    return block;
  }

  Age clock_ = 0;
  std::size_t bytes_ = 0;
  std::size_t pendingWeight_ = 0;
  std::map<Age, Entry> byAge_;
  std::multimap<BlockSpec, Age> bySpec_;
};

}  // namespace ferry::inline FERRY_ABI::detail
