#pragma once

#include <ferry/frame_kernel.hpp>

// As the manual teaches it.
FERRY_KERNELS_BEGIN

FERRY_KERNEL void multiplyQuad(Item item, FrameOut dst, FrameIn src, float4 gains) {
  Quad quad = readQuad(src, item.x, item.y);
  for (int index = 0; index < 4; ++index) {
    quad.pixels[index] *= gains;
  }
  writeQuad(dst, item.x, item.y, quad);
}

FERRY_KERNELS_END
