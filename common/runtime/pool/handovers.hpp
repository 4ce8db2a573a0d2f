#pragma once

#include <map>
#include <optional>

#include "runtime/pool/block_cache.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Pending blocks that were allocated on one stream and released on another, as from a producer to a consumer. They
/// count against the limit of the stream that allocated them, which is the one that must slow down.
class Handovers {
 public:
  void add(const Block& block, Queue::Number holder) {
    if (block.allocatedOn != holder) {
      weights_[{block.allocatedOn, holder}] += pendingWeightOf(block);
    }
  }

  void remove(const Block& block, Queue::Number holder) {
    if (block.allocatedOn != holder) {
      const auto entry = weights_.find({block.allocatedOn, holder});
      entry->second -= pendingWeightOf(block);
      if (entry->second == 0) {
        weights_.erase(entry);
      }
    }
  }

  /// If the stream's handovers weigh more than the limit, the oldest stream that holds some.
  std::optional<Queue::Number> holderOverLimit(Queue::Number allocatedOn, std::size_t limit) const {
    const auto first = weights_.lower_bound({allocatedOn, kAnyStream});
    std::size_t weight = 0;
    for (auto entry = first; entry != weights_.end() && entry->first.first == allocatedOn; ++entry) {
      weight += entry->second;
      if (weight > limit) {
        return first->first.second;
      }
    }
    return std::nullopt;
  }

 private:
  std::map<std::pair<Queue::Number, Queue::Number>, std::size_t> weights_;
};

}  // namespace ferry::inline FERRY_ABI::detail
