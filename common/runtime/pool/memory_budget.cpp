#include "runtime/pool/memory_budget.hpp"

#include "base/arithmetic.hpp"
#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {

void MemoryBudget::join(BlockPool& pool) {
  const std::lock_guard lock(mutex_);
  pools_.push_back(&pool);
}

std::vector<BlockPool*> MemoryBudget::pools() const {
  const std::lock_guard lock(mutex_);
  return pools_;
}

Status MemoryBudget::take(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!fits(takenBytes_, bytes, totalBytes_)) {
    return failure(ErrType::OutOfResources, "{} bytes do not fit in the host's {}, of which Ferry's pools hold {}",
                   bytes, totalBytes_, takenBytes_);
  }
  takenBytes_ += bytes;
  return Status::OK();
}

void MemoryBudget::giveBack(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  takenBytes_ -= bytes;
}

std::size_t MemoryBudget::takenBytes() const {
  const std::lock_guard lock(mutex_);
  return takenBytes_;
}

}  // namespace ferry::inline FERRY_ABI::detail
