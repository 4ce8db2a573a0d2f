#pragma once

#include <ferry/warp.hpp>

#include "picture/warp/positions.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

// These refuse a matrix that is not finite or is singular.
PotentialValue<kernels::Homography> homographyOf(const AffineMatrix& matrix);
PotentialValue<kernels::Homography> homographyOf(const PerspectiveMatrix& matrix);

}  // namespace ferry::inline FERRY_ABI::detail
