#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/interpolation.kernel.h"
#include "picture/convert/loads.kernel.h"
#include "picture/convert/readers.kernel.h"
#include "picture/convert/stores.kernel.h"
#include "picture/convert/writers.kernel.h"

// The one conversion kernel. An item loads two rows of a few pixels from every plane, so that all its loads are in
// flight together; then it reads, writes and stores them. The layouts and the accesses may be constants, which leaves
// one reader and one writer, or values, which every item branches on alike.
FERRY_KERNELS_BEGIN

enum { ReadNearest, ReadSmooth, ReadBayer };

typedef struct {
  Recolouring colours;
  ChromaWeights chroma;
  FrameShape dst, src;
  /// The pixel at which the range starts.
  int firstX;
} Conversion;

FERRY_FUNCTION PlaneShape shapeOf(PlaneShape shape, int access) {
  const int own = shape.access == AnyRows ? AnyRows : SurfaceTexels;
  shape.access = access == AccessPerPlane ? own : access;
  return shape;
}

/// The plane's row for a row of the block. One past the bottom repeats the last.
FERRY_FUNCTION int sourceRowOf(BlockPlace place, int layout, int plane, int row, int rows) {
  const bool halved = plane > 0 && hasHalfHeight(layout);
  if (halved && place.rowGap == 1) {
    return place.y / 2;
  }
  return min((place.y + row * place.rowGap) >> (halved ? 1 : 0), rows - 1);
}

FERRY_FUNCTION void loadPlane(Spans* spans, int plane, int layout, BlockPlace place, ConstPlane rows, SurfaceIn surface,
                              PlaneShape shape) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    const int y = sourceRowOf(place, layout, plane, row, shape.rows);
    if (hasPlane(layout, plane)) {
      loadSpan(spans->at[plane] + row, rows, surface, shape, spanOf(place, layout, plane, y), 1);
    }
  }
}

/// Chroma of full height is its own rows, which its weights of 1 then pick.
FERRY_FUNCTION void loadChromaStrips(Strip* strips, int plane, int layout, BlockPlace place, ConstPlane rows,
                                     SurfaceIn surface, PlaneShape shape) {
  FERRY_VECTORISE
  for (int strip = 0; strip < 3; ++strip) {
    const int y = hasHalfHeight(layout) ? place.y / 2 + strip - 1 : place.y + strip / 2;
    loadStrip(strips + strip, rows, surface, shape, spanOf(place, layout, plane, folded(y, shape.rows, 1)), 1);
  }
}

/// Lets a CPU fetch the lines that it will store to while it computes.
FERRY_FUNCTION void prefetchPlane(int plane, int layout, BlockPlace place, Plane rows) {
  const bool halved = plane > 0 && hasHalfHeight(layout);
  for (int row = 0; hasPlane(layout, plane) && row < (halved ? 1 : 2); ++row) {
    const SpanPlace span = spanOf(place, layout, plane, min(halved ? place.y / 2 : place.y + row, rows.height - 1));
    prefetchRun(rows.data + span.y * rows.pitch, span.x * span.texelBytes, span.count * span.texelBytes, rows.width);
  }
}

FERRY_FUNCTION void storePlane(const Spans* spans, int plane, int layout, BlockPlace place, Plane rows,
                               SurfaceOut surface, PlaneShape shape) {
  const bool halved = plane > 0 && hasHalfHeight(layout);
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    const int y = halved ? place.y / 2 : place.y + row * place.rowGap;
    if (hasPlane(layout, plane) && (row == 0 || !halved) && (row + place.rowGap == 1 || y < shape.rows)) {
      storeSpan(rows, surface, shape, spanOf(place, layout, plane, y), spans->at[plane] + row);
    }
  }
}

/// Each plane is given as rows or as a surface, and the other is left empty. A `rowGap` of 2 makes two items take turns
/// down four rows, as a surface wants; it needs ReadNearest and a destination of one plane.
FERRY_KERNEL void convertPixels(Item item, int width, int rowGap, int reading, int from, int to, int srcAccess,
                                int dstAccess, Conversion job, Plane dst0, Plane dst1, Plane dst2,
                                SurfaceOut dstSurface0, SurfaceOut dstSurface1, SurfaceOut dstSurface2, ConstPlane src0,
                                ConstPlane src1, ConstPlane src2, SurfaceIn srcSurface0, SurfaceIn srcSurface1,
                                SurfaceIn srcSurface2) {
  const BlockPlace place = {job.firstX + item.x * width, 2 * item.y - (rowGap - 1) * (item.y & 1), width, rowGap};
  const PlaneShape first = shapeOf(job.src.planes[0], srcAccess);
  const PlaneShape second = shapeOf(job.src.planes[1], srcAccess);
  const PlaneShape third = shapeOf(job.src.planes[2], srcAccess);
  const Decoding decoding = {width, 0xFFFFU >> job.src.sampleShift << job.src.sampleShift, job.src.lumaShift};
  if (isWide(width)) {
    prefetchPlane(0, to, place, dst0);
    prefetchPlane(1, to, place, dst1);
    prefetchPlane(2, to, place, dst2);
  }
  Spans in;
  Strip strips[6];
  Block block;
  if (reading == ReadBayer) {
    FERRY_VECTORISE
    for (int strip = 0; strip < 4; ++strip) {
      loadStrip(strips + strip, src0, srcSurface0, first,
                spanOf(place, Bytes, 0, folded(place.y + strip - 1, first.rows, 2)), 2);
    }
    readBayer(&block, firstKind(from), strips, decoding);
    if (((firstKind(to) | chromaKind(to)) & Halved) != 0) {
      repeatEdges(&block, first, place);
    }
  } else {
    loadPlane(&in, 0, from, place, src0, srcSurface0, first);
    if (reading == ReadNearest) {
      loadPlane(&in, 1, from, place, src1, srcSurface1, second);
      loadPlane(&in, 2, from, place, src2, srcSurface2, third);
    } else if (!hasPlane(from, 1)) {
      loadChromaStrips(strips, 0, from, place, src0, srcSurface0, first);
    } else {
      loadChromaStrips(strips, 1, from, place, src1, srcSurface1, second);
      if (hasPlane(from, 2)) {
        loadChromaStrips(strips + 3, 2, from, place, src2, srcSurface2, third);
      }
    }
    readFirstPlane(&block, in.at[0], firstKind(from), decoding);
    if (reading == ReadNearest) {
      readChromaPlanes(&block, &in, from, decoding);
    } else {
      readSmoothChroma(&block, chromaKind(from), strips, strips + 3, job.chroma, decoding);
    }
  }

  const Encoding encoding = {job.colours, job.dst.sampleShift, job.dst.lumaShift,
                             from == ByteQuads || from == WordQuads,
                             from == ByteQuads || from == ByteTriples || reading == ReadBayer};
  Spans out;
  writeFirstPlane(out.at[0], &block, firstKind(to), encoding, width);
  storePlane(&out, 0, to, place, dst0, dstSurface0, shapeOf(job.dst.planes[0], dstAccess));
  writeChromaPlanes(&out, &block, to, encoding, width);
  storePlane(&out, 1, to, place, dst1, dstSurface1, shapeOf(job.dst.planes[1], dstAccess));
  storePlane(&out, 2, to, place, dst2, dstSurface2, shapeOf(job.dst.planes[2], dstAccess));
}

FERRY_KERNELS_END
