#pragma once

#include "picture/filter/cell_planes.hpp"
#include "picture/filter/separable.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

struct FilterLaunch {
  KernelFrame dst, src;
  Area mask, weights;
  int scaling;
  /// All but the tile's size.
  kernels::PlaneFilter filter;
};

Status enqueuePlaneFilter(Encoder& encoder, FilterLaunch launch);

}  // namespace ferry::inline FERRY_ABI::detail
