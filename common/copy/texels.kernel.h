#pragma once

#include <ferry/kernel.hpp>

#include "copy/chunks.kernel.h"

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

FERRY_FUNCTION uint4 loadUnit(FERRY_GLOBAL const uchar* row, int x, int unit, int texelBytes) {
  if (unit == 8) {
    const uint2 bits = ((FERRY_GLOBAL const uint2*)row)[x];
    return make_uint4(bits.x, bits.y, 0U, 0U);
  }
  if (unit == 4) {
    return make_uint4(((FERRY_GLOBAL const uint*)row)[x], 0U, 0U, 0U);
  }
  if (unit == 2) {
    return make_uint4(((FERRY_GLOBAL const ushort*)row)[x], 0U, 0U, 0U);
  }
  return loadTexel(row + x * texelBytes, texelBytes);
}

FERRY_FUNCTION void storeUnit(FERRY_GLOBAL uchar* row, int x, int unit, int texelBytes, uint4 bits) {
  if (unit == 8) {
    ((FERRY_GLOBAL uint2*)row)[x] = make_uint2(bits.x, bits.y);
  } else if (unit == 4) {
    ((FERRY_GLOBAL uint*)row)[x] = bits.x;
  } else if (unit == 2) {
    ((FERRY_GLOBAL ushort*)row)[x] = (ushort)bits.x;
  } else {
    for (int byte = 0; byte < texelBytes; ++byte) {
      row[x * texelBytes + byte] = (uchar)shiftChunks(bits, bits, byte).x;
    }
  }
}

/// A 32-byte sector of a tiled image spans two rows, and writing half of one is slow. So two items take turns down
/// their rows. Past the last row an item repeats that row, which is harmless and keeps its loads free of branches.
FERRY_FUNCTION int rowOf(Item item, int step, int height) {
  return min((item.y & ~1) * TexelsPerItem + (item.y & 1) + 2 * step, height - 1);
}

FERRY_KERNEL void texelsToSurface(Item item, int unit, int channel, SurfaceOut dst, TexelRun origin, ConstPlane src) {
  origin = withConstants(origin, unit, channel);
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] = loadUnit(src.data + rowOf(item, step, src.height) * src.pitch, item.x, unit, origin.texelBytes);
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    writeBits(dst, texelAt(origin, item.x, rowOf(item, step, src.height)), texels[step]);
  }
}

FERRY_KERNEL void texelsFromSurface(Item item, int unit, int channel, Plane dst, SurfaceIn src, TexelRun origin) {
  origin = withConstants(origin, unit, channel);
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] = readBits(src, texelAt(origin, item.x, rowOf(item, step, dst.height)));
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    storeUnit(dst.data + rowOf(item, step, dst.height) * dst.pitch, item.x, unit, origin.texelBytes, texels[step]);
  }
}

FERRY_KERNEL void texelsBetweenSurfaces(Item item, SurfaceOut dst, TexelRun dstOrigin, SurfaceIn src,
                                        TexelRun srcOrigin, int height) {
  uint4 texels[TexelsPerItem];
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    texels[step] = readBits(src, texelAt(srcOrigin, item.x, rowOf(item, step, height)));
  }
  FERRY_UNROLL
  for (int step = 0; step < TexelsPerItem; ++step) {
    writeBits(dst, texelAt(dstOrigin, item.x, rowOf(item, step, height)), texels[step]);
  }
}

FERRY_KERNELS_END
