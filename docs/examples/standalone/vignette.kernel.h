#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

typedef struct {
  int2 centre;
  /// Where the picture has faded to black.
  float radius;
} Lens;

FERRY_KERNEL void darkenCorners(Item item, FERRY_PLANE(uchar4) dst, SurfaceIn src, Lens lens) {
  const float2 offset = convert_float2(make_int2(item.x, item.y) - lens.centre);
  const float gain = fmax(1.0f - sqrt(dot(offset, offset)) / lens.radius, 0.0f);
  // Rounding to levels first makes the result exact on every backend.
  const float4 levels = convert_float4(convert_int4(readTexel(src, item.x, item.y) * 255.0f + 0.5f));
  dst.data[item.y * dst.pitch + item.x] = convert_uchar4(levels * make_float4(gain, gain, gain, 1.0f) + 0.5f);
}

FERRY_KERNELS_END
