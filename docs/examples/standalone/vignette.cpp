// This file launches a kernel, so kernelc compiles it.

#include "vignette.hpp"

#include <ferry/launch.hpp>

#include "vignette.kernel.h"

ferry::Status vignette(ferry::Buffer2D dst, const ferry::Surface& src, ferry::Stream stream) {
  const auto width = static_cast<int>(src.width());
  const auto height = static_cast<int>(src.height());
  const ferry::kernels::Lens lens{{width / 2, height / 2}, static_cast<float>(width) * 0.625F};
  return ferry::launch<ferry::kernels::darkenCorners>({width, height}, stream, dst, src, lens);
}
