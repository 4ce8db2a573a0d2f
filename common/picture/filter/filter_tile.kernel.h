#pragma once

#include <ferry/kernel/frame_pixels.kernel.h>
#include <ferry/group_kernel.hpp>

#include "picture/filter/taps.kernel.h"
#include "picture/samples/block.kernel.h"
#include "runtime/launch/turns.kernel.h"

// A separable filter over one plane. A group makes a tile of a few rows: it sums down the source's columns into its
// memory, and then across. A cell's neighbour in its channel lies one texel away, so channels need no code.
//
// An item works on a *patch* at a time. On a GPU that is one cell of several rows, which share their loads, and no
// access needs alignment. On the CPU it is a run of cells in one row. Each sum has the same order in both.
FERRY_KERNELS_BEGIN

enum { FiltersInRuns = (int)MaxBlockWidth > (int)MaxNarrowWidth };
enum { FilteringItems = FiltersInRuns ? 1 : 256, CellsOfRun = FiltersInRuns ? 64 : 1 };
enum {
  TileSums = 6144,
  MostTileRows = 8,
  MostPatchRows = FiltersInRuns ? 1 : MostTileRows,
  MostWindowRows = FiltersInRuns ? 1 : 19
};
enum { AnyCellType = -1 };

/// Its fields are constants.
typedef struct {
  int scaling, cellType;
  bool masked;
  /// Of a patch.
  int cells, rows;
} FilterBuild;

typedef struct {
  MaskRows mask;
  /// With a mask: the value where nothing is in reach, for each cell of a texel, and the sum of all weights.
  float blacks[4];
  float gain;
  /// For doubling. Zero to overwrite the destination, and else the factor with which results are added to it.
  float addedTimes;
  int tapsAcross, tapsDown;
  int edges;
  /// A tile's outputs. The texels are even, as are the rows for doubling.
  int tileTexels, tileRows;
  /// The sums that a row of the tile has room for: a multiple of CellsOfRun.
  int rowSums;
} PlaneFilter;

typedef struct {
  /// Row by row; with a mask, the sums of the weights follow those of the values. The last few are spare.
  float sums[TileSums + 16];
  int sourceRows[MostFilterTaps + 4 * MostTileRows];
} SeparableTile;

/// All that the phases take.
typedef struct {
  const FrameOut* dst;
  const FrameIn* src;
  /// Those across, and then those down.
  FERRY_GLOBAL const float* weights;
  const PlaneFilter* filter;
  /// The tile in the destination, and the source's cells under it, which may pass the edges.
  int firstCell, cells, firstRow, rows;
  int firstSourceTexel, sourceCells;
  FERRY_SHARED SeparableTile* tile;
  FERRY_GLOBAL const uchar* mask;
} FilterJob;

/// Values, and with a mask their weights.
typedef struct {
  float at[2][MostWindowRows][CellsOfRun];
} FilterWindow;

typedef struct {
  float at[2][MostPatchRows][CellsOfRun];
} FilterSums;

FERRY_FUNCTION int layersOf(FilterBuild build) { return build.masked ? 2 : 1; }

FERRY_FUNCTION void clearSums(FilterSums* sums, FilterBuild build) {
  FERRY_UNROLL
  for (int line = 0; line < layersOf(build) * build.rows; ++line) {
    FERRY_UNROLL
    for (int cell = 0; cell < build.cells; ++cell) {
      sums->at[line / build.rows][line % build.rows][cell] = 0.0f;
    }
  }
}

FERRY_FUNCTION FERRY_SHARED float* sumsInTile(const FilterJob* job, int layer, int row) {
  return job->tile->sums + (layer * job->filter->tileRows + row) * job->filter->rowSums;
}

/// A GPU's patch has all the tile's rows.
FERRY_FUNCTION int patchesDown(const FilterJob* job) { return FiltersInRuns ? job->rows : 1; }

FERRY_FUNCTION FilterBuild cellByCell(FilterBuild build) {
  build.cells = 1;
  return build;
}

FERRY_KERNELS_END
