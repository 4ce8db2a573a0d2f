#pragma once

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Queue;

/// Times the candidates against the range's own group, and keeps the best. The call is checked, and the range not
/// empty.
PotentialValue<TuningResult> tuneNow(Queue& queue, const KernelCall& call, const Range& range);

/// The tuned group if there is one, or else the range's own. Inside `tuneDuring` it tunes first.
GroupShape bestGroup(Queue& queue, const KernelCall& call, const Range& range);

}  // namespace ferry::inline FERRY_ABI::detail
