#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"
#include "transfer/copy/texels.kernel.h"

// With the constant `aligned`, every row starts and ends on a chunk, and all chunks are equal.

FERRY_KERNELS_BEGIN

/// The element repeated to 48 bytes, the shortest run of chunks that holds whole elements of 3 and 12 bytes too.
typedef struct {
  uint4 a, b, c;
} Pattern;

/// The 16 bytes from `at` on, of a row that repeats the pattern.
FERRY_FUNCTION uint4 patternAt(Pattern pattern, int at) {
  const uint chunk = (uint)at / ChunkBytes % 3U;
  const int shift = at & (ChunkBytes - 1);
  if (chunk == 0U) {
    return shiftChunks(pattern.a, pattern.b, shift);
  }
  return chunk == 1U ? shiftChunks(pattern.b, pattern.c, shift) : shiftChunks(pattern.c, pattern.a, shift);
}

FERRY_KERNEL void fillRows(Item item, int aligned, Plane dst, Pattern pattern) {
  FERRY_GLOBAL uchar* to = dst.data + item.y * dst.pitch;
  if (aligned) {
    storeChunk(to + item.x * ChunkBytes, pattern.a);
    return;
  }
  const Body body = bodyOf(phaseOf(to), phaseOf(to), dst.width);
  const int chunk = chunkOf(item, body, phaseOf(to));
  if (chunk >= 0) {
    storeChunk(to + chunk, patternAt(pattern, chunk));
  }
  const int edge = edgeOf(item, body, 1, dst.width);
  if (edge >= 0) {
    to[edge] = (uchar)patternAt(pattern, edge).x;
  }
}

/// `texels` is the texel repeated to 16 bytes.
FERRY_KERNEL void fillSurface(Item item, int aligned, SurfaceOut dst, TexelRun origin, int width, uint4 texels) {
  const int phase = aligned ? 0 : origin.xBytes % ChunkBytes;
  const Body body = bodyOf(phase, phase, width);
  const int chunk = chunkOf(item, body, phase);
  if (chunk >= 0) {
    writeBits(dst, runAt(origin, chunk, item.y, ChunkBytes), texels);
  }
  const int edge = aligned ? -1 : edgeOf(item, body, origin.texelBytes, width);
  if (edge >= 0) {
    writeBits(dst, runAt(origin, edge, item.y, origin.texelBytes), texels);
  }
}

FERRY_KERNEL void fillTexels(Item item, SurfaceOut dst, TexelRun origin, int height, uint4 texel) {
  for (int step = 0; step < TexelsPerItem && rowOf(item, step) < height; ++step) {
    writeBits(dst, texelAt(origin, item.x, rowOf(item, step)), texel);
  }
}

FERRY_KERNELS_END
