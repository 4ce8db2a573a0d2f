#pragma once

#include <cstddef>
#include <functional>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Runs task(0) to task(count - 1) on the calling thread and on idle workers of a shared pool, and returns when all are
/// done. The caller always takes part, so it finishes even when every worker is busy.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& task);

}  // namespace ferry::inline FERRY_ABI::detail
