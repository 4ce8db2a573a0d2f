#pragma once

#include "picture/resize/gpu/blend_planes.kernel.h"

// Blending to exactly half the size, as from 4K to 1080p, between aligned rows. Every cell then has the same weights,
// and an item's taps lie side by side, so it loads them as whole words. The arithmetic is that of `blendPlane`.
FERRY_KERNELS_BEGIN

/// The words that an item stores. It loads twice as many from each of two rows.
FERRY_FUNCTION int halvedWordsOf(int step) { return step == 3 ? 3 : 2; }

typedef struct {
  uint words[6];
} HalvedRow;

FERRY_FUNCTION HalvedRow loadHalvedRow(FERRY_GLOBAL const uchar* from, int step) {
  HalvedRow row;
  if (step == 3) {
    FERRY_FOR_EACH_PIXEL(3) {
      const uint4 pair = loadUnit(from, pixel, 8);
      row.words[2 * pixel] = pair.x;
      row.words[2 * pixel + 1] = pair.y;
    }
  } else {
    const uint4 four = loadUnit(from, 0, 16);
    row.words[0] = four.x;
    row.words[1] = four.y;
    row.words[2] = four.z;
    row.words[3] = four.w;
  }
  return row;
}

/// For the item's output cell of that number.
FERRY_FUNCTION float blendHalvedRow(const HalvedRow* row, ItemCells cells, uint mask, int cell, float weight) {
  float values[2];
  FERRY_UNROLL
  for (int side = 0; side < 2; ++side) {
    const int byte = ((cell / cells.step * 2 + side) * cells.step + cell % cells.step) * bytesOfItemCell(cells);
    const uint word = row->words[byte / 4];
    values[side] = faintValue(cells.type == CellWord ? word >> (byte % 4 * 8) & mask
                                                     : pickBytes(word, 0U, 0x4440U + (uint)(byte % 4)));
  }
  return blendBoosted(values[0], values[1], weight, firstBoost(true));
}

/// `cells.count` is not looked at.
FERRY_FUNCTION void halvePlane(Item item, ItemCells cells, FERRY_GLOBAL uchar* dst, const FrameShape* dstShape,
                               FERRY_GLOBAL const uchar* src, uint mask, PlanePair plane, const PlaneGrid* grid) {
  const int words = halvedWordsOf(cells.step);
  const int cellsOfWord = 4 / bytesOfItemCell(cells);
  const int y = item.y - plane.itemRow;
  if (item.x * words * cellsOfWord >= grid->rowCells) {
    return;
  }
  FERRY_GLOBAL const uchar* from =
      ferry_advance(src + plane.srcTop + (uint)(item.x * words * 8), 2 * y, plane.srcPitch);
  const HalvedRow upper = loadHalvedRow(from, cells.step);
  const HalvedRow lower = loadHalvedRow(from + plane.srcPitch, cells.step);
  const float across = tapPairOf(grid->across, grid->axes.across.origin).weight;
  const float down = tapPairOf(grid->down, grid->axes.down.origin).weight;
  uint stored[3];
  FERRY_UNROLL
  for (int word = 0; word < words; ++word) {
    uint levels[4];
    FERRY_FOR_EACH_PIXEL(cellsOfWord) {
      const int cell = word * cellsOfWord + pixel;
      levels[pixel] = levelOfBlend(dstShape, cells, plane, blendHalvedRow(&upper, cells, mask, cell, across),
                                   blendHalvedRow(&lower, cells, mask, cell, across), down);
    }
    stored[word] = wordOfLevels(cells, levels);
  }
  FERRY_GLOBAL uchar* to = dst + plane.dstTop + (long)y * plane.dstPitch + (uint)(item.x * words * 4);
  if (words == 2) {
    storeUnit(to, 0, 8, make_uint4(stored[0], stored[1], 0U, 0U));
  } else {
    FERRY_FOR_EACH_PIXEL(words) { storeUnit(to, pixel, 4, make_uint4(stored[pixel], 0U, 0U, 0U)); }
  }
}

/// The ints are constants, as for `blendPlanes`. An item takes one row.
FERRY_KERNEL void halvePlanes(Item item, int type, int step, int chromaStep, FrameOut dst, FrameIn src,
                              PlaneBlending job) {
  const ItemPlane own = planeOfItem(item, step, &dst, &src, &job);
  const uint mask = src.shape.components[0].mask;
  if (chromaStep > 0 && item.y >= job.chromaItemRow) {
    const ItemCells cells = {type, chromaStep, 0};
    halvePlane(item, cells, own.to, &dst.shape, own.from, mask, own.plane, &job.chroma);
  } else {
    const ItemCells cells = {type, step, 0};
    halvePlane(item, cells, own.to, &dst.shape, own.from, mask, own.plane, &job.main);
  }
}

FERRY_KERNELS_END
