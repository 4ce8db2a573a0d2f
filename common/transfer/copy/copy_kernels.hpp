#pragma once

#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Copies with Ferry's kernels. Both sides are on the stream's device.
Status copyByKernel(Encoder& encoder, const Transfer& transfer);

}  // namespace ferry::inline FERRY_ABI::detail
