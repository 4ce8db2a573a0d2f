#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"
#include "transfer/copy/units.kernel.h"

// For backends whose kernels reach an image one texel at a time. Neighbouring items then have to take neighbouring
// texels, so an item takes a short column, to keep as many bytes in flight as a chunk would.
//
// The constants `unit` and `channel` are the sizes of a texel and its channels where the buffer's rows are aligned to
// texels, and else 0.
FERRY_KERNELS_BEGIN

enum { TexelsPerItem = 4 };

FERRY_FUNCTION TexelRun withConstants(TexelRun origin, int unit, int channel) {
  origin.texelBytes = unit != 0 ? unit : origin.texelBytes;
  origin.channelBytes = channel != 0 ? channel : origin.channelBytes;
  return origin;
}

FERRY_FUNCTION TexelRun texelAt(TexelRun origin, int x, int y) {
  return runAt(origin, x * origin.texelBytes, y, origin.texelBytes);
}

FERRY_FUNCTION uint4 loadFromRow(FERRY_GLOBAL const uchar* row, int x, int unit, int texelBytes) {
  return unit != 0 ? loadUnit(row, x, unit) : loadTexel(row + x * texelBytes, texelBytes);
}

FERRY_FUNCTION void storeInRow(FERRY_GLOBAL uchar* row, int x, int unit, int texelBytes, uint4 bits) {
  if (unit != 0) {
    storeUnit(row, x, unit, bits);
    return;
  }
  for (int byte = 0; byte < texelBytes; ++byte) {
    row[x * texelBytes + byte] = (uchar)shiftChunks(bits, bits, byte).x;
  }
}

/// A 32-byte sector of a tiled image spans two rows, and writing half of one is slow. So two items take turns down
/// their rows.
FERRY_FUNCTION int rowOf(Item item, int step) { return (item.y & ~1) * TexelsPerItem + (item.y & 1) + 2 * step; }

/// Past the last row an item reads that row again, which keeps its loads free of branches.
FERRY_FUNCTION int rowToRead(Item item, int step, int height) { return min(rowOf(item, step), height - 1); }

FERRY_KERNEL void texelsToSurface(Item item, int unit, int channel, SurfaceOut dst, TexelRun origin, ConstPlane src) {
  origin = withConstants(origin, unit, channel);
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] =
        loadFromRow(src.data + rowToRead(item, step, src.height) * src.pitch, item.x, unit, origin.texelBytes);
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    if (rowOf(item, step) < src.height) {
      writeBits(dst, texelAt(origin, item.x, rowOf(item, step)), texels[step]);
    }
  }
}

FERRY_KERNEL void texelsFromSurface(Item item, int unit, int channel, Plane dst, SurfaceIn src, TexelRun origin) {
  origin = withConstants(origin, unit, channel);
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] = readBits(src, texelAt(origin, item.x, rowToRead(item, step, dst.height)));
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    if (rowOf(item, step) < dst.height) {
      storeInRow(dst.data + rowOf(item, step) * dst.pitch, item.x, unit, origin.texelBytes, texels[step]);
    }
  }
}

FERRY_KERNEL void texelsBetweenSurfaces(Item item, SurfaceOut dst, TexelRun dstOrigin, SurfaceIn src,
                                        TexelRun srcOrigin, int height) {
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] = readBits(src, texelAt(srcOrigin, item.x, rowToRead(item, step, height)));
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    if (rowOf(item, step) < height) {
      writeBits(dst, texelAt(dstOrigin, item.x, rowOf(item, step)), texels[step]);
    }
  }
}

FERRY_KERNELS_END
