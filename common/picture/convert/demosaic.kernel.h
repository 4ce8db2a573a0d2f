#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/span.kernel.h"
#include "transfer/copy/units.kernel.h"

// Bayer to 8-bit RGB or RGBA between aligned rows. It gives the conversion kernel's bits in half the instructions, by
// holding two samples in each uint and sharing rows among more pixels. An item is four by four pixels.
FERRY_KERNELS_BEGIN

enum { DemosaicSide = 4 };

/// For the even pixels and then the odd ones: their two samples, and the sums of their left and right neighbours.
typedef struct {
  uint own[2], beside[2];
} PairedRow;

FERRY_FUNCTION PairedRow loadPairedRow(FERRY_GLOBAL const uchar* at, int before, int after) {
  const uint four = loadUnit(at, 0, 4).x;
  PairedRow row;
  row.own[0] = pickBytes(four, 0U, 0x4240U);
  row.own[1] = pickBytes(four, 0U, 0x4341U);
  row.beside[0] = pickBytes(four, at[before], 0x5154U) + row.own[1];
  row.beside[1] = pickBytes(four, at[after], 0x5452U) + row.own[0];
  return row;
}

FERRY_FUNCTION uint halvesOf(uint sums) { return (sums + 0x00010001U) >> 1; }
FERRY_FUNCTION uint quartersOf(uint sums) { return (sums + 0x00020002U) >> 2; }

/// The two opaque pixels of one parity in the middle row. `order` picks the first one's bytes.
FERRY_FUNCTION uint2 demosaicPair(const PairedRow* rows, int parity, bool green, bool oddRow, uint order) {
  const uint down = rows[0].own[parity] + rows[2].own[parity];
  const uint rowColour = green ? halvesOf(rows[1].beside[parity]) : rows[1].own[parity];
  const uint otherColour = green ? halvesOf(down) : quartersOf(rows[0].beside[parity] + rows[2].beside[parity]);
  const uint greens = green ? rows[1].own[parity] : quartersOf(rows[1].beside[parity] + down);
  const uint firstTwo = pickBytes(oddRow ? otherColour : rowColour, greens, 0x6240U);
  const uint lastTwo = (oddRow ? rowColour : otherColour) | 0xFF00FF00U;
  return make_uint2(pickBytes(firstTwo, lastTwo, order), pickBytes(firstTwo, lastTwo, order + 0x2222U));
}

/// With `swapped`, the colour of the even rows is the destination's third.
FERRY_KERNEL void demosaic(Item item, int greenFirst, int channels, int swapped, Plane dst, ConstPlane src) {
  const int x = item.x * DemosaicSide;
  const int y = item.y * DemosaicSide;
  const int before = x > 0 ? -1 : 1;
  const int after = folded(x + DemosaicSide, src.width, 2) - x;
  PairedRow rows[DemosaicSide + 2];
  FERRY_UNROLL
  for (int row = 0; row < DemosaicSide + 2; ++row) {
    rows[row] = loadPairedRow(src.data + folded(y + row - 1, src.height, 2) * src.pitch + x, before, after);
  }
  FERRY_UNROLL
  for (int row = 0; row < DemosaicSide; ++row) {
    const bool odd = row % 2 == 1;
    const uint2 evens = demosaicPair(rows + row, 0, (greenFirst != 0) != odd, odd, swapped ? 0x5014U : 0x5410U);
    const uint2 odds = demosaicPair(rows + row, 1, (greenFirst != 0) == odd, odd, swapped ? 0x5014U : 0x5410U);
    FERRY_GLOBAL uchar* to = dst.data + (y + row) * dst.pitch + x * channels;
    if (y + row < src.height && channels == 4) {
      storeUnit(to, 0, 16, make_uint4(evens.x, odds.x, evens.y, odds.y));
    } else if (y + row < src.height) {
      ((FERRY_GLOBAL uint*)to)[0] = pickBytes(evens.x, odds.x, 0x4210U);
      ((FERRY_GLOBAL uint*)to)[1] = pickBytes(odds.x, evens.y, 0x5421U);
      ((FERRY_GLOBAL uint*)to)[2] = pickBytes(evens.y, odds.y, 0x6542U);
    }
  }
}

FERRY_KERNELS_END
