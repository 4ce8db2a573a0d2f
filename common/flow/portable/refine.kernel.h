#pragma once

#include <ferry/kernel.hpp>

#include "flow/portable/search.kernel.h"

// Brings the vectors to a fraction of a pixel, by minimising a robust sum of how much the looks differ and how much the
// field bends (Brox et al., 2004), with each look's term normalised by its own slope (Zimmer et al., 2011).
//
// Near the present field that is a linear system. For each pixel, with n over its four neighbours,
//   (xx + sum of links) u + xy v = pull.x + sum of link(n) u(n),  and likewise for v.

FERRY_KERNELS_BEGIN

/// Catmull and Rom's cubic through four samples, at `t` between the middle two; and its slope.
FERRY_FUNCTION float4 cubicWeights(float t) {
  return make_float4(((-0.5f * t + 1.0f) * t - 0.5f) * t, (1.5f * t - 2.5f) * t * t + 1.0f,
                     ((-1.5f * t + 2.0f) * t + 0.5f) * t, (0.5f * t - 0.5f) * t * t);
}

FERRY_FUNCTION float4 cubicSlopes(float t) {
  return make_float4((-1.5f * t + 2.0f) * t - 0.5f, (4.5f * t - 5.0f) * t, (-4.5f * t + 4.0f) * t + 0.5f,
                     (1.5f * t - 1.0f) * t);
}

FERRY_FUNCTION float4 weighted(const float4* samples, float4 weights) {
  return samples[0] * weights.x + samples[1] * weights.y + samples[2] * weights.z + samples[3] * weights.w;
}

typedef struct {
  float4 value, dx, dy;
} Look;

FERRY_FUNCTION Look lookAt(FERRY_GLOBAL const float4* looks, int2 size, float2 place) {
  const float2 corner = make_float2(floor(place.x), floor(place.y));
  const float2 within = place - corner;
  float4 values[4];
  float4 slopes[4];
  FERRY_UNROLL
  for (int y = 0; y < 4; ++y) {
    float4 row[4];
    FERRY_UNROLL
    for (int x = 0; x < 4; ++x) {
      row[x] = looks[clampedIndex(size, (int)corner.x + x - 1, (int)corner.y + y - 1)];
    }
    values[y] = weighted(row, cubicWeights(within.x));
    slopes[y] = weighted(row, cubicSlopes(within.x));
  }
  const Look look = {weighted(values, cubicWeights(within.y)), weighted(slopes, cubicWeights(within.y)),
                     weighted(values, cubicSlopes(within.y))};
  return look;
}

/// The field bends more freely where it already does, and across an edge of the picture.
FERRY_FUNCTION float linkBetween(float2 a, float2 b, float brightnessStep) {
  const float2 bend = a - b;
  return fmax(1.0f - 0.004f * fabs(brightnessStep), 0.2f) / sqrt(dot(bend, bend) + 0.003f);
}

/// The weight that makes a square count as its root, so that outliers do not prevail.
FERRY_FUNCTION float robustWeight(float square) { return 1.0f / sqrt(square + 0.03f); }

/// The looks of the outermost pixels depend on what is not in the picture.
FERRY_FUNCTION bool hasTrueLook(int2 size, int2 pixel) { return isInside(size - 2, pixel - 1); }

/// `terms` gets xx, yy and the pull; `links` gets the links to the right and down, and xy.
FERRY_KERNEL void linearise(Item item, FERRY_GLOBAL float4* terms, FERRY_GLOBAL float4* links,
                            FERRY_GLOBAL const float2* field, int2 size, FERRY_GLOBAL const float4* first,
                            FERRY_GLOBAL const float4* second, float stiffness) {
  FERRY_GLOBAL const float4* from = item.z == 0 ? first : second;
  const int index = ownIndex(item, size);
  const float2 vector = field[index];
  const float4 own = from[item.y * size.x + item.x];
  const float4 right = from[clampedIndex(size, item.x + 1, item.y)];
  const float4 down = from[clampedIndex(size, item.x, item.y + 1)];
  const Look there = lookAt(item.z == 0 ? second : first, size, make_float2((float)item.x, (float)item.y) + vector);

  const float4 dx = 0.5f * there.dx + 0.25f * (right - from[clampedIndex(size, item.x - 1, item.y)]);
  const float4 dy = 0.5f * there.dy + 0.25f * (down - from[clampedIndex(size, item.x, item.y - 1)]);
  const float4 change = there.value - own;
  const float4 norm = 1.0f / (dx * dx + dy * dy + 0.09f);
  const float4 miss = change * change * norm;
  const float ofGradient = robustWeight(miss.y + miss.z);
  const bool seen = hasTrueLook(size, make_int2(item.x, item.y)) && hasTrueLook(size, targetOf(item, vector));
  const float4 weight =
      norm * make_float4(0.5f * robustWeight(miss.x), ofGradient, ofGradient, 0.0f) * (seen ? 1.0f / stiffness : 0.0f);

  const float4 aim = (dx * vector.x + dy * vector.y - change) * weight;
  terms[index] = make_float4(dot(dx * weight, dx), dot(dy * weight, dy), dot(dx, aim), dot(dy, aim));
  links[index] = make_float4(
      item.x + 1 < size.x ? linkBetween(vector, field[neighbourIndex(item, size, 1, 0)], right.w - own.w) : 0.0f,
      item.y + 1 < size.y ? linkBetween(vector, field[neighbourIndex(item, size, 0, 1)], down.w - own.w) : 0.0f,
      dot(dx * weight, dy), 0.0f);
}

/// One step of successive over-relaxation, in place, for the pixels of one colour on a chessboard. An item is the
/// x-th of them in its row.
FERRY_KERNEL void relax(Item item, FERRY_GLOBAL float2* field, Arena arena, int colour,
                        FERRY_GLOBAL const float4* terms, FERRY_GLOBAL const float4* links) {
  const int2 size = arena.size;
  const Item pixel = {2 * item.x + ((item.y + colour) & 1), item.y, item.z};
  if (pixel.x >= size.x) {
    return;
  }
  const int index = ownIndex(pixel, size);
  const int left = neighbourIndex(pixel, size, -1, 0);
  const int up = neighbourIndex(pixel, size, 0, -1);
  const float4 link = links[index];
  const float toLeft = pixel.x > 0 ? links[left].x : 0.0f;
  const float toUp = pixel.y > 0 ? links[up].y : 0.0f;
  const float4 term = terms[index];
  const float2 own = field[index];
  // As steps from the present vector, which loses no precision to a large motion.
  const float2 pull = make_float2(term.z - term.x * own.x - link.z * own.y, term.w - term.y * own.y - link.z * own.x) +
                      (field[left] - own) * toLeft + (field[up] - own) * toUp +
                      (field[neighbourIndex(pixel, size, 1, 0)] - own) * link.x +
                      (field[neighbourIndex(pixel, size, 0, 1)] - own) * link.y;
  const float overshoot = 1.7f;
  const float linked = toLeft + toUp + link.x + link.y;
  const float dx = overshoot * pull.x / (term.x + linked);
  const float dy = overshoot * (pull.y - link.z * dx) / (term.y + linked);
  field[index] = allowed(pixel, arena, own + make_float2(dx, dy));
}

FERRY_KERNELS_END
