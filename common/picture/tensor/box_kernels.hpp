#pragma once

#include "picture/resize/resampling_launch.hpp"
#include "picture/tensor/box_list.hpp"
#include "picture/tensor/boxes.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// Fills the launch's tables.
Status enqueueBoxPlacing(Encoder& encoder, const ResamplingLaunch& launch, const kernels::BoxPlacing& placing,
                         const CheckedBoxes& boxes);

}  // namespace ferry::inline FERRY_ABI::detail
