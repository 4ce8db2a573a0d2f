#pragma once

#include <ferry/kernel.hpp>

// A GPU reaches its memory's speed only with aligned 16-byte accesses, and rows may start anywhere. So a row is split
// into a body of chunks that are aligned in the destination, one per item, and its two edges, which the row's first
// items move one small piece each. A source that is aligned differently is read as two aligned chunks and shifted.
// Nothing outside the row is ever read or written.

FERRY_KERNELS_BEGIN

enum { ChunkBytes = 16, MaxEdgeBytes = 64 };

typedef struct {
  /// The body's bytes in the row.
  int first, end;
  /// How far past alignment the source of each chunk starts.
  int shift;
} Body;

FERRY_FUNCTION int phaseOf(FERRY_GLOBAL const uchar* address) { return (int)((ulong)address % ChunkBytes); }

/// The phases say how far past alignment each side's row starts.
FERRY_FUNCTION Body bodyOf(int dstPhase, int srcPhase, int width) {
  Body body;
  body.first = (ChunkBytes - dstPhase) & (ChunkBytes - 1);
  body.shift = (srcPhase + body.first) & (ChunkBytes - 1);
  body.first += body.first < body.shift ? ChunkBytes : 0;
  const int overhang = body.shift == 0 ? 0 : ChunkBytes - body.shift;
  body.end = body.first + (max(width - overhang - body.first, 0) & ~(ChunkBytes - 1));
  return body;
}

/// Where the item's chunk starts in the row, or -1 if it has none.
FERRY_FUNCTION int chunkOf(Item item, Body body, int dstPhase) {
  const int at = item.x * ChunkBytes - dstPhase;
  return at >= body.first && at < body.end ? at : -1;
}

/// Where the item's piece of an edge starts in the row, or -1 if it has none.
FERRY_FUNCTION int edgeOf(Item item, Body body, int pieceBytes, int width) {
  const int index = item.x * pieceBytes;
  const int at = index < body.first ? index : index + body.end - body.first;
  return item.x < MaxEdgeBytes && at < width ? at : -1;
}

/// Bytes `shift` to `shift + 15` of the 32 in `low` and `high`.
FERRY_FUNCTION uint4 shiftChunks(uint4 low, uint4 high, int shift) {
  if ((shift & 8) != 0) {
    low = make_uint4(low.z, low.w, high.x, high.y);
    high = make_uint4(high.z, high.w, 0U, 0U);
  }
  if ((shift & 4) != 0) {
    low = make_uint4(low.y, low.z, low.w, high.x);
    high.x = high.y;
  }
  const int bits = (shift & 3) * 8;
  return make_uint4(funnelShift(low.x, low.y, bits), funnelShift(low.y, low.z, bits), funnelShift(low.z, low.w, bits),
                    funnelShift(low.w, high.x, bits));
}

FERRY_FUNCTION uint4 loadChunk(FERRY_GLOBAL const uchar* from, int shift) {
  FERRY_GLOBAL const uint4* aligned = (FERRY_GLOBAL const uint4*)(from - shift);
  return shift == 0 ? aligned[0] : shiftChunks(aligned[0], aligned[1], shift);
}

FERRY_FUNCTION void storeChunk(FERRY_GLOBAL uchar* to, uint4 chunk) { *(FERRY_GLOBAL uint4*)to = chunk; }

/// The item's chunk of a row at any alignment, and its byte of an edge.
FERRY_FUNCTION void copyInRow(Item item, FERRY_GLOBAL uchar* to, FERRY_GLOBAL const uchar* from, int width) {
  const Body body = bodyOf(phaseOf(to), phaseOf(from), width);
  const int chunk = chunkOf(item, body, phaseOf(to));
  if (chunk >= 0) {
    storeChunk(to + chunk, loadChunk(from + chunk, body.shift));
  }
  const int edge = edgeOf(item, body, 1, width);
  if (edge >= 0) {
    to[edge] = from[edge];
  }
}

/// One texel from any address.
FERRY_FUNCTION uint4 loadTexel(FERRY_GLOBAL const uchar* from, int texelBytes) {
  uint words[4] = {0U, 0U, 0U, 0U};
  FERRY_UNROLL
  for (int byte = 0; byte < ChunkBytes; ++byte) {
    words[byte / 4] |= byte < texelBytes ? (uint)from[byte] << (byte % 4 * 8) : 0U;
  }
  return make_uint4(words[0], words[1], words[2], words[3]);
}

/// A run in a view of a surface, given the view's first texel.
FERRY_FUNCTION TexelRun runAt(TexelRun origin, int at, int row, int bytes) {
  origin.xBytes += at;
  origin.y += row;
  origin.bytes = bytes;
  return origin;
}

FERRY_KERNELS_END
