#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include <ferry/status.hpp>

namespace ferry::inline FERRY_ABI::detail {

class BlockPool;

/// One memory that several pools take from, as the pinned pool and an integrated GPU's pool take from the host's. Each
/// has a cap of its own, and without this each could cache most of that memory.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t bytes) : totalBytes_(bytes) {}

  /// The pool must last as long as the budget is used.
  void join(BlockPool& pool);
  std::vector<BlockPool*> pools() const;

  /// OutOfResources if that many are not left.
  Status take(std::size_t bytes);
  void giveBack(std::size_t bytes);
  std::size_t takenBytes() const;

 private:
  const std::size_t totalBytes_;
  mutable std::mutex mutex_;
  std::size_t takenBytes_ = 0;
  std::vector<BlockPool*> pools_;
};

}  // namespace ferry::inline FERRY_ABI::detail
