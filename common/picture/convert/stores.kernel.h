#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/span.kernel.h"
#include "transfer/copy/units.kernel.h"

// From a Span into a plane's memory.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION void storeAligned(FERRY_GLOBAL uchar* to, const Span* span, int bytes, int maxQuads) {
  const uint4 first = quadsOf(span, 0);
  if (maxQuads > 2 && bytes >= 16) {
    storeUnit(to, 0, 16, first);
    // Only Bayer to RGBA64 has spans this long.
    if (bytes == 32) {
      storeUnit(to, 1, 16, quadsOf(span, 4));
    }
  } else if (bytes == 8) {
    storeUnit(to, 0, 8, first);
  } else if (bytes == 2) {
    storeUnit(to, 0, 2, first);
  } else {
    storeUnit(to, 0, 4, first);
    if (maxQuads > 2 && bytes == 12) {
      storeUnit(to, 1, 4, quadsOf(span, 1));
      storeUnit(to, 2, 4, quadsOf(span, 2));
    }
  }
}

FERRY_FUNCTION void storeFewBytes(FERRY_GLOBAL uchar* to, uint bits, int count) {
  FERRY_UNROLL
  for (int byte = 0; byte < 3; ++byte) {
    if (byte < count) {
      to[byte] = (uchar)(bits >> (8 * byte));
    }
  }
}

FERRY_FUNCTION void storeAnywhere(FERRY_GLOBAL uchar* to, const Span* span, int bytes, int maxQuads) {
  const int head = min((int)((0UL - (ulong)to) & 3U), bytes);
  const int quads = (bytes - head) / 4;
  uint tail = 0U;
  storeFewBytes(to, span->quads[0], head);
  FERRY_UNROLL
  for (int quad = 0; quad < maxQuads; ++quad) {
    const uint bits = funnelShift(span->quads[quad], span->quads[min(quad + 1, maxQuads - 1)], 8 * head);
    if (quad < quads) {
      ((FERRY_GLOBAL uint*)(to + head))[quad] = bits;
    }
    tail = quad == quads ? bits : tail;
  }
  storeFewBytes(to + head + 4 * quads, tail, (bytes - head) & 3);
}

FERRY_FUNCTION void storeSurfaceTexels(SurfaceOut surface, PlaneShape shape, SpanPlace place, const Span* span,
                                       int count) {
  FERRY_UNROLL
  for (int texel = 0; texel < MaxNarrowWidth; ++texel) {
    uint4 bits = make_uint4(span->quads[2 * texel], span->quads[2 * texel + 1], 0U, 0U);
    if (place.texelBytes == 4) {
      bits.x = span->quads[texel];
    } else if (place.texelBytes < 4) {
      bits.x = place.texelBytes == 2 ? span->quads[texel / 2] >> (texel % 2 * 16) : span->quads[0] >> (texel * 8);
    }
    if (texel < count) {
      writeBits(surface, runOf(shape, place, place.x + texel, place.texelBytes), bits);
    }
  }
}

/// Drops what lies past the row's end.
FERRY_FUNCTION void storeSpan(Plane rows, SurfaceOut surface, PlaneShape shape, SpanPlace place, const Span* span) {
  const int count = shape.access == AlignedRows ? place.count : min(place.count, shape.texels - place.x);
  const int bytes = count * place.texelBytes;
  if (shape.access == SurfaceChunks) {
    writeBits(surface, runOf(shape, place, place.x, 16), quadsOf(span, 0));
    return;
  }
  if (shape.access == SurfaceTexels) {
    storeSurfaceTexels(surface, shape, place, span, count);
    return;
  }
  FERRY_GLOBAL uchar* to = rows.data + place.y * rows.pitch + place.x * place.texelBytes;
  if (isWide(place.itemWidth)) {
    for (long byte = 0; byte < bytes; ++byte) {
      to[byte] = span->bytes[byte];
    }
  } else if (shape.access == AlignedRows) {
    storeAligned(to, span, bytes, place.maxQuads);
  } else {
    storeAnywhere(to, span, bytes, place.maxQuads);
  }
}

FERRY_KERNELS_END
