#pragma once

#include <ferry/kernel.hpp>

// Aligned accesses of 1, 2, 4, 8 or 16 bytes, where `unit` is that size as a constant and `index` counts units.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION uint4 loadUnit(FERRY_GLOBAL const uchar* from, long index, int unit) {
  uint4 bits = make_uint4(0U, 0U, 0U, 0U);
  if (unit == 16) {
    bits = ((FERRY_GLOBAL const uint4*)from)[index];
  } else if (unit == 8) {
    const uint2 pair = ((FERRY_GLOBAL const uint2*)from)[index];
    bits = make_uint4(pair.x, pair.y, 0U, 0U);
  } else if (unit == 4) {
    bits.x = ((FERRY_GLOBAL const uint*)from)[index];
  } else {
    bits.x = unit == 2 ? ((FERRY_GLOBAL const ushort*)from)[index] : from[index];
  }
  return bits;
}

FERRY_FUNCTION void storeUnit(FERRY_GLOBAL uchar* to, long index, int unit, uint4 bits) {
  if (unit == 16) {
    ((FERRY_GLOBAL uint4*)to)[index] = bits;
  } else if (unit == 8) {
    ((FERRY_GLOBAL uint2*)to)[index] = make_uint2(bits.x, bits.y);
  } else if (unit == 4) {
    ((FERRY_GLOBAL uint*)to)[index] = bits.x;
  } else if (unit == 2) {
    ((FERRY_GLOBAL ushort*)to)[index] = (ushort)bits.x;
  } else {
    to[index] = (uchar)bits.x;
  }
}

FERRY_KERNELS_END
