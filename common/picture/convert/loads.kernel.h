#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/span.kernel.h"
#include "transfer/copy/units.kernel.h"

// From a plane's memory into a Span. Nothing outside the plane is read.
FERRY_KERNELS_BEGIN

/// Spans of 6 and 12 bytes are aligned to a third of that, and those of 32 to half.
FERRY_FUNCTION void loadAligned(Span* span, FERRY_GLOBAL const uchar* from, int bytes, int maxQuads) {
  if (maxQuads > 2 && bytes >= 16) {
    setQuads(span, 0, loadUnit(from, 0, 16));
    if (bytes == 32) {
      setQuads(span, 4, loadUnit(from, 1, 16));
    }
  } else if (bytes == 8) {
    setQuads(span, 0, loadUnit(from, 0, 8));
  } else if (bytes == 4) {
    span->quads[0] = loadUnit(from, 0, 4).x;
  } else if (maxQuads > 2 && bytes == 12) {
    setQuads(span, 0, make_uint4(loadUnit(from, 0, 4).x, loadUnit(from, 1, 4).x, loadUnit(from, 2, 4).x, 0U));
  } else if (maxQuads > 2 && bytes == 6) {
    setQuads(span, 0,
             make_uint4(loadUnit(from, 0, 2).x | loadUnit(from, 1, 2).x << 16, loadUnit(from, 2, 2).x, 0U, 0U));
  } else {
    span->quads[0] = bytes == 2 ? loadUnit(from, 0, 2).x : loadUnit(from, 0, 1).x;
  }
}

/// Of the texels past the row's end only the first matters, and it is folded.
FERRY_FUNCTION void loadAnywhere(Span* span, FERRY_GLOBAL const uchar* row, PlaneShape shape, SpanPlace place,
                                 int period) {
  const int bytes = place.count * place.texelBytes;
  const int start = place.x * place.texelBytes;
  const int end = shape.texels * place.texelBytes;
  const int phase = (int)((ulong)(row + start) & 3U);
  if (start >= phase && start - phase + ((phase + bytes + 3) & ~3) <= end) {
    uint low = loadUnit(row + start - phase, 0, 4).x;
    FERRY_UNROLL
    for (int quad = 0; quad < place.maxQuads; ++quad) {
      const uint high = 4 * quad + 4 < phase + bytes ? loadUnit(row + start - phase, quad + 1, 4).x : 0U;
      span->quads[quad] = funnelShift(low, high, 8 * phase);
      low = high;
    }
    return;
  }
  for (int at = start + bytes - 1; at >= start; --at) {
    uint carried = (uint)row[at < end ? at : min(at - period * place.texelBytes, end - 1)] << 24;
    FERRY_UNROLL
    for (int quad = 0; quad < place.maxQuads; ++quad) {
      const uint before = span->quads[quad];
      span->quads[quad] = funnelShift(carried, before, 24);
      carried = before;
    }
  }
}

FERRY_FUNCTION void loadWide(Span* span, FERRY_GLOBAL const uchar* row, PlaneShape shape, SpanPlace place, int period) {
  const long bytes = place.count * place.texelBytes;
  const long inside = min(place.count, shape.texels - place.x) * place.texelBytes;
  FERRY_GLOBAL const uchar* from = row + place.x * place.texelBytes;
  prefetchRun(row, (place.x + place.count) * place.texelBytes, (int)bytes, shape.texels * place.texelBytes);
  for (long byte = 0; byte < inside; ++byte) {
    span->bytes[byte] = from[byte];
  }
  for (long byte = inside; byte < bytes; ++byte) {
    span->bytes[byte] = 0;
  }
  for (long byte = inside; byte < min(bytes, inside + place.texelBytes); ++byte) {
    span->bytes[byte] = from[byte - period * place.texelBytes];
  }
}

FERRY_FUNCTION void loadSurfaceTexels(Span* span, SurfaceIn surface, PlaneShape shape, SpanPlace place, int period) {
  uint4 at[MaxNarrowWidth];
  FERRY_UNROLL
  for (int texel = 0; texel < MaxNarrowWidth; ++texel) {
    const TexelRun run = runOf(shape, place, folded(place.x + texel, shape.texels, period), place.texelBytes);
    at[texel] = texel < place.count ? readBits(surface, run) : make_uint4(0U, 0U, 0U, 0U);
  }
  if (place.maxQuads > 2 && place.texelBytes == 8) {
    setQuads(span, 0, make_uint4(at[0].x, at[0].y, at[1].x, at[1].y));
    setQuads(span, 4, make_uint4(at[2].x, at[2].y, at[3].x, at[3].y));
  } else if (place.texelBytes == 4) {
    setQuads(span, 0, make_uint4(at[0].x, at[1].x, at[2].x, at[3].x));
  } else if (place.texelBytes == 2) {
    setQuads(span, 0, make_uint4(pickBytes(at[0].x, at[1].x, 0x5410U), pickBytes(at[2].x, at[3].x, 0x5410U), 0U, 0U));
  } else {
    span->quads[0] = pickBytes(pickBytes(at[0].x, at[1].x, 0x40U), pickBytes(at[2].x, at[3].x, 0x40U), 0x5410U);
  }
}

FERRY_FUNCTION void loadSpan(Span* span, ConstPlane rows, SurfaceIn surface, PlaneShape shape, SpanPlace place,
                             int period) {
  if (shape.access == SurfaceChunks) {
    setQuads(span, 0, readBits(surface, runOf(shape, place, place.x, 16)));
  } else if (shape.access == SurfaceTexels) {
    loadSurfaceTexels(span, surface, shape, place, period);
  } else if (shape.access == AlignedRows) {
    loadAligned(span, rows.data + place.y * rows.pitch + place.x * place.texelBytes, place.count * place.texelBytes,
                place.maxQuads);
  } else if (isWide(place.itemWidth)) {
    loadWide(span, rows.data + place.y * rows.pitch, shape, place, period);
  } else {
    setQuads(span, 0, make_uint4(0U, 0U, 0U, 0U));
    setQuads(span, 4, make_uint4(0U, 0U, 0U, 0U));
    loadAnywhere(span, rows.data + place.y * rows.pitch, shape, place, period);
  }
}

/// Texel `x` of the span's row, of at most 4 bytes.
FERRY_FUNCTION uint loadNeighbour(ConstPlane rows, SurfaceIn surface, PlaneShape shape, SpanPlace place, int x) {
  if (shape.access == SurfaceChunks || shape.access == SurfaceTexels) {
    return readBits(surface, runOf(shape, place, x, place.texelBytes)).x;
  }
  FERRY_GLOBAL const uchar* from = rows.data + place.y * rows.pitch + x * place.texelBytes;
  const uint low = place.texelBytes == 1 ? from[0] : (uint)(from[0] | from[1] << 8);
  return place.texelBytes == 4 ? low | (uint)from[2] << 16 | (uint)from[3] << 24 : low;
}

FERRY_KERNELS_END
