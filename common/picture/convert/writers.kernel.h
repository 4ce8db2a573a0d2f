#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/block.kernel.h"
#include "picture/convert/levels.kernel.h"

// One writer for each kind of plane. They apply the conversion's weights to a Block, and give Spans.
FERRY_KERNELS_BEGIN

typedef struct {
  /// For each of the destination's colour components; see `shareOf`.
  float4 weights[3];
  float topLevel;
  /// From the source's alpha to the destination's level.
  float alphaGain;
} Recolouring;

/// What a writer needs besides the kind and the item's width. That constant goes apart, because a compiler loses sight
/// of it inside a struct with an array.
typedef struct {
  Recolouring colours;
  int sampleShift, lumaShift;
  bool sourceHasAlpha;
  /// Whether the source is 8-bit red, green and blue with green in the middle, which needs no matrix to stay so.
  bool sourceIsRgb;
} Encoding;

/// The mean of `step` pixels, in rows `row` and `otherRow`.
FERRY_FUNCTION float meanOf(const Block* block, int row, int otherRow, int component, int texel, int step) {
  const float* upper = block->at[row][component] + texel * step;
  const float* lower = block->at[otherRow][component] + texel * step;
  return step == 1 ? upper[0] : ((upper[0] + upper[1]) + (lower[0] + lower[1])) * 0.25f;
}

FERRY_FUNCTION float shareAt(const Block* block, int row, int otherRow, float4 weights, int texel, int step) {
  return shareOf(weights, meanOf(block, row, otherRow, 0, texel, step), meanOf(block, row, otherRow, 1, texel, step),
                 meanOf(block, row, otherRow, 2, texel, step));
}

/// A level that is one of the source's components, which are multiples of a quarter, with halves rounded up.
FERRY_FUNCTION uint reorderedAt(const Block* block, int row, int x, int channel, float4 weights) {
  const float overOne = 1.0f + 0x1p-12f;
  if (channel == 1) {
    return levelOf(block->at[row][1][x], overOne);
  }
  const float first = weights.x > 0.0f ? overOne : 0.0f;
  return as_uint(fma(block->at[row][0][x], first, as_float(levelOf(block->at[row][2][x], overOne - first))));
}

/// Puts the low byte or word of `bits` after the `index` samples that `packed` has.
FERRY_FUNCTION uint appended(uint packed, uint bits, int index, int sampleBytes, int width) {
  if (isWide(width)) {
    return packed | (bits & (sampleBytes == 1 ? 0xFFU : 0xFFFFU)) << (8 * sampleBytes * index);
  }
  if (index == 0) {
    return bits;
  }
  return pickBytes(packed, bits, sampleBytes == 2 ? 0x5410U : (0x3210U & ~(0xFU << (4 * index))) | 4U << (4 * index));
}

FERRY_FUNCTION void setTexel(Span* span, int texel, const uint* samples, int channels, int sampleBytes, int width) {
  const int texelBytes = channels * sampleBytes;
  uint packed = 0U;
  FERRY_UNROLL
  for (int channel = 0; channel < channels; ++channel) {
    const int sample = texel * channels + channel;
    if (sampleBytes == 4) {
      span->quads[sample] = samples[channel];
    } else if (!isWide(width)) {
      uint* quad = span->quads + sample * sampleBytes / 4;
      *quad = appended(*quad, samples[channel], sample % (4 / sampleBytes), sampleBytes, width);
    } else if (channels > 1 && (texelBytes == 2 || texelBytes == 4)) {
      // A CPU vectorises shifts of whole texels better than strided stores.
      packed = appended(packed, samples[channel], channel, sampleBytes, width);
    } else if (sampleBytes == 2) {
      span->words[sample] = (ushort)samples[channel];
    } else {
      span->bytes[sample] = (uchar)samples[channel];
    }
  }
  if (isWide(width) && channels > 1 && texelBytes == 2) {
    span->words[texel] = (ushort)packed;
  } else if (isWide(width) && channels > 1 && texelBytes == 4) {
    span->quads[texel] = packed;
  }
}

/// How a plane's texels come from a Block. All are constants but `halfHeight`.
typedef struct {
  int first, channels, sampleBytes, step;
  bool halfHeight, reorders;
} TexelRecipe;

FERRY_FUNCTION TexelRecipe recipe(int first, int channels, int sampleBytes, int step, bool halfHeight, bool reorders) {
  const TexelRecipe result = {first, channels, sampleBytes, step, halfHeight, reorders};
  return result;
}

FERRY_FUNCTION void writeRow(Span* span, const Block* block, int row, int otherRow, TexelRecipe texels, Encoding how,
                             int width) {
  const float* alpha = block->at[row][3];
  FERRY_VECTORISE
  for (int texel = 0; texel < width / texels.step; ++texel) {
    uint samples[4];
    FERRY_UNROLL
    for (int channel = 0; channel < min(texels.channels, 3); ++channel) {
      const float4 weights = how.colours.weights[texels.first + channel];
      const float share = shareAt(block, row, otherRow, weights, texel, texels.step);
      samples[channel] = texels.sampleBytes == 4 ? as_uint(share) : levelOf(share, how.colours.topLevel);
      samples[channel] <<= texels.sampleBytes == 2 && texels.channels < 4 ? how.sampleShift : 0;
      samples[channel] = texels.reorders ? reorderedAt(block, row, texel, channel, weights) : samples[channel];
    }
    if (texels.channels == 4) {
      const uint level = levelOf(alpha[texel], how.colours.alphaGain);
      samples[3] = how.sourceHasAlpha ? level : 0xFFFFU;
    }
    setTexel(span, texel, samples, texels.channels, texels.sampleBytes, width);
  }
}

/// With half the height, only the first span is written.
FERRY_FUNCTION void writeTexels(Span* rows, const Block* block, TexelRecipe texels, Encoding how, int width) {
  if (texels.halfHeight) {
    writeRow(rows, block, 0, 1, texels, how, width);
    return;
  }
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    writeRow(rows + row, block, row, row, texels, how, width);
  }
}

FERRY_FUNCTION void writePacked422(Span* rows, const Block* block, Encoding how, int width) {
  const Recolouring colours = how.colours;
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_VECTORISE
    for (int texel = 0; texel < width / 2; ++texel) {
      const uint left = levelOf(shareAt(block, row, row, colours.weights[0], 2 * texel, 1), colours.topLevel);
      const uint right = levelOf(shareAt(block, row, row, colours.weights[0], 2 * texel + 1, 1), colours.topLevel);
      const uint blue = levelOf(shareAt(block, row, row, colours.weights[1], texel, 2), colours.topLevel);
      const uint red = levelOf(shareAt(block, row, row, colours.weights[2], texel, 2), colours.topLevel);
      rows[row].quads[texel] = ((left & 0xFFU) | right << 16) << how.lumaShift | ((blue & 0xFFU) | red << 16)
                                                                                     << (8 - how.lumaShift);
    }
  }
}

FERRY_FUNCTION void writeRgb(Span* rows, const Block* block, int channels, Encoding how, int width) {
  if (how.sourceIsRgb) {
    writeTexels(rows, block, recipe(0, channels, 1, 1, false, true), how, width);
  } else {
    writeTexels(rows, block, recipe(0, channels, 1, 1, false, false), how, width);
  }
}

FERRY_FUNCTION void writeFirstPlane(Span* rows, const Block* block, int kind, Encoding how, int width) {
  if (kind == Bytes) {
    writeTexels(rows, block, recipe(0, 1, 1, 1, false, false), how, width);
  } else if (kind == ByteQuads) {
    writeRgb(rows, block, 4, how, width);
  } else if (kind == ByteTriples) {
    writeRgb(rows, block, 3, how, width);
  } else if (kind == Words) {
    writeTexels(rows, block, recipe(0, 1, 2, 1, false, false), how, width);
  } else if (kind == Packed422) {
    writePacked422(rows, block, how, width);
  } else if (kind == WordQuads) {
    writeTexels(rows, block, recipe(0, 4, 2, 1, false, false), how, width);
  } else {
    writeTexels(rows, block, recipe(0, 1, 4, 1, false, false), how, width);
  }
}

FERRY_FUNCTION void writePlanar(Spans* spans, const Block* block, int sampleBytes, int step, bool halfHeight,
                                Encoding how, int width) {
  FERRY_VECTORISE
  for (int plane = 1; plane < 3; ++plane) {
    writeTexels(spans->at[plane], block, recipe(plane, 1, sampleBytes, step, halfHeight, false), how, width);
  }
}

FERRY_FUNCTION void writeChromaPlanes(Spans* spans, const Block* block, int layout, Encoding how, int width) {
  const int kind = chromaKind(layout);
  if (kind == HalvedBytePairs) {
    writeTexels(spans->at[1], block, recipe(1, 2, 1, 2, hasHalfHeight(layout), false), how, width);
  } else if (kind == HalvedBytes) {
    writePlanar(spans, block, 1, 2, hasHalfHeight(layout), how, width);
  } else if (kind == HalvedWordPairs) {
    writeTexels(spans->at[1], block, recipe(1, 2, 2, 2, hasHalfHeight(layout), false), how, width);
  } else if (kind == HalvedWords) {
    writePlanar(spans, block, 2, 2, hasHalfHeight(layout), how, width);
  } else if (kind == Bytes) {
    writePlanar(spans, block, 1, 1, false, how, width);
  } else if (kind == Words) {
    writePlanar(spans, block, 2, 1, false, how, width);
  }
}

FERRY_KERNELS_END
