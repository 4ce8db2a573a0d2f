#pragma once

#include <ferry/frame_kernel.hpp>

#include "picture/filter/separable.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

struct FilterLaunch {
  KernelFrame dst, src;
  Area mask, weights;
  int scaling;
  kernels::PlaneFilter filter;
};

Status enqueuePlaneFilter(Encoder& encoder, const FilterLaunch& launch);

}  // namespace ferry::inline FERRY_ABI::detail
