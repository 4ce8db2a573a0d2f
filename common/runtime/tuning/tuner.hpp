#pragma once

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// The fastest if it clearly beats the first, which is the untuned shape, and else the first.
TimedShape chooseShape(std::span<const TimedShape> timed);

/// Times the candidates against the range's own group, and keeps the best. The call is checked, and the range not
/// empty.
PotentialValue<TuningResult> tuneNow(Encoder& encoder, const KernelCall& call, const Range& range);

/// The tuned group if there is one, or else the range's own. Inside `tuneDuring` it tunes first.
GroupShape bestGroup(Encoder& encoder, const KernelCall& call, const Range& range);

}  // namespace ferry::inline FERRY_ABI::detail
