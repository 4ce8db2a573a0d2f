#pragma once

#include "picture/samples/block.kernel.h"
#include "picture/samples/layout.kernel.h"
#include "transfer/copy/units.kernel.h"

// A run is a block's part of one row of a plane, as it is stored. It moves in the largest units that its address
// allows.
FERRY_KERNELS_BEGIN

enum { MaxTexelBytes = 16, RunQuads = MaxTexelBytes * (MaxNarrowWidth + 2) / 4 };

typedef struct {
  /// A narrow block's copy. Its first texel starts at byte MaxTexelBytes.
  uint quads[RunQuads];
  /// A wide block's run is read or written where it lies.
  FERRY_GLOBAL const uchar* from;
  FERRY_GLOBAL uchar* to;
} Run;

FERRY_FUNCTION uint* quadsIn(Run* run) { return run->quads + MaxTexelBytes / 4; }

/// Of the texel that starts at pixel `x` of one of its plane's rows. Only frames whose pitches fit an int move in runs.
FERRY_FUNCTION long offsetOfRun(const FrameShape* shape, TexelShape texel, int x, int row) {
  const ComponentShape own = shape->components[texel.plane];
  return own.topRow + (long)row * (int)own.pitch + (uint)x / (uint)texel.pixels * (uint)texel.bytes;
}

FERRY_FUNCTION int alignmentOfRun(int bytes) { return min(bytes & -bytes, 16); }

FERRY_FUNCTION void setQuads(uint* quads, int count, uint4 bits) {
  const uint all[4] = {bits.x, bits.y, bits.z, bits.w};
  FERRY_UNROLL
  for (int index = 0; index < count; ++index) {
    quads[index] = all[index];
  }
}

FERRY_FUNCTION uint4 getQuads(const uint* quads, int count) {
  return make_uint4(quads[0], count > 1 ? quads[1] : 0U, count > 2 ? quads[2] : 0U, count > 2 ? quads[3] : 0U);
}

/// Lets a CPU fetch the lines of a later block while it computes.
FERRY_FUNCTION void prefetchAfterRun(FERRY_GLOBAL const uchar* start, int bytes) {
  for (int at = 0; at < bytes; at += 64) {
    prefetch(start + 2 * bytes + at, 1);
  }
}

/// Also loads `margin` bytes on either side. A narrow block may load up to 7 more, which reach no result.
FERRY_FUNCTION void loadRun(Run* run, FERRY_GLOBAL const uchar* from, int bytes, int margin, Block block) {
  uint* quads = quadsIn(run);
  const int before = (margin + 3) / 4;
  const int end = (bytes + margin + 3) / 4;
  const int unit = alignmentOfRun(bytes);
  if (block.wide) {
    prefetchAfterRun(from, bytes);
    run->from = from;
  } else if (block.aligned && unit >= 4) {
    FERRY_VECTORISE
    for (int index = 0; index < bytes / unit; ++index) {
      setQuads(quads + index * unit / 4, unit / 4, loadUnit(from, index, unit));
    }
    FERRY_VECTORISE
    for (int index = 0; index < before; ++index) {
      quads[-1 - index] = loadUnit(from, -1 - index, 4).x;
      quads[bytes / 4 + index] = loadUnit(from, bytes / 4 + index, 4).x;
    }
  } else if (block.aligned && unit == bytes && margin == 0) {
    quads[0] = loadUnit(from, 0, unit).x;
  } else {
    const int phase = (int)((ulong)from & 3U);
    FERRY_VECTORISE
    for (int index = -before; index < end; ++index) {
      quads[index] = funnelShift(loadUnit(from - phase, index, 4).x, loadUnit(from - phase, index + 1, 4).x, 8 * phase);
    }
  }
}

/// The first `count` bytes of `bits`, which end at a multiple of four.
FERRY_FUNCTION void storeHead(FERRY_GLOBAL uchar* to, uint bits, int count) {
  if (count & 1) {
    to[0] = (uchar)bits;
  }
  if (count & 2) {
    *(FERRY_GLOBAL ushort*)(to + (count & 1)) = (ushort)(bits >> (8 * (count & 1)));
  }
}

/// The same for bytes that start at one.
FERRY_FUNCTION void storeTail(FERRY_GLOBAL uchar* to, uint bits, int count) {
  if (count & 2) {
    *(FERRY_GLOBAL ushort*)to = (ushort)bits;
  }
  if (count & 1) {
    to[count - 1] = (uchar)(bits >> (8 * (count & 2)));
  }
}

/// Whole aligned quads, between a head and a tail of up to three bytes each. Such small stores halve a GPU's speed, so
/// an item that can reach the next one stores that one's head together with its own tail.
FERRY_FUNCTION void storeAskew(FERRY_GLOBAL uchar* to, uint* quads, int bytes) {
  const int head = (int)((0UL - (ulong)to) & 3U);
  const uint peers = bytes % 4 == 0 ? ferry_peers() : 0U;
  quads[(bytes + 3) / 4] = bytes % 4 == 0 ? ferry_fromPeer(peers, 1, quads[0]) : 0U;
  FERRY_GLOBAL uint* body = (FERRY_GLOBAL uint*)(to + head);
  const int certain = (bytes - 3) / 4;
  FERRY_VECTORISE
  for (int index = 0; index < certain; ++index) {
    body[index] = funnelShift(quads[index], quads[index + 1], 8 * head);
  }
  const int left = ferry_hasPeer(peers, 1) ? 4 : bytes - head - 4 * certain;
  const uint last = funnelShift(quads[certain], quads[certain + 1], 8 * head);
  if (left >= 4) {
    body[certain] = last;
  }
  storeHead(to, quads[0], ferry_hasPeer(peers, -1) ? 0 : head);
  storeTail(to + bytes - (left & 3), left >= 4 ? quads[certain + 1] >> (8 * head) : last, left & 3);
}

/// Where two chunks of 16 bytes lie together in memory, a GPU should store them with one instruction. So two items side
/// by side trade a chunk: the first store of both is then the left item's two chunks, and the second the right one's.
/// Gives 1 to a left item, -1 to a right one, and 0 to one that has no partner and keeps its own.
FERRY_FUNCTION int tradeChunks(uint* first, uint* second, Block block) {
  const int step = (block.x & block.width) == 0 ? 1 : -1;
  const uint peers = ferry_peers();
  const int side = ferry_hasPeer(peers, step) ? step : 0;
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    const uint taken = ferry_fromPeer(peers, step, step > 0 ? second[index] : first[index]);
    first[index] = side < 0 ? taken : first[index];
    second[index] = side > 0 ? taken : second[index];
  }
  return side;
}

/// Comes before a run's texels are set, and `storeRun` after.
FERRY_FUNCTION void aimRun(Run* run, FERRY_GLOBAL uchar* to, int bytes, Block block) {
  if (block.wide) {
    prefetchAfterRun(to, bytes);
    run->to = to;
  }
}

FERRY_FUNCTION void storeRun(FERRY_GLOBAL uchar* to, Run* run, int bytes, Block block) {
  uint* quads = quadsIn(run);
  const int unit = alignmentOfRun(bytes);
  if (block.wide) {
    return;
  }
  if (block.aligned && bytes == 32) {
    const int side = tradeChunks(quads, quads + 4, block);
    storeUnit(to, side < 0 ? -1 : 0, 16, getQuads(quads, 4));
    storeUnit(to, side > 0 ? 2 : 1, 16, getQuads(quads + 4, 4));
  } else if ((unit >= 4 || unit == bytes) && (block.aligned || ((ulong)to & (ulong)(unit - 1)) == 0U)) {
    FERRY_VECTORISE
    for (int index = 0; index < bytes / unit; ++index) {
      storeUnit(to, index, unit, getQuads(quads + index * unit / 4, unit / 4));
    }
  } else if (bytes > 3) {
    storeAskew(to, quads, bytes);
  } else {
    FERRY_VECTORISE
    for (int byte = 0; byte < bytes; ++byte) {
      to[byte] = (uchar)(quads[0] >> (8 * byte));
    }
  }
}

typedef ushort UnalignedWord __attribute__((aligned(1)));
typedef uint UnalignedQuad __attribute__((aligned(1)));

/// A CPU vectorises shifts of whole texels better than strided loads and stores.
FERRY_FUNCTION bool movesAsOneNumber(TexelShape texel) { return texel.bytes == 2 || texel.bytes == 4; }

/// A cell of texel `x` of a wide block's run, in the low bits.
FERRY_FUNCTION uint cellOfWideRun(const Run* run, TexelShape texel, int x, int cell) {
  const int cellBytes = texel.bytes / texel.cells;
  const bool whole = movesAsOneNumber(texel);
  const int bytes = whole ? texel.bytes : cellBytes;
  const long index = whole ? x : (long)x * texel.cells + cell;
  if (bytes == 1) {
    return run->from[index];
  }
  const uint number = bytes == 2 ? ((FERRY_GLOBAL const UnalignedWord*)run->from)[index]
                                 : ((FERRY_GLOBAL const UnalignedQuad*)run->from)[index];
  return number >> (whole ? 8 * cellBytes * cell : 0);
}

/// The value of a component, given as sample `sample` of texel `x` of the run.
FERRY_FUNCTION float valueInRun(Run* run, const FrameShape* shape, TexelShape texel, int component, int x, int sample,
                                Block block) {
  const int type = texel.cellType;
  const int cell = type == CellV210 ? sample / 3 : sample;
  const int lowBit = type == CellV210 ? sample % 3 * 10 : 0;
  if (block.wide) {
    return valueOfCell(shape, type, component, cellOfWideRun(run, texel, x, cell) >> lowBit);
  }
  const int byte = MaxTexelBytes + x * texel.bytes + cell * bytesOfCell(type);
  const uint quad = run->quads[byte / 4];
  if (type != CellByte && type != CellWord) {
    return valueOfCell(shape, type, component, quad >> (8 * (byte % 4) + lowBit));
  }
  // One instruction puts the sample into the low bits of the float 2^23. The words of a plane all have one mask.
  const uint masked = type == CellWord ? quad & shape->components[texel.plane].mask * 0x10001U : quad;
  const uint selector = type == CellByte ? 0x7440U + (uint)(byte % 4) : 0x7410U + (uint)(byte % 4) * 0x11U;
  return as_float(pickBytes(masked, as_uint(0x1p23f), selector)) - 0x1p23f;
}

/// Sets texel `x` of a wide block's run. Bits past a cell's size are ignored.
FERRY_FUNCTION void setWideTexel(Run* run, TexelShape texel, int x, const uint* cells) {
  const int cellBytes = texel.bytes / texel.cells;
  const bool whole = movesAsOneNumber(texel);
  const int bytes = whole ? texel.bytes : cellBytes;
  uint number = 0U;
  FERRY_UNROLL
  for (int cell = 0; cell < texel.cells; ++cell) {
    number =
        whole ? number | (cells[cell] & 0xFFFFFFFFU >> (32 - 8 * cellBytes)) << (8 * cellBytes * cell) : cells[cell];
    const long index = whole ? x : (long)x * texel.cells + cell;
    if (whole && cell + 1 < texel.cells) {
      continue;
    }
    if (bytes == 1) {
      run->to[index] = (uchar)number;
    } else if (bytes == 2) {
      ((FERRY_GLOBAL UnalignedWord*)run->to)[index] = (ushort)number;
    } else {
      ((FERRY_GLOBAL UnalignedQuad*)run->to)[index] = number;
    }
  }
}

/// The same for any block. A narrow one's texels are set in order.
FERRY_FUNCTION void setTexel(Run* run, TexelShape texel, int x, const uint* cells, Block block) {
  if (block.wide) {
    setWideTexel(run, texel, x, cells);
    return;
  }
  const int cellBytes = texel.bytes / texel.cells;
  FERRY_UNROLL
  for (int cell = 0; cell < texel.cells; ++cell) {
    const int byte = x * texel.bytes + cell * cellBytes;
    const uint place = (uint)(byte % 4);
    const uint selector = cellBytes == 2 ? 0x5410U : (0x3210U & ~(0xFU << (4U * place))) | 4U << (4U * place);
    uint* quad = quadsIn(run) + byte / 4;
    *quad = place == 0U ? cells[cell] : pickBytes(*quad, cells[cell], selector);
  }
}

FERRY_KERNELS_END
