#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/loads.kernel.h"
#include "picture/convert/readers.kernel.h"

// The readers that need a pixel's neighbours: bilinear chroma, and bilinear demosaicing. All their arithmetic is exact.
FERRY_KERNELS_BEGIN

/// A Span with the texel on either side.
typedef struct {
  Span span;
  uint before, after;
} Strip;

/// One channel of a Strip.
typedef struct {
  float at[MaxItemWidth + 2];
} Line;

/// For chroma that stands for two pixels or rows: the weight of the sample before for the first of them, and of the
/// sample after for the second.
typedef struct {
  float2 across, down;
} ChromaWeights;

FERRY_FUNCTION void loadStrip(Strip* strip, ConstPlane rows, SurfaceIn surface, PlaneShape shape, SpanPlace place,
                              int period) {
  place.maxQuads = 2;
  loadSpan(&strip->span, rows, surface, shape, place, period);
  strip->before = loadNeighbour(rows, surface, shape, place, folded(place.x - 1, shape.texels, period));
  strip->after = loadNeighbour(rows, surface, shape, place, folded(place.x + place.count, shape.texels, period));
}

FERRY_FUNCTION void readLine(Line* line, const Strip* strip, int count, int channel, int channels, int sampleBytes,
                             Decoding how) {
  // Packed422 comes as four channels, of which chroma is every other.
  const int shift = channels == 4 ? 8 - how.lumaShift : 0;
  line->at[0] = sampleIn(strip->before >> shift, channel, sampleBytes, how);
  line->at[count + 1] = sampleIn(strip->after >> shift, channel, sampleBytes, how);
  FERRY_VECTORISE
  for (int texel = 0; texel < count; ++texel) {
    line->at[texel + 1] = channels == 4 ? sampleIn(strip->span.quads[texel] >> shift, channel, 1, how)
                                        : sampleOf(&strip->span, texel, channel, channels, sampleBytes, how);
  }
}

FERRY_FUNCTION float towards(float from, float to, float weight) { return fma(to - from, weight, from); }

/// The strips are the chroma rows above the block, of the block, and below it.
FERRY_FUNCTION void readSmoothComponent(Block* block, int component, const Strip* strips, int channel, int channels,
                                        int sampleBytes, ChromaWeights weights, Decoding how) {
  Line lines[3];
  FERRY_VECTORISE
  for (int line = 0; line < 3; ++line) {
    readLine(lines + line, strips + line, how.width / 2, channel, channels, sampleBytes, how);
  }
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    const float* own = lines[1].at;
    const float* other = lines[2 * row].at;
    const float down = row == 0 ? weights.down.x : weights.down.y;
    FERRY_VECTORISE
    for (int texel = 0; texel < how.width / 2; ++texel) {
      const float here = towards(own[texel + 1], other[texel + 1], down);
      block->at[row][component][2 * texel] = towards(here, towards(own[texel], other[texel], down), weights.across.x);
      block->at[row][component][2 * texel + 1] =
          towards(here, towards(own[texel + 2], other[texel + 2], down), weights.across.y);
    }
  }
}

/// `second` is used only by the kinds that have a plane for each component.
FERRY_FUNCTION void readSmoothChroma(Block* block, int kind, const Strip* first, const Strip* second,
                                     ChromaWeights weights, Decoding how) {
  FERRY_UNROLL
  for (int index = 0; index < 2; ++index) {
    if (kind == HalvedBytePairs) {
      readSmoothComponent(block, index + 1, first, index, 2, 1, weights, how);
    } else if (kind == HalvedBytes) {
      readSmoothComponent(block, index + 1, index == 0 ? first : second, 0, 1, 1, weights, how);
    } else if (kind == HalvedWordPairs) {
      readSmoothComponent(block, index + 1, first, index, 2, 2, weights, how);
    } else if (kind == HalvedWords) {
      readSmoothComponent(block, index + 1, index == 0 ? first : second, 0, 1, 2, weights, how);
    } else {
      readSmoothComponent(block, index + 1, first, 2 * index, 4, 1, weights, how);
    }
  }
}

/// Component 0 is the colour of the even rows, and 2 that of the odd ones.
FERRY_FUNCTION void demosaicPixel(Block* block, const Line* lines, int row, int x, bool green) {
  const float* above = lines[row].at + x;
  const float* level = lines[row + 1].at + x;
  const float* below = lines[row + 2].at + x;
  const float across = level[0] + level[2];
  const float down = above[1] + below[1];
  const float corners = (above[0] + below[0]) + (above[2] + below[2]);
  block->at[row][2 * row][x] = green ? across * 0.5f : level[1];
  block->at[row][1][x] = green ? level[1] : (across + down) * 0.25f;
  block->at[row][2 - 2 * row][x] = green ? down * 0.5f : corners * 0.25f;
}

/// The strips are the block's rows with one above and one below.
FERRY_FUNCTION void readBayer(Block* block, int kind, const Strip* strips, Decoding how) {
  Line lines[4];
  FERRY_VECTORISE
  for (int line = 0; line < 4; ++line) {
    readLine(lines + line, strips + line, how.width, 0, 1, 1, how);
  }
  FERRY_UNROLL
  for (int row = 0; row < 2; ++row) {
    const bool greenFirst = (kind == BayerGreenFirst) == (row == 0);
    FERRY_VECTORISE
    for (int x = 0; x < how.width; x += 2) {
      demosaicPixel(block, lines, row, x, greenFirst);
      demosaicPixel(block, lines, row, x + 1, !greenFirst);
    }
  }
}

/// Pixels past an odd edge must repeat it, as they do for every other reader, before chroma is averaged over them.
FERRY_FUNCTION void repeatEdges(Block* block, PlaneShape shape, BlockPlace place) {
  if (place.x + place.width <= shape.texels && place.y + 2 <= shape.rows) {
    return;
  }
  FERRY_UNROLL
  for (int component = 0; component < 3; ++component) {
    float* upper = block->at[0][component];
    float* lower = block->at[1][component];
    FERRY_VECTORISE
    for (int x = 0; x < place.width; x += 2) {
      const bool lastColumn = place.x + x + 1 == shape.texels;
      const bool lastRow = place.y + 1 == shape.rows;
      upper[x + 1] = lastColumn ? upper[x] : upper[x + 1];
      lower[x] = lastRow ? upper[x] : lower[x];
      lower[x + 1] = lastRow ? upper[x + 1] : lower[x + 1];
      lower[x + 1] = lastColumn ? lower[x] : lower[x + 1];
    }
  }
}

FERRY_KERNELS_END
