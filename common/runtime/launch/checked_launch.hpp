#pragma once

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// Chooses the group shape, and queues the call. The range is not empty.
Status enqueueChecked(Encoder& encoder, const KernelCall& call, const Range& range);

}  // namespace ferry::inline FERRY_ABI::detail
