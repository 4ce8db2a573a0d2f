#include "picture/own_kernel.hpp"

#include <ferry/launch.hpp>

#include "picture/own_kernel.kernel.h"

namespace ferry::bench {

Status applyGain(const Frame& dst, const ConstFrame& src, float gain, Stream stream) {
  return launch<kernels::multiplyQuad>(quadsOf(dst), stream, dst, src, kernels::float4{gain, gain, gain, 1});
}

}  // namespace ferry::bench
