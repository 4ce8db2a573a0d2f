#pragma once

#include <ferry/kernel.hpp>

#include "flow/field/fields.kernel.h"
#include "flow/portable/pyramid.kernel.h"

// Finds each pixel's motion to the nearest pixel, by trying its neighbours' (PatchMatch; Barnes et al., 2009). Item z 0
// looks from the first picture to the second, and z 1 back; a field holds the one and then the other.

FERRY_KERNELS_BEGIN

/// A level, and the least and the greatest vector forward. Stereo leaves no room in y.
typedef struct {
  int2 size;
  float2 low, high;
} Arena;

FERRY_FUNCTION int directionStart(Item item, int2 size) { return item.z * size.x * size.y; }

FERRY_FUNCTION int ownIndex(Item item, int2 size) { return directionStart(item, size) + item.y * size.x + item.x; }

FERRY_FUNCTION int neighbourIndex(Item item, int2 size, int dx, int dy) {
  return directionStart(item, size) + clampedIndex(size, item.x + dx, item.y + dy);
}

FERRY_FUNCTION float2 allowed(Item item, Arena arena, float2 vector) {
  const float2 low = item.z == 0 ? arena.low : 0.0f - arena.high;
  const float2 high = item.z == 0 ? arena.high : 0.0f - arena.low;
  return make_float2(clamp(vector.x, low.x, high.x), clamp(vector.y, low.y, high.y));
}

FERRY_FUNCTION int2 targetOf(Item item, float2 vector) {
  return make_int2(item.x + (int)rint(vector.x), item.y + (int)rint(vector.y));
}

FERRY_FUNCTION bool isInside(int2 size, int2 pixel) {
  return (uint)pixel.x < (uint)size.x && (uint)pixel.y < (uint)size.y;
}

FERRY_FUNCTION float cityDistance(float2 a, float2 b) { return fabs(a.x - b.x) + fabs(a.y - b.y); }

/// Every second pixel of a 9x9 square. Those as bright as the centre weigh most, since they tend to move with it.
typedef struct {
  /// Signatures, with the weight in place of the brightness.
  uint taps[25];
  float perWeight;
} Patch;

FERRY_FUNCTION int tapOffset(int2 size, int tap) { return (tap / 5 * 2 - 4) * signaturePitch(size) + tap % 5 * 2 - 4; }

FERRY_FUNCTION Patch patchAt(Item item, int2 size, FERRY_GLOBAL const uint* signatures) {
  FERRY_GLOBAL const uint* centre = signatures + signatureIndex(size, item.x, item.y);
  Patch patch;
  int total = 0;
  FERRY_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    const uint signature = centre[tapOffset(size, tap)];
    const int weight = max(32 - (int)abs(brightnessIn(signature) - brightnessIn(*centre)), 4);
    patch.taps[tap] = (signature & CensusMask) | (uint)weight << 24;
    total += weight;
  }
  patch.perWeight = 1.0f / (float)total;
  return patch;
}

/// The mean count of census bits that differ. Leaving the picture costs as much as a poor match.
FERRY_FUNCTION float mismatch(const Patch* patch, int2 size, FERRY_GLOBAL const uint* signatures, int2 target) {
  if (!isInside(size, target)) {
    return 6.0f;
  }
  FERRY_GLOBAL const uint* centre = signatures + signatureIndex(size, target.x, target.y);
  uint sum = 0;
  FERRY_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    sum += (patch->taps[tap] >> 24) * popcount((patch->taps[tap] ^ centre[tapOffset(size, tap)]) & CensusMask);
  }
  return (float)sum * patch->perWeight;
}

/// The start, at the top level: tries every vector within `reach`, and of equals takes the shortest.
FERRY_KERNEL void searchAll(Item item, FERRY_GLOBAL float2* dst, Arena arena, int2 reach,
                            FERRY_GLOBAL const uint* first, FERRY_GLOBAL const uint* second) {
  const Patch patch = patchAt(item, arena.size, item.z == 0 ? first : second);
  const float2 still = make_float2(0.0f, 0.0f);
  float2 best = still;
  float least = 1e9f;
  for (int y = -reach.y; y <= reach.y; ++y) {
    for (int x = -reach.x; x <= reach.x; ++x) {
      const float2 vector = allowed(item, arena, make_float2((float)x, (float)y));
      const float cost = mismatch(&patch, arena.size, item.z == 0 ? second : first, targetOf(item, vector)) +
                         0.05f * cityDistance(vector, still);
      best = cost < least ? vector : best;
      least = fmin(cost, least);
    }
  }
  dst[ownIndex(item, arena.size)] = best;
}

/// From the level above.
FERRY_KERNEL void enlarge(Item item, FERRY_GLOBAL float2* dst, int2 size, FERRY_GLOBAL const float2* src, int2 above) {
  const Between x = between(0.5f * (float)item.x - 0.25f, above.x - 1);
  const Between y = between(0.5f * (float)item.y - 0.25f, above.y - 1);
  FERRY_GLOBAL const float2* upper = src + directionStart(item, above) + y.low * above.x;
  FERRY_GLOBAL const float2* lower = src + directionStart(item, above) + y.high * above.x;
  dst[ownIndex(item, size)] =
      2.0f * mix(mix(upper[x.low], upper[x.high], x.weight), mix(lower[x.low], lower[x.high], x.weight), y.weight);
}

typedef struct {
  /// How far off the neighbours are whose vectors are tried: along the axes, and diagonally.
  int straight, diagonal;
  uint seed;
  /// Fields of vectors in the picture's own pixels, one after the other, with one cell for 4x4 of those.
  int hintFields;
  int2 hintCells;
  int level;
} SearchPass;

/// From -1 to 1 on each axis.
FERRY_FUNCTION float2 scatter(Item item, uint seed) {
  uint bits = ((uint)item.x * 0x9E3779B1U ^ (uint)item.y * 0x85EBCA6BU) + seed * 0xC2B2AE35U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 13) * 0x297A2D39U;
  return make_float2((float)(bits >> 22), (float)(bits >> 12 & 1023U)) * (1.0f / 511.5f) - 1.0f;
}

enum { NeighbourCandidates = 8, FixedCandidates = NeighbourCandidates + 2 };

FERRY_FUNCTION float2 candidateOf(Item item, int2 size, SearchPass pass, int number, float2 best,
                                  FERRY_GLOBAL const float2* field, FERRY_GLOBAL const float2* hints) {
  if (number < NeighbourCandidates) {
    const int across = (number & 1) * 2 - 1;
    const int down = (number & 2) - 1;
    const int2 jump = number < 4 ? make_int2(across + down, across - down) / 2 * pass.straight
                                 : make_int2(across, down) * pass.diagonal;
    return field[neighbourIndex(item, size, jump.x, jump.y)];
  }
  if (number < FixedCandidates) {
    return best + scatter(item, pass.seed + (uint)number) * (number == NeighbourCandidates ? 6.0f : 1.5f);
  }
  // The middle of this level's pixel, in cells.
  const int x = (2 * item.x + 1) << pass.level >> 3;
  const int y = (2 * item.y + 1) << pass.level >> 3;
  const float2 hint =
      hints[(number - FixedCandidates) * pass.hintCells.x * pass.hintCells.y + clampedIndex(pass.hintCells, x, y)];
  return hint * ((item.z == 0 ? 1.0f : -1.0f) / (float)(1 << pass.level));
}

FERRY_KERNEL void searchNear(Item item, FERRY_GLOBAL float2* dst, FERRY_GLOBAL const float2* src, Arena arena,
                             SearchPass pass, FERRY_GLOBAL const uint* first, FERRY_GLOBAL const uint* second,
                             FERRY_GLOBAL const float2* hints) {
  const int2 size = arena.size;
  const Patch patch = patchAt(item, size, item.z == 0 ? first : second);
  FERRY_GLOBAL const uint* other = item.z == 0 ? second : first;
  const float2 start = src[ownIndex(item, size)];
  float2 best = start;
  int2 matched = targetOf(item, best);
  float least = mismatch(&patch, size, other, matched);
  FERRY_KEEP_LOOP
  for (int number = 0; number < FixedCandidates + pass.hintFields; ++number) {
    const float2 vector = allowed(item, arena, candidateOf(item, size, pass, number, best, src, hints));
    const int2 target = targetOf(item, vector);
    // A move must win by a margin, or noise would scatter the vectors of blank areas.
    const float price = 0.08f * fmin(cityDistance(vector, start), 3.0f);
    if (price < least && (target.x != matched.x || target.y != matched.y)) {
      const float cost = price + mismatch(&patch, size, other, target);
      if (cost < least) {
        best = vector;
        matched = target;
        least = cost;
      }
    }
  }
  dst[ownIndex(item, size)] = best;
}

/// From 0 to 1: whether the way back from where the vector leads ends here. It does not where a pixel gets hidden.
FERRY_FUNCTION float trustIn(Item item, int2 size, FERRY_GLOBAL const float2* field) {
  const float2 vector = field[ownIndex(item, size)];
  const int2 target = targetOf(item, vector);
  if (!isInside(size, target)) {
    return 0.02f;
  }
  const float2 gap = vector + field[(1 - item.z) * size.x * size.y + target.y * size.x + target.x];
  const float square = dot(gap, gap);
  return 1.0f / (1.0f + square * square);
}

/// Gives each pixel's vector, the trust in it, and its brightness.
FERRY_KERNEL void crossCheck(Item item, FERRY_GLOBAL float4* votes, FERRY_GLOBAL const float2* field, int2 size,
                             FERRY_GLOBAL const uint* first, FERRY_GLOBAL const uint* second) {
  const float2 vector = field[ownIndex(item, size)];
  const uint signature = (item.z == 0 ? first : second)[signatureIndex(size, item.x, item.y)];
  votes[ownIndex(item, size)] =
      make_float4(vector.x, vector.y, trustIn(item, size, field), (float)brightnessIn(signature));
}

FERRY_FUNCTION float weightedMedian(const float* values, const float* weights, float total) {
  float median = 1e9f;
  FERRY_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    float below = 0.0f;
    FERRY_UNROLL
    for (int other = 0; other < 25; ++other) {
      below += values[other] <= values[tap] ? weights[other] : 0.0f;
    }
    median = 2.0f * below >= total ? fmin(median, values[tap]) : median;
  }
  return median;
}

/// Takes the median of trusted neighbours that look alike (Sun et al., 2010). An untrusted pixel asks further afield.
FERRY_KERNEL void vote(Item item, FERRY_GLOBAL float2* dst, FERRY_GLOBAL const float4* votes, int2 size) {
  const float4 own = votes[ownIndex(item, size)];
  const int spacing = own.z > 0.5f ? 2 : 5;
  float xs[25];
  float ys[25];
  float weights[25];
  float total = 0.0f;
  FERRY_UNROLL
  for (int tap = 0; tap < 25; ++tap) {
    const float4 other = votes[neighbourIndex(item, size, (tap % 5 - 2) * spacing, (tap / 5 - 2) * spacing)];
    const float likeness = fmax(1.0f - fabs(other.w - own.w) * 0.025f, 0.1f);
    xs[tap] = other.x;
    ys[tap] = other.y;
    weights[tap] = (other.z + 0.01f) * likeness * likeness;
    total += weights[tap];
  }
  const float2 median = make_float2(weightedMedian(xs, weights, total), weightedMedian(ys, weights, total));
  const float2 vector = make_float2(own.x, own.y);
  // A median flattens slopes, so it only replaces outliers.
  dst[ownIndex(item, size)] = cityDistance(median, vector) > 0.4f ? median : vector;
}

/// The cost that a session gives: up to 127 for a poor match, and 128 more for a vector that is not trusted.
FERRY_KERNEL void rate(Item item, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const float2* field, int2 size,
                       FERRY_GLOBAL const uint* first, FERRY_GLOBAL const uint* second) {
  const Patch patch = patchAt(item, size, first);
  const float poorness = mismatch(&patch, size, second, targetOf(item, field[ownIndex(item, size)]));
  dst[ownIndex(item, size)] = (uchar)(fmin(12.0f * poorness, 127.0f) + 128.0f * (1.0f - trustIn(item, size, field)));
}

FERRY_KERNELS_END
