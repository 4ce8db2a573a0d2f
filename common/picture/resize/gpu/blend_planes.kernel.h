#pragma once

#include "picture/resize/gpu/items.kernel.h"

// Blending between frames whose planes correspond, with no padding: the commonest resize. Components then do not
// matter. An item takes a few cells that lie side by side, stores them as one, and goes down their columns.
FERRY_KERNELS_BEGIN

enum { MaxItemCells = 8 };

/// A plane of the source and the one that it becomes.
typedef struct {
  long srcTop, dstTop;
  int srcPitch, dstPitch;
  /// From a value to a share.
  float gain, offset;
  /// For each cell of the output's texel, in a hex digit, the source's cell.
  uint order;
  /// Its rows of items start here.
  int itemRow;
} PlanePair;

/// The planes of one size.
typedef struct {
  Axes axes;
  Ramp across, down;
  int rowCells, rows;
} PlaneGrid;

typedef struct {
  /// By their first components, in the order of their items. One that is not used has the highest `itemRow`.
  PlanePair planes[4];
  PlaneGrid main, chroma;
  /// The first row of items that has chroma, and the output rows that an item takes.
  int chromaItemRow, itemHeight;
} PlaneBlending;

/// The constants of a build. `step` is the cells of a texel, and with CellQuad four aligned bytes are loaded as one.
typedef struct {
  int type, step, count;
} ItemCells;

typedef struct {
  /// Where each cell's first tap lies in the top row. The second is a texel further on.
  FERRY_GLOBAL const uchar* tops[MaxItemCells];
  float weights[MaxItemCells];
} CellTaps;

FERRY_FUNCTION int bytesOfItemCell(ItemCells cells) { return cells.type == CellWord ? 2 : 1; }

FERRY_FUNCTION CellTaps cellTapsOf(ItemCells cells, FERRY_GLOBAL const uchar* top, const PlaneGrid* grid, uint order,
                                   int first) {
  const Axis across = grid->axes.across;
  CellTaps taps;
  FERRY_FOR_EACH_PIXEL(cells.count) {
    const uint index = (uint)(first + pixel);
    const uint x = cells.step == 3 ? index / 3U : (uint)first / (uint)cells.step + (uint)(pixel / cells.step);
    const uint lane = cells.step == 3 ? index - 3U * x : (uint)(pixel % cells.step);
    const TapPair pair = tapPairOf(grid->across, across.origin + (long)((ulong)x * (ulong)across.step));
    const int low = clamp(pair.low, across.first, across.last - 1);
    const uint own = cells.type == CellQuad || cells.step == 1 ? 0U : order >> (4U * lane) & 3U;
    taps.tops[pixel] = top + ((uint)(low * cells.step) + own) * (uint)bytesOfItemCell(cells);
    taps.weights[pixel] = pair.low == low ? pair.weight : (float)(pair.low > low);
  }
  return taps;
}

typedef struct {
  uint at[2][MaxItemCells];
} LoadedCells;

FERRY_FUNCTION LoadedCells loadCellPairs(ItemCells cells, const CellTaps* taps, long row) {
  const bool quads = cells.type == CellQuad;
  LoadedCells loaded;
  FERRY_FOR_EACH_PIXEL(cells.count) {
    FERRY_UNROLL
    for (int side = 0; side < 2; ++side) {
      loaded.at[side][pixel] =
          loadUnit(taps->tops[pixel] + row, quads ? side : side * cells.step, quads ? 4 : bytesOfItemCell(cells)).x;
    }
  }
  return loaded;
}

typedef struct {
  float at[MaxItemCells];
} BlendedCells;

FERRY_FUNCTION BlendedCells blendCellPairs(ItemCells cells, const CellTaps* taps, LoadedCells loaded, uint order,
                                           uint mask) {
  BlendedCells blended;
  FERRY_FOR_EACH_PIXEL(cells.count) {
    float values[2];
    FERRY_UNROLL
    for (int side = 0; side < 2; ++side) {
      const uint cell = loaded.at[side][pixel] & (cells.type == CellWord ? mask : ~0U);
      values[side] =
          faintValue(cells.type == CellQuad ? pickBytes(cell, 0U, 0x4440U | (order >> (pixel % 4 * 4) & 3U)) : cell);
    }
    blended.at[pixel] = blendBoosted(values[0], values[1], taps->weights[pixel], firstBoost(true));
  }
  return blended;
}

/// Between a cell's two rows, which have been blended across.
FERRY_FUNCTION uint levelOfBlend(const FrameShape* dstShape, ItemCells cells, PlanePair plane, float low, float high,
                                 float weight) {
  const float value = blendBoosted(low, high, weight, laterBoost(true));
  return cellOfShare(dstShape, cells.type == CellWord ? (int)CellWord : (int)CellByte, 0,
                     saturate(fma(value, plane.gain, plane.offset)), dstShape->topLevels[0]);
}

FERRY_FUNCTION uint wordOfLevels(ItemCells cells, const uint* levels) {
  return cells.type == CellWord ? pickBytes(levels[0], levels[1], 0x5410U) : quadOfBytes(levels, 0x5410U);
}

/// `inside` of the cells are in the row.
FERRY_FUNCTION void storeItemCells(FERRY_GLOBAL uchar* to, ItemCells cells, const uint* levels, int inside,
                                   bool whole) {
  const int bytes = bytesOfItemCell(cells);
  if (whole) {
    uint quads[4] = {0U, 0U, 0U, 0U};
    FERRY_FOR_EACH_PIXEL(cells.count * bytes / 4) { quads[pixel] = wordOfLevels(cells, levels + 4 / bytes * pixel); }
    storeUnit(to, 0, cells.count * bytes, make_uint4(quads[0], quads[1], quads[2], quads[3]));
    return;
  }
  FERRY_FOR_EACH_PIXEL(cells.count) {
    if (pixel < inside) {
      storeUnit(to, pixel, bytes, make_uint4(levels[pixel], 0U, 0U, 0U));
    }
  }
}

/// The grid's origins include their ramps' offsets, and its `step` across is from one output sample to the next.
FERRY_FUNCTION void blendPlane(Item item, ItemCells cells, FERRY_GLOBAL uchar* dst, const FrameShape* dstShape,
                               FERRY_GLOBAL const uchar* src, uint mask, PlanePair plane, const PlaneGrid* grid,
                               int height) {
  const int first = item.x * cells.count;
  const int top = (item.y - plane.itemRow) * height;
  if (first >= grid->rowCells) {
    return;
  }
  const Axis down = grid->axes.down;
  const int rows = min(height, grid->rows - top);
  long position = down.origin + (long)((ulong)(uint)top * (ulong)down.step);
  const CellTaps taps = cellTapsOf(cells, src + plane.srcTop, grid, plane.order, first);
  prefetchTapRows(taps.tops[0], plane.srcPitch, 0, down, position, rows);
  FERRY_GLOBAL uchar* to = dst + plane.dstTop + (long)top * plane.dstPitch + (uint)(first * bytesOfItemCell(cells));
  const int inside = grid->rowCells - first;
  const bool whole = inside >= cells.count && (((uint)(ulong)to | (uint)plane.dstPitch) &
                                               (uint)(cells.count * bytesOfItemCell(cells) - 1)) == 0U;
  BlendedCells upper = {{0.0f}};
  BlendedCells lower = upper;
  int lowerTap = NoRow;
  FERRY_KEEP_LOOP
  for (int row = 0; row < rows; ++row, position += down.step, to += plane.dstPitch) {
    const TapPair pair = tapPairOf(grid->down, position);
    const RowMove move = rowMoveTo(pair, &lowerTap, down.step);
    if (move.count > 0) {
      const LoadedCells below =
          loadCellPairs(cells, &taps, (long)clamp(move.lowerTap, down.first, down.last) * plane.srcPitch);
      upper = lower;
      if (move.count > 1) {
        const LoadedCells above =
            loadCellPairs(cells, &taps, (long)clamp(pair.low, down.first, down.last) * plane.srcPitch);
        upper = blendCellPairs(cells, &taps, above, plane.order, mask);
      }
      lower = blendCellPairs(cells, &taps, below, plane.order, mask);
    }
    uint levels[MaxItemCells];
    FERRY_FOR_EACH_PIXEL(cells.count) {
      levels[pixel] = levelOfBlend(dstShape, cells, plane, upper.at[pixel], lower.at[pixel], pair.weight);
    }
    storeItemCells(to, cells, levels, inside, whole);
  }
}

typedef struct {
  PlanePair plane;
  FERRY_GLOBAL uchar* to;
  FERRY_GLOBAL const uchar* from;
} ItemPlane;

FERRY_FUNCTION ItemPlane planeOfItem(Item item, int step, const FrameOut* dst, const FrameIn* src,
                                     const PlaneBlending* job) {
  ItemPlane own = {job->planes[0], dst->starts[0], src->starts[0]};
  FERRY_UNROLL
  for (int index = 1; index < (step == 1 ? 3 : 1); ++index) {
    if (item.y >= job->planes[index].itemRow) {
      own.plane = job->planes[index];
      own.to = dst->starts[index];
      own.from = src->starts[index];
    }
  }
  return own;
}

/// The ints are constants. `chromaStep` is 0 for a format without subsampled chroma.
FERRY_KERNEL void blendPlanes(Item item, int registers, int type, int step, int chromaStep, int count, FrameOut dst,
                              FrameIn src, PlaneBlending job) {
  (void)registers;
  const ItemPlane own = planeOfItem(item, step, &dst, &src, &job);
  const uint mask = src.shape.components[0].mask;
  if (chromaStep > 0 && item.y >= job.chromaItemRow) {
    const ItemCells cells = {type, chromaStep, count};
    blendPlane(item, cells, own.to, &dst.shape, own.from, mask, own.plane, &job.chroma, job.itemHeight);
  } else {
    const ItemCells cells = {type, step, count};
    blendPlane(item, cells, own.to, &dst.shape, own.from, mask, own.plane, &job.main, job.itemHeight);
  }
}

FERRY_KERNELS_END
