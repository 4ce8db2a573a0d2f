#pragma once

#include "picture/convert/recolour.kernel.h"
#include "picture/light/light.kernel.h"

// `recolour` where the light changes. The source's ColourMap then gives red, green and blue signals.
FERRY_KERNELS_BEGIN

/// A block's two rows, and then its sited chroma samples: half a row for each.
typedef struct {
  float at[3][3 * MaxBlockWidth];
  float alpha[2 * MaxBlockWidth];
} BlockSignals;

FERRY_FUNCTION void setSignals(BlockSignals* signals, int at, const FrameShape* src, bool anyFloats, float first,
                               float second, float third) {
  FERRY_FOR_EACH_CHANNEL {
    const float4 weights = src->colours.weights[channel];
    signals->at[channel][at] =
        anyFloats ? mapFloats(weights, first, second, third) : saturate(mapColour(weights, first, second, third));
  }
}

/// `anyFloats` is a constant. A sited sample is the light of the merged values, as it is when a frame is resized.
FERRY_FUNCTION void gatherSignals(BlockSignals* signals, Window* window, const FrameShape* dst, const FrameShape* src,
                                  bool anyFloats, bool sited, DecimationWeights weights, Block block) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      setSignals(signals, row * block.width + x, src, anyFloats, rowOf(window, 0, row)[x], rowOf(window, 1, row)[x],
                 rowOf(window, 2, row)[x]);
    }
  }
  if (!sited) {
    return;
  }
  if (dst->components[1].shiftY != 0) {
    mergeRows(window, 0, true, weights.down, block);
  }
  const int samples = block.width / 2;
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < samples; ++x) {
      setSignals(signals, (4 + row) * samples + x, src, anyFloats,
                 mergePixels(rowOf(window, 0, row) + 2 * x, true, weights.across),
                 mergePixels(rowOf(window, 1, row) + 2 * x, true, weights.across),
                 mergePixels(rowOf(window, 2, row) + 2 * x, true, weights.across));
    }
  }
}

FERRY_FUNCTION void gatherAlpha(BlockSignals* signals, Window* window, const FrameShape* src, Block block) {
  const bool opaque = src->componentCount < 4 || !readsAlpha(src);
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      signals->alpha[row * block.width + x] =
          opaque ? 1.0f : mapAlpha(src->colours.weights[3], rowOf(window, 3, row)[x]);
    }
  }
}

FERRY_FUNCTION void putSignalsBack(Window* window, const BlockSignals* signals, Block block) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < block.width; ++x) {
      FERRY_FOR_EACH_CHANNEL { rowOf(window, channel, row)[x] = signals->at[channel][row * block.width + x]; }
      rowOf(window, 3, row)[x] = signals->alpha[row * block.width + x];
    }
  }
}

FERRY_FUNCTION void recolourSitedSignals(Shares* shares, const BlockSignals* signals, const ColourMap* colours,
                                         Block block) {
  const int samples = block.width / 2;
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    const int row = index % 2;
    const int component = 1 + index / 2;
    FERRY_DETAIL_INDEPENDENT
    for (int x = 0; x < samples; ++x) {
      const int at = (4 + row) * samples + x;
      shares->at[component][row][x] =
          saturate(mapColour(colours->weights[component], signals->at[0][at], signals->at[1][at], signals->at[2][at]));
    }
  }
}

/// With `sited`, nothing is weighed by alpha.
FERRY_FUNCTION void relightBlock(Shares* shares, Window* window, const FrameShape* dst, const FrameShape* src,
                                 const Light* light, bool sited, DecimationWeights weights, Block block) {
  BlockSignals signals;
  gatherAlpha(&signals, window, src, block);
  if (src->keepsFloats != 0 && holdsFloats(src->cellType)) {
    gatherSignals(&signals, window, dst, src, true, sited, weights, block);
  } else {
    gatherSignals(&signals, window, dst, src, false, sited, weights, block);
  }
  const Signals all = {signals.at[0], signals.at[1], signals.at[2], (sited ? 3 : 2) * block.width};
  const bool hasAlpha = !sited && src->componentCount == 4 && dst->componentCount == 4;
  relight(all, light, true, signals.alpha, hasAlpha && light->fromWeighed != 0, hasAlpha && light->toWeighed != 0);
  putSignalsBack(window, &signals, block);

  FrameShape lit = *src;
  lit.colours = light->after;
  lit.componentCount = 4;
  lit.keepsFloats = (int)(light->toUnbounded != 0 && holdsFloats(dst->cellType));
  if (sited) {
    recolourFirst(shares, window, &lit, block);
    recolourSitedSignals(shares, &signals, &light->after, block);
    recolourAlpha(shares, window, &lit, block);
  } else {
    recolour(shares, window, dst, &lit, false, weights, block);
  }
}

FERRY_KERNELS_END
