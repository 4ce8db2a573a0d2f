#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"
#include "transfer/copy/units.kernel.h"

// Up to a chunk of bytes at any address. A load may touch the bytes around those that are wanted, but none outside
// the source; a store touches only its own.

FERRY_KERNELS_BEGIN

/// A load that is under way. Starting several before finishing any hides the memory's latency.
typedef struct {
  uint4 low, high;
  int shift;
} Fetch;

FERRY_FUNCTION Fetch startFetch(FERRY_GLOBAL const uchar* source, long at, long sourceBytes) {
  Fetch fetch;
  fetch.shift = phaseOf(source + at);
  fetch.low = fetch.high = make_uint4(0U, 0U, 0U, 0U);
  if (at >= ChunkBytes && at <= sourceBytes - 2 * ChunkBytes) {
    FERRY_GLOBAL const uint4* aligned = (FERRY_GLOBAL const uint4*)(source + at - fetch.shift);
    fetch.low = aligned[0];
    if (fetch.shift != 0) {
      fetch.high = aligned[1];
    }
    return fetch;
  }
  fetch.shift = 0;
  FERRY_KEEP_LOOP
  for (long byte = at; byte < at + ChunkBytes; ++byte) {
    fetch.high.x = byte >= 0 && byte < sourceBytes ? source[byte] : 0U;
    fetch.low = shiftChunks(fetch.low, fetch.high, 1);
  }
  return fetch;
}

FERRY_FUNCTION uint4 finishFetch(Fetch fetch) { return shiftChunks(fetch.low, fetch.high, fetch.shift); }

/// Stores the first `count` bytes, in aligned pieces that grow and then shrink. All is a multiple of `unit`.
FERRY_FUNCTION void storeStretch(FERRY_GLOBAL uchar* to, uint4 bits, int count, int unit) {
  if (count == ChunkBytes) {
    storeChunk(to, bits);
    return;
  }
  FERRY_UNROLL
  for (int turn = 0; turn < 8; ++turn) {
    const int piece = turn < 4 ? 1 << turn : 1 << (7 - turn);
    if (piece >= unit && count >= piece && (turn >= 4 || (phaseOf(to) & piece) != 0)) {
      storeUnit(to, 0, piece, bits);
      bits = shiftChunks(bits, bits, piece);
      to += piece;
      count -= piece;
    }
  }
}

FERRY_KERNELS_END
