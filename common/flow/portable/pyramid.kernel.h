#pragma once

#include <ferry/kernel.hpp>

// What is worked out once for each picture, at each level. All rows are packed.
//
// A pixel's signature holds, in its low 24 bits, whether each of 12 neighbours is clearly brighter or clearly darker
// (a ternary census; Stein, 2004), and its own brightness above them. Its look is three things that a change of light
// hardly moves, its contrast with its surroundings and its gradient, and then its brightness.

FERRY_KERNELS_BEGIN

enum {
  /// Signatures go on this far beyond each edge, so that a patch needs no clamping.
  SignatureMargin = 4,
  CensusMask = 0xFFFFFF,
};

FERRY_FUNCTION int clampedIndex(int2 size, int x, int y) {
  return clamp(y, 0, size.y - 1) * size.x + clamp(x, 0, size.x - 1);
}

FERRY_FUNCTION int signaturePitch(int2 size) { return size.x + 2 * SignatureMargin; }

FERRY_FUNCTION int signatureIndex(int2 size, int x, int y) {
  return (y + SignatureMargin) * signaturePitch(size) + x + SignatureMargin;
}

FERRY_FUNCTION int brightnessIn(uint signature) { return (int)(signature >> 24); }

/// With the filter 1 3 3 1, which keeps the levels' pixel corners aligned.
FERRY_KERNEL void halve(Item item, FERRY_GLOBAL float* dst, int dstWidth, FERRY_GLOBAL const float* src, int2 size) {
  float sum = 0.0f;
  FERRY_UNROLL
  for (int tap = 0; tap < 16; ++tap) {
    const int x = tap % 4;
    const int y = tap / 4;
    const float weight = (x % 3 == 0 ? 0.125f : 0.375f) * (y % 3 == 0 ? 0.125f : 0.375f);
    sum += weight * src[clampedIndex(size, 2 * item.x + x - 1, 2 * item.y + y - 1)];
  }
  dst[item.y * dstWidth + item.x] = sum;
}

/// Over the picture and its margin. Brightness is from 0 to 1, and the results count in 255ths, as `noise` does.
FERRY_KERNEL void describePixels(Item item, FERRY_GLOBAL uint* signatures, FERRY_GLOBAL float4* looks,
                                 FERRY_GLOBAL const float* brightness, int2 size, float noise) {
  const int x = clamp(item.x - SignatureMargin, 0, size.x - 1);
  const int y = clamp(item.y - SignatureMargin, 0, size.y - 1);
  float patch[25];
  float sum = 0.0f;
  FERRY_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    patch[tap] = 255.0f * brightness[clampedIndex(size, x + tap % 5 - 2, y + tap / 5 - 2)];
    sum += patch[tap];
  }
  const float centre = patch[12];
  uint signature = (uint)(int)floor(centre + 0.5f);
  // The taps of one colour on a chessboard, which has the four next to the centre.
  FERRY_UNROLL
  for (int tap = 1; tap < 25; tap += 2) {
    signature = signature << 2 | (patch[tap] > centre + noise ? 2U : 0U) | (patch[tap] < centre - noise ? 1U : 0U);
  }
  signatures[item.y * signaturePitch(size) + item.x] = signature;
  if (x + SignatureMargin == item.x && y + SignatureMargin == item.y) {
    looks[y * size.x + x] =
        make_float4(centre - 0.04f * sum, 0.5f * (patch[13] - patch[11]), 0.5f * (patch[17] - patch[7]), centre);
  }
}

FERRY_KERNELS_END
