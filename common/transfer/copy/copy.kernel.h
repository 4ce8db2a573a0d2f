#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"

// With the constant `aligned`, every row on both sides starts and ends on a chunk, and there is one item per chunk.

FERRY_KERNELS_BEGIN

FERRY_KERNEL void copyRows(Item item, int aligned, Plane dst, ConstPlane src) {
  FERRY_GLOBAL uchar* to = dst.data + item.y * dst.pitch;
  FERRY_GLOBAL const uchar* from = src.data + item.y * src.pitch;
  if (aligned) {
    storeChunk(to + item.x * ChunkBytes, loadChunk(from + item.x * ChunkBytes, 0));
    return;
  }
  copyInRow(item, to, from, dst.width);
}

FERRY_FUNCTION uint4 readChunk(SurfaceIn src, TexelRun origin, int at, int row, int shift) {
  const uint4 low = readBits(src, runAt(origin, at - shift, row, ChunkBytes));
  if (shift == 0) {
    return low;
  }
  return shiftChunks(low, readBits(src, runAt(origin, at - shift + ChunkBytes, row, ChunkBytes)), shift);
}

FERRY_KERNEL void copyToSurface(Item item, int aligned, SurfaceOut dst, TexelRun origin, ConstPlane src) {
  FERRY_GLOBAL const uchar* from = src.data + item.y * src.pitch;
  if (aligned) {
    writeBits(dst, runAt(origin, item.x * ChunkBytes, item.y, ChunkBytes), loadChunk(from + item.x * ChunkBytes, 0));
    return;
  }
  const int phase = origin.xBytes % ChunkBytes;
  const Body body = bodyOf(phase, phaseOf(from), src.width);
  const int chunk = chunkOf(item, body, phase);
  if (chunk >= 0) {
    writeBits(dst, runAt(origin, chunk, item.y, ChunkBytes), loadChunk(from + chunk, body.shift));
  }
  const int edge = edgeOf(item, body, origin.texelBytes, src.width);
  if (edge >= 0) {
    writeBits(dst, runAt(origin, edge, item.y, origin.texelBytes), loadTexel(from + edge, origin.texelBytes));
  }
}

FERRY_KERNEL void copyFromSurface(Item item, int aligned, Plane dst, SurfaceIn src, TexelRun origin) {
  FERRY_GLOBAL uchar* to = dst.data + item.y * dst.pitch;
  if (aligned) {
    storeChunk(to + item.x * ChunkBytes, readChunk(src, origin, item.x * ChunkBytes, item.y, 0));
    return;
  }
  const Body body = bodyOf(phaseOf(to), origin.xBytes % ChunkBytes, dst.width);
  const int chunk = chunkOf(item, body, phaseOf(to));
  if (chunk >= 0) {
    storeChunk(to + chunk, readChunk(src, origin, chunk, item.y, body.shift));
  }
  const int edge = edgeOf(item, body, 1, dst.width);
  if (edge >= 0) {
    const int inTexel = edge & (origin.texelBytes - 1);
    const uint4 texel = readBits(src, runAt(origin, edge - inTexel, item.y, origin.texelBytes));
    to[edge] = (uchar)shiftChunks(texel, texel, inTexel).x;
  }
}

FERRY_KERNEL void copySurface(Item item, int aligned, SurfaceOut dst, TexelRun dstOrigin, SurfaceIn src,
                              TexelRun srcOrigin, int width) {
  const int phase = aligned ? 0 : dstOrigin.xBytes % ChunkBytes;
  const Body body = bodyOf(phase, aligned ? 0 : srcOrigin.xBytes % ChunkBytes, width);
  const int chunk = chunkOf(item, body, phase);
  if (chunk >= 0) {
    writeBits(dst, runAt(dstOrigin, chunk, item.y, ChunkBytes), readChunk(src, srcOrigin, chunk, item.y, body.shift));
  }
  const int edge = aligned ? -1 : edgeOf(item, body, dstOrigin.texelBytes, width);
  if (edge >= 0) {
    writeBits(dst, runAt(dstOrigin, edge, item.y, dstOrigin.texelBytes),
              readBits(src, runAt(srcOrigin, edge, item.y, srcOrigin.texelBytes)));
  }
}

FERRY_KERNELS_END
