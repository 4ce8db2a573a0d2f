#pragma once

#include <ferry/frame_kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_KERNEL void tint(Item item, FrameOut dst, float4 gains, FrameIn src) {
  Quad quad = readQuad(src, item.x, item.y);
  for (int index = 0; index < 4; ++index) {
    quad.pixels[index] *= gains;
  }
  writeQuad(dst, item.x, item.y, quad);
}

/// The pixels from one outside the top left corner to one outside the bottom right.
FERRY_KERNEL void readWithMargin(Item item, FrameIn src, FERRY_GLOBAL float4* pixels) {
  const int2 size = sizeOfFrameIn(src);
  pixels[item.y * (size.x + 2) + item.x] = readPixel(src, item.x - 1, item.y - 1);
}

FERRY_KERNELS_END
