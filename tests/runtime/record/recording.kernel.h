#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_KERNEL void scaleAndAdd(Item item, FERRY_GLOBAL int* values, int2 terms, FERRY_GLOBAL const int* others) {
  values[item.x] = values[item.x] * terms.x + terms.y * others[item.x];
}

FERRY_KERNELS_END
