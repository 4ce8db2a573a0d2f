#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// Run twice on the same counters, it would index outside the table.
FERRY_KERNEL void advance(Item item, int stride, FERRY_PLANE(int) counters, FERRY_GLOBAL const int* table,
                          SurfaceOut marks) {
  FERRY_GLOBAL int* counter = counters.data + item.y * counters.pitch + item.x;
  *counter = table[*counter * stride];
  writeTexel(marks, item.x, item.y, make_float4(1.0f, 1.0f, 1.0f, 1.0f));
}

/// test.kernel.h has another struct of this name.
typedef struct {
  int value;
} Settings;

FERRY_KERNEL void writeSetting(Item item, SurfaceOut out, Settings settings) {
  writeTexel(out, item.x, 0, make_float4((float)settings.value / 255.0f, 0.0f, 0.0f, 0.0f));
}

FERRY_KERNELS_END
