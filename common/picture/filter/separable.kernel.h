#pragma once

#include "picture/filter/filter_across.kernel.h"
#include "picture/filter/filter_down.kernel.h"

FERRY_KERNELS_BEGIN

/// A group for each tile. The first four arguments are constants; without `wide`, the tile has all its rows.
FERRY_KERNEL void filterCells(Group group, FERRY_GROUP_MEMORY(SeparableTile) tile, int scaling, int cellType,
                              int masked, int wide, FrameOut dst, FrameIn src, FERRY_GLOBAL const uchar* mask,
                              FERRY_GLOBAL const float* weights, PlaneFilter filter) {
  const FilterBuild build = {scaling, cellType, masked != 0, CellsOfRun, (MostPatchRows + masked) / (1 + masked)};
  if (!wide) {
    filter.tileRows = MostTileRows / layersOf(build);
    filter.rowSums = TileSums / MostTileRows;
  }
  const int period = src.shape.componentCount;
  const int taps = tapCountOf(scaling, filter.tapsAcross);
  const int firstTexel = group.x * filter.tileTexels;
  const int texels = min(filter.tileTexels, indexOfCell(dst.shape.width, period).texel - firstTexel);
  const int firstRow = group.y * filter.tileRows;
  const FilterJob job = {tile,
                         &dst,
                         &src,
                         mask,
                         weights,
                         &filter,
                         firstTexel * period,
                         texels * period,
                         firstRow,
                         min(filter.tileRows, dst.shape.height - firstRow),
                         scaledOffset(scaling, firstTexel) - taps / 2,
                         (scaledOffset(scaling, texels - 1) + taps) * period};
  FERRY_PHASE(group, listSourceRows, &job, scaling);
  FERRY_PHASE(group, sumTileDown, &job, build);
  FERRY_PHASE(group, finishTile, &job, build);
}

FERRY_KERNELS_END
