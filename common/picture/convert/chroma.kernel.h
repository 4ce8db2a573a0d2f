#pragma once

#include "picture/samples/block.kernel.h"

// The filters of chroma. The host works their weights out from the sitings; see chroma_weights.hpp.
FERRY_KERNELS_BEGIN

/// For two pixels that share a sample: the weight of the sample before in the first of them, and of the sample after in
/// the second.
typedef struct {
  float2 across, down;
} InterpolationWeights;

/// For a sample that two pixels share: the weights of the pixel before them, of those two, and of the pixel after.
typedef struct {
  float4 across, down;
} DecimationWeights;

FERRY_FUNCTION float towards(float from, float to, float weight) { return fma(to - from, weight, from); }

/// Replaces the chroma that covers each pixel by what lies at it. The block has a reach of 1.
FERRY_FUNCTION void interpolateChroma(Window* window, InterpolationWeights weights, Block block) {
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    const int row = index % 2;
    float* own = rowOf(window, 1 + index / 2, row);
    const float* other = rowOf(window, 1 + index / 2, row == 0 ? -1 : 2);
    // One for each sample, from the one before the block on.
    float inRow[MaxBlockWidth / 2 + 2];
    FERRY_DETAIL_INDEPENDENT
    for (int sample = 0; sample < block.width / 2 + 2; ++sample) {
      const int x = block.wide || sample > 0 ? 2 * sample - 2 : -1;
      inRow[sample] = towards(own[x], other[x], row == 0 ? weights.down.x : weights.down.y);
    }
    FERRY_DETAIL_INDEPENDENT
    for (int sample = 0; sample < block.width / 2; ++sample) {
      own[2 * sample] = towards(inRow[sample + 1], inRow[sample], weights.across.x);
      own[2 * sample + 1] = towards(inRow[sample + 1], inRow[sample + 2], weights.across.y);
    }
    own[-1] = inRow[0];
    own[block.width] = inRow[block.width / 2 + 1];
  }
}

FERRY_FUNCTION float weighFour(float4 weights, float first, float second, float third, float fourth) {
  return fma(first, weights.x, fma(second, weights.y, fma(third, weights.z, fourth * weights.w)));
}

/// Leaves in row 0 of the colour components from `first` on what the block's two rows share: `sited` by the weights,
/// and else their sum.
FERRY_FUNCTION void mergeRows(Window* window, int first, bool sited, float4 weights, Block block) {
  FERRY_VECTORISE
  for (int component = first; component < 3; ++component) {
    float* upper = rowOf(window, component, 0);
    const float* lower = rowOf(window, component, 1);
    if (sited) {
      FERRY_DETAIL_INDEPENDENT
      for (int x = -1; x < block.width + 1; ++x) {
        upper[x] =
            weighFour(weights, rowOf(window, component, -1)[x], upper[x], lower[x], rowOf(window, component, 2)[x]);
      }
    } else {
      FERRY_DETAIL_INDEPENDENT
      for (int x = 0; x < block.width; ++x) {
        upper[x] += lower[x];
      }
    }
  }
}

/// What the two pixels from `pair` on share: `sited` by the weights, and else their sum.
FERRY_FUNCTION float mergePixels(const float* pair, bool sited, float4 weights) {
  return sited ? weighFour(weights, pair[-1], pair[0], pair[1], pair[2]) : pair[0] + pair[1];
}

FERRY_KERNELS_END
