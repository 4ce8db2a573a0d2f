#pragma once

#include <ferry/range.hpp>

#include "base/host/task_thread.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// A block of this many groups outweighs handing it to another thread, and is wide enough for vectors and prefetching.
inline constexpr std::size_t kGroupsPerBlock = 32;

/// A range for kernels whose items are each enough work for a thread. Only the items with an x of zero do any.
inline Range tasksOf(std::int64_t tasks, std::size_t depth = 1) {
  return Range(kGroupsPerBlock, tasks, depth).grouped({1, 1});
}

struct StreamObject : detail::TaskThread {};

}  // namespace ferry::inline FERRY_ABI::backend
