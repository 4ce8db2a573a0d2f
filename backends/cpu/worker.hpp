#pragma once

#include "base/host/task_thread.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// A block of this many groups outweighs handing it to another thread, and is wide enough for vectors and prefetching.
inline constexpr std::size_t kGroupsPerBlock = 32;

struct StreamObject : detail::TaskThread {};

}  // namespace ferry::inline FERRY_ABI::backend
