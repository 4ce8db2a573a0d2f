#pragma once

#include <ferry/kernel.hpp>

// The arithmetic of colour. It is floats with explicit fused multiply-adds, which round the same on every backend and,
// unlike 32-bit fixed point, hold 16 bits in and out.
FERRY_KERNELS_BEGIN

/// An affine map of three stored samples, from 0 to 1. The first comes last, so pixels with one chroma share the rest.
FERRY_FUNCTION float shareOf(float4 weights, float first, float second, float third) {
  return saturate(fma(first, weights.x, fma(second, weights.y, fma(third, weights.z, weights.w))));
}

/// The product, rounded, in the low 16 bits; the bits above them are not zero. Adding 2^23 is faster than converting.
FERRY_FUNCTION uint levelOf(float share, float topLevel) { return as_uint(fma(share, topLevel, 8388608.0f)); }

FERRY_KERNELS_END
