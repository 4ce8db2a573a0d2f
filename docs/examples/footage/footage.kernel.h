#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// One plane of a made-up camera's picture: rings around a moving centre in luma, and a colour of its own in chroma.
FERRY_KERNEL void paintPlane(Item item, Plane plane, int isLuma, float phase, float time) {
  const float x = ((float)item.x + 0.5f) / (float)plane.width - 0.5f;
  const float y = ((float)item.y + 0.5f) / (float)plane.height - 0.5f;
  const float radius = hypot(16.0f * x - 4.0f * cos(time + phase), 9.0f * y - 2.0f * sin(time + phase));
  const float luma = 120.0f + 80.0f * cos(4.0f * radius - 6.0f * time) * exp(-0.15f * radius);
  const float chroma = 128.0f + 45.0f * sin(phase + x - y);
  plane.data[item.y * plane.pitch + item.x] = (uchar)(isLuma ? luma : chroma);
}

FERRY_KERNELS_END
