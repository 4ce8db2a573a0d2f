#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/span.kernel.h"

// What the readers and the writers of a conversion share.
FERRY_KERNELS_BEGIN

/// What the texels of a plane hold. The low four bits are their size, and the halved ones stand for two pixels each.
enum {
  NoPlane = 0,
  Bytes = 0x01,
  Words = 0x02,
  ByteTriples = 0x03,
  ByteQuads = 0x04,
  WordQuads = 0x08,
  Floats = 0x24,
  BayerColourFirst = 0x21,
  BayerGreenFirst = 0x41,
  Halved = 0x10,
  HalvedBytes = 0x11,
  HalvedWords = 0x12,
  Packed422 = 0x14,
  HalvedBytePairs = 0x32,
  HalvedWordPairs = 0x34
};

/// A layout is one int, so that it can be a constant: the kind of the first plane, plus ChromaPlanes times the kind of
/// the others, plus HalfHeight if those have a row for every two.
enum { ChromaPlanes = 0x100, HalfHeight = 0x10000 };

FERRY_FUNCTION int firstKind(int layout) { return layout & 0xFF; }
FERRY_FUNCTION int chromaKind(int layout) { return layout >> 8 & 0xFF; }
FERRY_FUNCTION bool hasHalfHeight(int layout) { return layout >= HalfHeight; }
FERRY_FUNCTION bool hasPlane(int layout, int plane) {
  return plane == 0 || (chromaKind(layout) != NoPlane && (plane == 1 || chromaKind(layout) < HalvedBytePairs));
}

/// An item's two rows of each plane, as they are stored.
typedef struct {
  Span at[3][2];
} Spans;

/// The same pixels as the source's sample values: three colour components in its own order, and alpha.
typedef struct {
  float at[2][4][MaxItemWidth];
} Block;

/// The pixels of an item: `width` from an even `x`, in rows `y` and `y + rowGap`. Those two are constants.
typedef struct {
  int x, y, width, rowGap;
} BlockPlace;

/// One frame of a conversion.
typedef struct {
  PlaneShape planes[3];
  /// How far a Packed422 texel's first luma lies from its low end, in bits.
  int lumaShift;
  /// The unused bits at the low end of a word.
  int sampleShift;
} FrameShape;

FERRY_FUNCTION SpanPlace spanOf(BlockPlace place, int layout, int plane, int y) {
  const int kind = plane == 0 ? firstKind(layout) : chromaKind(layout);
  const int halving = kind >> 4 & 1;
  const SpanPlace span = {place.x >> halving, y, place.width >> halving, kind & 0xF, place.width, plane == 0 ? 8 : 2};
  return span;
}

FERRY_KERNELS_END
