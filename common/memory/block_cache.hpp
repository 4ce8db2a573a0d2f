#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "memory/block.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Blocks that no work uses, found by spec and evicted by age. Not thread-safe.
class BlockCache {
 public:
  bool empty() const { return byAge_.empty(); }

  void put(const Block& block) {
    byAge_.emplace(++clock_, block);
    bySpec_.emplace(block.spec, clock_);
  }

  /// The newest block of that spec, so that blocks which are not needed grow old.
  std::optional<Block> take(const BlockSpec& spec) {
    const auto [first, last] = bySpec_.equal_range(spec);
    if (first == last) {
      return std::nullopt;
    }
    return remove(std::prev(last));
  }

  /// The cache must not be empty.
  Block takeOldest() { return remove(bySpec_.lower_bound(byAge_.begin()->second.spec)); }

 private:
  using Age = std::uint64_t;

  Block remove(std::multimap<BlockSpec, Age>::iterator entry) {
    const Block block = byAge_.extract(entry->second).mapped();
    bySpec_.erase(entry);
    return block;
  }

  Age clock_ = 0;
  std::map<Age, Block> byAge_;
  std::multimap<BlockSpec, Age> bySpec_;
};

}  // namespace ferry::inline FERRY_ABI::detail
