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

FERRY_KERNELS_END
