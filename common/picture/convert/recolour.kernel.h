#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

#include "picture/convert/chroma.kernel.h"

// From the source's values to the destination's shares, through the source's ColourMap.
FERRY_KERNELS_BEGIN

enum { AlphaKept, AlphaMultiplied, AlphaDivided };

typedef struct {
  /// The value of each colour component for black, which is what alpha scales towards.
  float black[3];
  int change;
} AlphaChange;

FERRY_FUNCTION void changeAlpha(Window* window, const FrameShape* src, const AlphaChange* alpha, int reach,
                                Block block) {
  FERRY_VECTORISE
  for (int row = -reach; row < 2 + reach; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = -reach; x < block.width + reach; ++x) {
      const float share = mapAlpha(src->colours.weights[3], rowOf(window, 3, row)[x]);
      const float inverse = share > 0x1p-100f ? 1.0f / share : 0.0f;
      const float factor = alpha->change == AlphaMultiplied ? share : inverse;
      FERRY_UNROLL
      for (int component = 0; component < 3; ++component) {
        float* value = rowOf(window, component, row) + x;
        *value = fma(*value - alpha->black[component], factor, alpha->black[component]);
      }
    }
  }
}

/// For the first `count` components, which have a sample for each pixel.
FERRY_FUNCTION void recolourPixels(Shares* shares, Window* window, const FrameShape* src, int count, bool keepsFloats,
                                   Block block) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      const float first = rowOf(window, 0, row)[x];
      const float second = rowOf(window, 1, row)[x];
      const float third = rowOf(window, 2, row)[x];
      FERRY_UNROLL
      for (int component = 0; component < count; ++component) {
        const float4 weights = src->colours.weights[component];
        shares->at[component][row][x] =
            keepsFloats ? mapFloats(weights, first, second, third) : saturate(mapColour(weights, first, second, third));
      }
    }
  }
}

FERRY_FUNCTION bool hasOneWeight(float4 weights) {
  return (int)(weights.x != 0.0f) + (int)(weights.y != 0.0f) + (int)(weights.z != 0.0f) <= 1;
}

/// As it is between frames of one matrix, or of RGB.
FERRY_FUNCTION bool isRescaling(const ColourMap* colours) {
  return hasOneWeight(colours->weights[0]) && hasOneWeight(colours->weights[1]) && hasOneWeight(colours->weights[2]);
}

/// `recolourPixels` for a component that `hasOneWeight`.
FERRY_FUNCTION void rescaleComponent(Shares* shares, Window* window, int component, float4 weights, Block block) {
  const int from = (int)(weights.y != 0.0f) + 2 * (int)(weights.z != 0.0f);
  const float weight = weights.x + weights.y + weights.z;
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      shares->at[component][row][x] = saturate(fma(rowOf(window, from, row)[x], weight, weights.w));
    }
  }
}

FERRY_FUNCTION void recolourFirst(Shares* shares, Window* window, const FrameShape* src, Block block) {
  const float4 weights = src->colours.weights[0];
  if (block.wide && hasOneWeight(weights)) {
    rescaleComponent(shares, window, 0, weights, block);
  } else {
    recolourPixels(shares, window, src, 1, false, block);
  }
}

/// The map is affine, so merging the source's values first gives the same as merging chroma, in fewer steps. Where
/// they are summed, the host has put the division into the map. With `ofChroma`, the first component has no weight.
FERRY_FUNCTION void recolourChromaRow(Shares* shares, Window* window, const FrameShape* src, int row, bool sited,
                                      bool ofChroma, float4 across, Block block) {
  FERRY_DETAIL_INDEPENDENT
  for (int x = 0; x < block.width / 2; ++x) {
    const float first = ofChroma ? 0.0f : mergePixels(rowOf(window, 0, row) + 2 * x, sited, across);
    const float second = mergePixels(rowOf(window, 1, row) + 2 * x, sited, across);
    const float third = mergePixels(rowOf(window, 2, row) + 2 * x, sited, across);
    shares->at[1][row][x] = saturate(mapColour(src->colours.weights[1], first, second, third));
    shares->at[2][row][x] = saturate(mapColour(src->colours.weights[2], first, second, third));
  }
}

FERRY_FUNCTION void recolourAlpha(Shares* shares, Window* window, const FrameShape* src, Block block) {
  const bool opaque = src->componentCount < 4 || !readsAlpha(src);
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      const float alpha = opaque ? 1.0f : rowOf(window, 3, row)[x];
      shares->at[3][row][x] = src->keepsFloats ? alpha : mapAlpha(src->colours.weights[3], alpha);
    }
  }
}

FERRY_FUNCTION void recolourChroma(Shares* shares, Window* window, const FrameShape* src, bool halfHeight, bool sited,
                                   bool ofChroma, DecimationWeights weights, Block block) {
  if (halfHeight) {
    mergeRows(window, ofChroma ? 1 : 0, sited, weights.down, block);
    recolourChromaRow(shares, window, src, 0, sited, ofChroma, weights.across, block);
  } else {
    recolourChromaRow(shares, window, src, 0, sited, ofChroma, weights.across, block);
    recolourChromaRow(shares, window, src, 1, sited, ofChroma, weights.across, block);
  }
}

/// It uses the window up. With `sited`, the destination's chroma is subsampled, and the window has a reach of 1.
FERRY_FUNCTION void recolour(Shares* shares, Window* window, const FrameShape* dst, const FrameShape* src, bool sited,
                             DecimationWeights weights, Block block) {
  const ComponentShape chroma = dst->components[1];
  if (sited || chroma.shiftX) {
    recolourFirst(shares, window, src, block);
    // With a constant for each, no branch is left inside a row.
    if (sited) {
      recolourChroma(shares, window, src, chroma.shiftY != 0, true, false, weights, block);
    } else if (block.wide && src->colours.weights[1].x == 0.0f && src->colours.weights[2].x == 0.0f) {
      recolourChroma(shares, window, src, chroma.shiftY != 0, false, true, weights, block);
    } else {
      recolourChroma(shares, window, src, chroma.shiftY != 0, false, false, weights, block);
    }
  } else if (src->keepsFloats) {
    recolourPixels(shares, window, src, 3, true, block);
  } else if (dst->componentCount == 1) {
    recolourFirst(shares, window, src, block);
  } else if (block.wide && isRescaling(&src->colours)) {
    for (int component = 0; component < 3; ++component) {
      rescaleComponent(shares, window, component, src->colours.weights[component], block);
    }
  } else {
    recolourPixels(shares, window, src, 3, false, block);
  }
  if (dst->componentCount == 4) {
    recolourAlpha(shares, window, src, block);
  }
}

FERRY_KERNELS_END
