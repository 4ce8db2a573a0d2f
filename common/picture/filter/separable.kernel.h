#pragma once

#include "picture/filter/filter_bands.kernel.h"

FERRY_KERNELS_BEGIN

/// All but its group memory and its mask.
FERRY_FUNCTION FilterJob jobOfTile(int x, int y, int scaling, const FrameOut* dst, const FrameIn* src,
                                   FERRY_GLOBAL const float* weights, const PlaneFilter* filter) {
  const int period = src->shape.componentCount;
  const int taps = tapCountOf(scaling, filter->tapsAcross);
  const int firstTexel = x * filter->tileTexels;
  const int texels = min(filter->tileTexels, indexOfCell(dst->shape.width, period).texel - firstTexel);
  const int firstRow = y * filter->tileRows;
  FilterJob job;
  job.dst = dst;
  job.src = src;
  job.weights = weights;
  job.filter = filter;
  job.firstCell = firstTexel * period;
  job.cells = texels * period;
  job.firstRow = firstRow;
  job.rows = min(filter->tileRows, dst->shape.height - firstRow);
  job.firstSourceTexel = scaledOffset(scaling, firstTexel) - taps / 2;
  job.sourceCells = (scaledOffset(scaling, texels - 1) + taps) * period;
  return job;
}

/// A group for each tile. The first four arguments are constants; without `wide`, the tile has all its rows.
FERRY_KERNEL void filterCells(Group group, FERRY_GROUP_MEMORY(SeparableTile) tile, int scaling, int cellType,
                              int masked, int wide, FrameOut dst, FrameIn src, FERRY_GLOBAL const uchar* mask,
                              FERRY_GLOBAL const float* weights, PlaneFilter filter) {
  const FilterBuild build = {scaling, cellType, masked != 0, CellsOfRun, (MostPatchRows + masked) / (1 + masked)};
  if (!wide) {
    filter.tileRows = MostTileRows / layersOf(build);
    filter.rowSums = TileSums / MostTileRows;
  }
  FilterJob job = jobOfTile(group.x, group.y, scaling, &dst, &src, weights, &filter);
  job.tile = tile;
  job.mask = mask;
  FERRY_PHASE(group, listSourceRows, &job, scaling);
  FERRY_PHASE(group, sumTileDown, &job, build);
  FERRY_PHASE(group, finishTile, &job, build);
}

/// `cellType` is a constant.
FERRY_KERNEL void filterBands(Group group, FERRY_GROUP_MEMORY(BandedTile) tile, int cellType, FrameOut dst, FrameIn src,
                              FERRY_GLOBAL const float* weights, PlaneFilter filter) {
  const FilterJob job = jobOfTile(group.x, group.y, KeepsSize, &dst, &src, weights, &filter);
  FERRY_PHASE(group, prepareBands, tile, &job);
  FERRY_PHASE(group, sumBandsDown, tile, &job, cellType);
  FERRY_PHASE(group, finishBands, tile, &job, cellType);
}

FERRY_KERNELS_END
