#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// Costs nothing where `index` is a constant, as in an unrolled loop.
FERRY_FUNCTION float elementOf(float4 vector, int index) {
  const float elements[4] = {vector.x, vector.y, vector.z, vector.w};
  return elements[index];
}

FERRY_KERNELS_END
