#pragma once

#include "transfer/copy/units.kernel.h"

// Turns a plane of chroma whose samples must also move by a quarter or a half of their distance. An item takes four by
// four texels. The host turns a plane upside down by its pitch, which leaves the kernel three ways to store them.
FERRY_KERNELS_BEGIN

enum { ResitedSide = 4 };
enum { StoresStraight, StoresMirrored, StoresTransposed };

/// How far a sample moves towards its neighbour on one side, which is -1 or 1.
typedef struct {
  int side, quarters;
} Nudge;

typedef struct {
  long srcTopRow, srcPitch, dstTopRow, dstPitch;
  /// Both are along the source's axes, and so are the sizes, in texels.
  Nudge across, down;
  int width, height;
  /// A sample's bits in its cell, and what rounds a sum of sixteenths to them.
  uint mask, rounding;
  int storing;
  /// Whether each row of a whole block is aligned to its own size, on both sides.
  int aligned;
} Resiting;

/// What a build is specialised on.
typedef struct {
  int cellBytes, cells, bytes;
} ChromaTexel;

FERRY_FUNCTION FERRY_GLOBAL const uchar* sourceRowAt(FERRY_GLOBAL const uchar* src, const Resiting* job, int y) {
  return src + job->srcTopRow + clamp(y, 0, job->height - 1) * job->srcPitch;
}

FERRY_FUNCTION uint cellInTexel(uint bits, ChromaTexel texel, int cell, uint mask) {
  return bits >> (8 * texel.cellBytes * cell) & mask;
}

FERRY_FUNCTION uint mixQuarters(uint own, uint other, int quarters) {
  return own * (uint)(4 - quarters) + other * (uint)quarters;
}

FERRY_FUNCTION uint roundedCell(uint sixteenths, const Resiting* job, ChromaTexel texel, int cell) {
  return ((sixteenths + job->rounding) >> 4 & job->mask) << (8 * texel.cellBytes * cell);
}

/// Where the source's texel (x, y) goes.
FERRY_FUNCTION long resitedOffset(const Resiting* job, ChromaTexel texel, int x, int y) {
  const int column = job->storing == StoresMirrored ? job->width - 1 - x : x;
  const bool transposed = job->storing == StoresTransposed;
  return job->dstTopRow + (transposed ? x : y) * job->dstPitch + (long)(transposed ? y : column) * texel.bytes;
}

/// At any address, and next to any edge.
FERRY_FUNCTION void resiteTexel(FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, const Resiting* job,
                                ChromaTexel texel, int x, int y) {
  uint corners[4] = {0U, 0U, 0U, 0U};
  FERRY_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    FERRY_GLOBAL const uchar* at = sourceRowAt(src, job, y + corner / 2 * job->down.side) +
                                   clamp(x + corner % 2 * job->across.side, 0, job->width - 1) * texel.bytes;
    FERRY_UNROLL
    for (int byte = 0; byte < texel.bytes; ++byte) {
      corners[corner] |= (uint)at[byte] << (8 * byte);
    }
  }
  uint bits = 0U;
  FERRY_UNROLL
  for (int cell = 0; cell < texel.cells; ++cell) {
    const uint own = mixQuarters(cellInTexel(corners[0], texel, cell, job->mask),
                                 cellInTexel(corners[1], texel, cell, job->mask), job->across.quarters);
    const uint other = mixQuarters(cellInTexel(corners[2], texel, cell, job->mask),
                                   cellInTexel(corners[3], texel, cell, job->mask), job->across.quarters);
    bits |= roundedCell(mixQuarters(own, other, job->down.quarters), job, texel, cell);
  }
  FERRY_GLOBAL uchar* to = dst + resitedOffset(job, texel, x, y);
  FERRY_UNROLL
  for (int byte = 0; byte < texel.bytes; ++byte) {
    to[byte] = (uchar)(bits >> (8 * byte));
  }
}

/// Each cell of a block's row, in quarters.
typedef struct {
  uint at[2][ResitedSide];
} NudgedRow;

FERRY_FUNCTION NudgedRow nudgeRow(FERRY_GLOBAL const uchar* row, const Resiting* job, ChromaTexel texel, int left) {
  const uint4 run = loadUnit(row + left * texel.bytes, 0, ResitedSide * texel.bytes);
  const uint words[4] = {run.x, run.y, run.z, run.w};
  const bool back = job->across.side < 0;
  uint texels[ResitedSide + 2];
  texels[0] = texels[ResitedSide + 1] =
      loadUnit(row, clamp(left + (back ? -1 : (int)ResitedSide), 0, job->width - 1), texel.bytes).x;
  FERRY_UNROLL
  for (int x = 0; x < ResitedSide; ++x) {
    texels[x + 1] = words[x * texel.bytes / 4] >> (8 * (x * texel.bytes % 4));
  }
  NudgedRow nudged;
  FERRY_UNROLL
  for (int index = 0; index < 2 * ResitedSide; ++index) {
    const int cell = index / ResitedSide;
    const int x = index % ResitedSide;
    const int own = cell < texel.cells ? cell : 0;
    nudged.at[cell][x] =
        mixQuarters(cellInTexel(texels[x + 1], texel, own, job->mask),
                    cellInTexel(back ? texels[x] : texels[x + 2], texel, own, job->mask), job->across.quarters);
  }
  return nudged;
}

FERRY_FUNCTION void storeFourTexels(FERRY_GLOBAL uchar* to, ChromaTexel texel, uint4 texels) {
  const uint4 ofWords = make_uint4(texels.x | texels.y << 16, texels.z | texels.w << 16, 0U, 0U);
  if (texel.bytes == 1) {
    storeUnit(to, 0, 4, make_uint4(texels.x | texels.y << 8 | texels.z << 16 | texels.w << 24, 0U, 0U, 0U));
  } else {
    storeUnit(to, 0, ResitedSide * texel.bytes, texel.bytes == 2 ? ofWords : texels);
  }
}

FERRY_FUNCTION void resiteBlock(FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, const Resiting* job,
                                ChromaTexel texel, int left, int top) {
  const bool back = job->down.side < 0;
  const int ofLower = back ? 4 - job->down.quarters : job->down.quarters;
  NudgedRow rows[ResitedSide + 1];
  FERRY_UNROLL
  for (int row = 0; row <= ResitedSide; ++row) {
    rows[row] = nudgeRow(sourceRowAt(src, job, top + row - (int)back), job, texel, left);
  }
  uint at[ResitedSide][ResitedSide];
  FERRY_UNROLL
  for (int index = 0; index < ResitedSide * ResitedSide; ++index) {
    const int y = index / ResitedSide;
    const int x = index % ResitedSide;
    at[y][x] = 0U;
    FERRY_UNROLL
    for (int cell = 0; cell < texel.cells; ++cell) {
      at[y][x] |= roundedCell(mixQuarters(rows[y].at[cell][x], rows[y + 1].at[cell][x], ofLower), job, texel, cell);
    }
  }
  FERRY_UNROLL
  for (int line = 0; line < ResitedSide; ++line) {
    if (job->storing == StoresTransposed) {
      storeFourTexels(dst + resitedOffset(job, texel, left + line, top), texel,
                      make_uint4(at[0][line], at[1][line], at[2][line], at[3][line]));
    } else if (job->storing == StoresMirrored) {
      storeFourTexels(dst + resitedOffset(job, texel, left + ResitedSide - 1, top + line), texel,
                      make_uint4(at[line][3], at[line][2], at[line][1], at[line][0]));
    } else {
      storeFourTexels(dst + resitedOffset(job, texel, left, top + line), texel,
                      make_uint4(at[line][0], at[line][1], at[line][2], at[line][3]));
    }
  }
}

/// The ints are constants.
FERRY_KERNEL void resiteChroma(Item item, int cellBytes, int cells, Resiting job, FERRY_GLOBAL uchar* dst,
                               FERRY_GLOBAL const uchar* src) {
  const ChromaTexel texel = {cellBytes, cells, cellBytes * cells};
  job.mask = cellBytes == 1 ? 0xFFU : job.mask;
  const int left = ResitedSide * item.x;
  const int top = ResitedSide * item.y;
  if (job.aligned != 0 && left + ResitedSide <= job.width && top + ResitedSide <= job.height) {
    resiteBlock(dst, src, &job, texel, left, top);
    return;
  }
  FERRY_KEEP_LOOP
  for (int index = 0; index < ResitedSide * ResitedSide; ++index) {
    const int x = left + index % ResitedSide;
    const int y = top + index / ResitedSide;
    if (x < job.width && y < job.height) {
      resiteTexel(dst, src, &job, texel, x, y);
    }
  }
}

FERRY_KERNELS_END
