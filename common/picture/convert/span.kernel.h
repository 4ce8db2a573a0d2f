#pragma once

#include <ferry/kernel.hpp>

// A few texels of one row of a plane, whatever they mean.
//
// An item is 2 or 4 pixels wide on a GPU, where its loops unroll and a Span is a few registers. On the CPU it is
// MaxItemWidth wide, its arrays stay in the cache, and its loops are vectorised.
FERRY_KERNELS_BEGIN

enum { MaxItemWidth = 256, MaxSpanBytes = 8 * MaxItemWidth, MaxNarrowWidth = 4 };

/// A narrow item uses only the quads.
typedef union {
  uchar bytes[MaxSpanBytes];
  ushort words[MaxSpanBytes / 2];
  uint quads[MaxSpanBytes / 4];
} Span;

/// How a plane is reached. With the first two, every span lies inside its row and is aligned to its size.
enum { AlignedRows, SurfaceChunks, SurfaceTexels, AnyRows, AccessPerPlane };

typedef struct {
  int access;
  int texels, rows;
  /// For a surface: where the plane starts in it, and the sizes of its texels.
  TexelRun origin;
} PlaneShape;

/// `count` texels from column `x`, which lies inside the row.
typedef struct {
  int x, y;
  int count, texelBytes;
  /// Constants: the item's width, and how many quads a narrow span of this plane can have.
  int itemWidth, maxQuads;
} SpanPlace;

FERRY_FUNCTION bool isWide(int itemWidth) { return itemWidth > MaxNarrowWidth; }

/// Past an edge, stands for the edge's texel; or with a `period` of 2, for the nearest one of the same parity.
FERRY_FUNCTION int folded(int index, int size, int period) {
  if (index < 0) {
    return period - 1;
  }
  return index < size ? index : size - period;
}

FERRY_FUNCTION void prefetchRun(FERRY_GLOBAL const uchar* row, int start, int bytes, int rowBytes) {
  for (int at = start; at < min(start + bytes, rowBytes); at += 64) {
    prefetch(row + at, 1);
  }
}

FERRY_FUNCTION TexelRun runOf(PlaneShape shape, SpanPlace place, int x, int bytes) {
  TexelRun run = shape.origin;
  run.xBytes += x * place.texelBytes;
  run.y += place.y;
  run.bytes = bytes;
  run.texelBytes = place.texelBytes;
  return run;
}

FERRY_FUNCTION void setQuads(Span* span, int first, uint4 bits) {
  span->quads[first] = bits.x;
  span->quads[first + 1] = bits.y;
  span->quads[first + 2] = bits.z;
  span->quads[first + 3] = bits.w;
}

FERRY_FUNCTION uint4 quadsOf(const Span* span, int first) {
  return make_uint4(span->quads[first], span->quads[first + 1], span->quads[first + 2], span->quads[first + 3]);
}

FERRY_KERNELS_END
