#pragma once

#include <ferry/frame_kernel.hpp>

#include "transfer/copy/units.kernel.h"

// Turns chroma whose samples must also move by a quarter or a half of their distance. An item takes four by four texels
// of each chroma plane, and where it can the luma over them too. The host turns a frame upside down by its pitches,
// which leaves the kernel three ways to store.
FERRY_KERNELS_BEGIN

enum { ResitedSide = 4, TurnedLumaSide = 8 };
enum { StoresStraight, StoresMirrored, StoresTransposed };

/// How far a sample moves towards its neighbour on one side, which is -1 or 1.
typedef struct {
  int side, quarters;
} Nudge;

typedef struct {
  /// Both are along the source's axes, and so are the sizes, in texels.
  Nudge across, down;
  int width, height;
  /// A sample's bits in its cell, and what rounds a sum of sixteenths to them.
  uint mask, rounding;
  int storing;
  /// Whether each row of a whole block is aligned to its own size, on both sides.
  int aligned;
  /// Whether the luma is turned too. It is then bytes of 4:2:0, and every block is whole and aligned.
  int withLuma;
} Resiting;

/// The top rows of one plane on each side.
typedef struct {
  FERRY_GLOBAL uchar* dst;
  FERRY_GLOBAL const uchar* src;
  long dstPitch, srcPitch;
} TurnedPlane;

FERRY_FUNCTION TurnedPlane turnedPlaneOf(const FrameOut* dst, const FrameIn* src, int component) {
  const ComponentShape to = dst->shape.components[component];
  const ComponentShape from = src->shape.components[component];
  const TurnedPlane plane = {dst->starts[component] + to.topRow, src->starts[component] + from.topRow, to.pitch,
                             from.pitch};
  return plane;
}

/// What a build is specialised on.
typedef struct {
  int cellBytes, cells, bytes;
} ChromaTexel;

FERRY_FUNCTION FERRY_GLOBAL const uchar* sourceRowAt(TurnedPlane plane, const Resiting* job, int y) {
  return plane.src + clamp(y, 0, job->height - 1) * plane.srcPitch;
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
FERRY_FUNCTION FERRY_GLOBAL uchar* resitedPlace(TurnedPlane plane, const Resiting* job, ChromaTexel texel, int x,
                                                int y) {
  const int column = job->storing == StoresMirrored ? job->width - 1 - x : x;
  const bool transposed = job->storing == StoresTransposed;
  return plane.dst + (transposed ? x : y) * plane.dstPitch + (long)(transposed ? y : column) * texel.bytes;
}

/// At any address, and next to any edge.
FERRY_FUNCTION void resiteTexel(TurnedPlane plane, const Resiting* job, ChromaTexel texel, int x, int y) {
  uint corners[4] = {0U, 0U, 0U, 0U};
  FERRY_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    FERRY_GLOBAL const uchar* at = sourceRowAt(plane, job, y + corner / 2 * job->down.side) +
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
  FERRY_GLOBAL uchar* to = resitedPlace(plane, job, texel, x, y);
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

FERRY_FUNCTION void resiteBlock(TurnedPlane plane, const Resiting* job, ChromaTexel texel, int left, int top) {
  const bool back = job->down.side < 0;
  const int ofLower = back ? 4 - job->down.quarters : job->down.quarters;
  NudgedRow rows[ResitedSide + 1];
  FERRY_UNROLL
  for (int row = 0; row <= ResitedSide; ++row) {
    rows[row] = nudgeRow(sourceRowAt(plane, job, top + row - (int)back), job, texel, left);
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
      storeFourTexels(resitedPlace(plane, job, texel, left + line, top), texel,
                      make_uint4(at[0][line], at[1][line], at[2][line], at[3][line]));
    } else if (job->storing == StoresMirrored) {
      storeFourTexels(resitedPlace(plane, job, texel, left + ResitedSide - 1, top + line), texel,
                      make_uint4(at[line][3], at[line][2], at[line][1], at[line][0]));
    } else {
      storeFourTexels(resitedPlace(plane, job, texel, left, top + line), texel,
                      make_uint4(at[line][0], at[line][1], at[line][2], at[line][3]));
    }
  }
}

FERRY_FUNCTION void resiteAnyBlock(TurnedPlane plane, const Resiting* job, ChromaTexel texel, int left, int top) {
  if (job->aligned != 0 && left + ResitedSide <= job->width && top + ResitedSide <= job->height) {
    resiteBlock(plane, job, texel, left, top);
    return;
  }
  FERRY_KEEP_LOOP
  for (int index = 0; index < ResitedSide * ResitedSide; ++index) {
    const int x = left + index % ResitedSide;
    const int y = top + index / ResitedSide;
    if (x < job->width && y < job->height) {
      resiteTexel(plane, job, texel, x, y);
    }
  }
}

/// Byte `column` of four words, which lie two apart.
FERRY_FUNCTION uint columnOfBytes(const uint* words, int column) {
  const uint selector = column < 2 ? 0x5140U : 0x7362U;
  return pickBytes(pickBytes(words[0], words[2], selector), pickBytes(words[4], words[6], selector),
                   column % 2 == 0 ? 0x5410U : 0x7632U);
}

/// Each row of the block is two words.
FERRY_FUNCTION void storeTurnedLuma(TurnedPlane plane, const Resiting* job, const uint* words, int left, int top) {
  FERRY_UNROLL
  for (int line = 0; line < TurnedLumaSide; ++line) {
    const uint* own = words + 2 * line;
    if (job->storing == StoresTransposed) {
      const uint* columns = words + line / 4;
      storeUnit(plane.dst + (left + line) * plane.dstPitch + top, 0, 8,
                make_uint4(columnOfBytes(columns, line % 4), columnOfBytes(columns + 8, line % 4), 0U, 0U));
    } else if (job->storing == StoresMirrored) {
      storeUnit(plane.dst + (top + line) * plane.dstPitch + (2 * job->width - TurnedLumaSide - left), 0, 8,
                make_uint4(pickBytes(own[1], 0U, 0x0123U), pickBytes(own[0], 0U, 0x0123U), 0U, 0U));
    } else {
      storeUnit(plane.dst + (top + line) * plane.dstPitch + left, 0, 8, make_uint4(own[0], own[1], 0U, 0U));
    }
  }
}

/// The ints are constants. With one cell in a texel, chroma has two planes.
FERRY_KERNEL void turnYuv(Item item, int cellBytes, int cells, Resiting job, FrameOut dst, FrameIn src) {
  const ChromaTexel texel = {cellBytes, cells, cellBytes * cells};
  job.mask = cellBytes == 1 ? 0xFFU : job.mask;
  const bool withLuma = cellBytes == 1 && job.withLuma != 0;
  const TurnedPlane luma = turnedPlaneOf(&dst, &src, 0);
  // The luma is on its way while the chroma is worked on.
  uint words[2 * TurnedLumaSide];
  FERRY_UNROLL
  for (int row = 0; row < TurnedLumaSide; ++row) {
    const uint4 run = withLuma ? loadUnit(luma.src + (TurnedLumaSide * item.y + row) * luma.srcPitch, item.x, 8)
                               : make_uint4(0U, 0U, 0U, 0U);
    words[2 * row] = run.x;
    words[2 * row + 1] = run.y;
  }
  resiteAnyBlock(turnedPlaneOf(&dst, &src, 1), &job, texel, ResitedSide * item.x, ResitedSide * item.y);
  if (cells == 1) {
    resiteAnyBlock(turnedPlaneOf(&dst, &src, 2), &job, texel, ResitedSide * item.x, ResitedSide * item.y);
  }
  if (withLuma) {
    storeTurnedLuma(luma, &job, words, TurnedLumaSide * item.x, TurnedLumaSide * item.y);
  }
}

FERRY_KERNELS_END
