#pragma once

#include "picture/resize/boxes.kernel.h"
#include "picture/resize/resampling_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

struct BoxMemory {
  Area numbers;
  /// Empty if there is none.
  Area count;
};

/// Fills the launch's tables.
Status enqueueBoxPlacing(Encoder& encoder, const ResamplingLaunch& launch, const kernels::BoxReading& reading,
                         const BoxMemory& boxes);

}  // namespace ferry::inline FERRY_ABI::detail
