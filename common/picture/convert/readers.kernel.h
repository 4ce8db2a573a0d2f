#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/block.kernel.h"

// One reader for each kind of plane. They turn Spans into a Block, and know nothing of memory or colour.
FERRY_KERNELS_BEGIN

/// What a reader needs besides the kind. `width` is the item's, and a constant.
typedef struct {
  int width;
  uint sampleMask;
  int lumaShift;
} Decoding;

/// Byte or word `index` of the bits.
FERRY_FUNCTION float sampleIn(uint bits, int index, int sampleBytes, Decoding how) {
  if (isWide(how.width)) {
    return (float)(int)(bits >> (8 * sampleBytes * index) & (sampleBytes == 1 ? 0xFFU : how.sampleMask));
  }
  // A GPU converts slowly, so the sample is put into the low bits of 2^23.
  const uint biased = sampleBytes == 1 ? pickBytes(bits, 0x4B000000U, 0x7440U + (uint)index)
                                       : (bits >> (16 * index) & how.sampleMask) | 0x4B000000U;
  return as_float(biased) - 8388608.0f;
}

FERRY_FUNCTION float sampleOf(const Span* span, int texel, int channel, int channels, int sampleBytes, Decoding how) {
  const int texelBytes = channels * sampleBytes;
  const int sample = texel * channels + channel;
  if (sampleBytes == 4) {
    return clamp(as_float(span->quads[texel]), 0.0f, 1.0f);
  }
  if (!isWide(how.width)) {
    return sampleIn(span->quads[sample * sampleBytes / 4], sample % (4 / sampleBytes), sampleBytes, how);
  }
  // A CPU vectorises shifts of whole texels better than strided loads.
  if (texelBytes == 2 || texelBytes == 4) {
    return sampleIn(texelBytes == 2 ? span->words[texel] : span->quads[texel], channel, sampleBytes, how);
  }
  return sampleIn(sampleBytes == 1 ? span->bytes[sample] : span->words[sample], 0, sampleBytes, how);
}

/// Fills `channels` components from `first` on, in both rows, repeating each texel for `step` pixels.
FERRY_FUNCTION void readTexels(Block* block, const Span* rows, int first, int channels, int sampleBytes, int step,
                               Decoding how) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_VECTORISE
    for (int texel = 0; texel < how.width / step; ++texel) {
      FERRY_UNROLL
      for (int channel = 0; channel < channels; ++channel) {
        const float value = sampleOf(rows + row, texel, channel, channels, sampleBytes, how);
        block->at[row][first + channel][texel * step] = value;
        block->at[row][first + channel][texel * step + step - 1] = value;
      }
    }
  }
}

FERRY_FUNCTION void readPacked422(Block* block, const Span* rows, Decoding how) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_VECTORISE
    for (int texel = 0; texel < how.width / 2; ++texel) {
      const uint luma = rows[row].quads[texel] >> how.lumaShift;
      const uint chroma = rows[row].quads[texel] >> (8 - how.lumaShift);
      FERRY_UNROLL
      for (int pixel = 0; pixel < 2; ++pixel) {
        block->at[row][0][2 * texel + pixel] = sampleIn(luma, 2 * pixel, 1, how);
        block->at[row][1][2 * texel + pixel] = sampleIn(chroma, 0, 1, how);
        block->at[row][2][2 * texel + pixel] = sampleIn(chroma, 2, 1, how);
      }
    }
  }
}

FERRY_FUNCTION void clearComponent(Block* block, int component, int width) {
  FERRY_VECTORISE
  for (int x = 0; x < width; ++x) {
    block->at[0][component][x] = 0.0f;
    block->at[1][component][x] = 0.0f;
  }
}

FERRY_FUNCTION void readFirstPlane(Block* block, const Span* rows, int kind, Decoding how) {
  if (kind == Bytes) {
    readTexels(block, rows, 0, 1, 1, 1, how);
  } else if (kind == Words) {
    readTexels(block, rows, 0, 1, 2, 1, how);
  } else if (kind == ByteQuads) {
    readTexels(block, rows, 0, 4, 1, 1, how);
  } else if (kind == ByteTriples) {
    readTexels(block, rows, 0, 3, 1, 1, how);
  } else if (kind == Packed422) {
    readPacked422(block, rows, how);
  } else if (kind == WordQuads) {
    readTexels(block, rows, 0, 4, 2, 1, how);
  } else {
    readTexels(block, rows, 0, 1, 4, 1, how);
  }
}

FERRY_FUNCTION void readPlanar(Block* block, const Spans* spans, int sampleBytes, int step, Decoding how) {
  FERRY_VECTORISE
  for (int plane = 1; plane < 3; ++plane) {
    readTexels(block, spans->at[plane], plane, 1, sampleBytes, step, how);
  }
}

FERRY_FUNCTION void readChromaPlanes(Block* block, const Spans* spans, int layout, Decoding how) {
  const int kind = chromaKind(layout);
  if (kind == NoPlane) {
    if (firstKind(layout) == Bytes || firstKind(layout) == Words || firstKind(layout) == Floats) {
      clearComponent(block, 1, how.width);
      clearComponent(block, 2, how.width);
    }
  } else if (kind == HalvedBytePairs) {
    readTexels(block, spans->at[1], 1, 2, 1, 2, how);
  } else if (kind == HalvedBytes) {
    readPlanar(block, spans, 1, 2, how);
  } else if (kind == HalvedWordPairs) {
    readTexels(block, spans->at[1], 1, 2, 2, 2, how);
  } else if (kind == HalvedWords) {
    readPlanar(block, spans, 2, 2, how);
  } else if (kind == Bytes) {
    readPlanar(block, spans, 1, 1, how);
  } else {
    readPlanar(block, spans, 2, 1, how);
  }
}

FERRY_KERNELS_END
