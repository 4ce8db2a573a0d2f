#pragma once

#include "picture/resize/resampling_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// Runs one of the kernels for frames whose planes correspond, and says whether there was one for the launch.
PotentialValue<bool> resampleByPlanes(Encoder& encoder, ResamplingLaunch& launch);

}  // namespace ferry::inline FERRY_ABI::detail
