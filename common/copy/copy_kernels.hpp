#pragma once

#include "copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Copies with Ferry's kernels. Both sides are on the queue's device.
Status copyByKernel(Queue& queue, const Transfer& transfer);

}  // namespace ferry::inline FERRY_ABI::detail
