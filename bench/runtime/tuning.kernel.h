#pragma once

#include <ferry/kernel.hpp>

// Kernels as an application would first write them. The unused constant gives each a twin with a tuning of its own.
FERRY_KERNELS_BEGIN

FERRY_KERNEL void invert(Item item, int twin, FERRY_PLANE(uint) dst, FERRY_CONST_PLANE(uint) src) {
  (void)twin;
  dst.data[item.y * dst.pitch + item.x] = ~src.data[item.y * src.pitch + item.x];
}

FERRY_KERNEL void turnLeft(Item item, int twin, FERRY_PLANE(uint) dst, FERRY_CONST_PLANE(uint) src) {
  (void)twin;
  dst.data[item.y * dst.pitch + item.x] = src.data[item.x * src.pitch + src.width - 1 - item.y];
}

FERRY_KERNELS_END
