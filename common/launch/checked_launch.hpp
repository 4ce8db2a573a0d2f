#pragma once

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Queue;

/// Chooses the group shape, and queues the call. The range is not empty.
Status enqueueChecked(Queue& queue, const KernelCall& call, const Range& range);

}  // namespace ferry::inline FERRY_ABI::detail
