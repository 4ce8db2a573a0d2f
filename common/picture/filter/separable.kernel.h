#pragma once

#include <ferry/kernel/frame_pixels.kernel.h>
#include <ferry/group_kernel.hpp>

#include "picture/filter/taps.kernel.h"
#include "picture/samples/block.kernel.h"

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
} FilterTile;

/// All that the phases take.
typedef struct {
  FERRY_SHARED FilterTile* tile;
  const FrameOut* dst;
  const FrameIn* src;
  FERRY_GLOBAL const uchar* mask;
  /// Those across, and then those down.
  FERRY_GLOBAL const float* weights;
  const PlaneFilter* filter;
  /// The tile in the destination, and the source's cells under it, which may pass the edges.
  int firstCell, cells, firstRow, rows;
  int firstSourceTexel, sourceCells;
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

FERRY_FUNCTION void listSourceRows(GroupItem item, const FilterJob* job, int scaling) {
  const int taps = tapCountOf(scaling, job->filter->tapsDown);
  const int first = scaledOffset(scaling, job->firstRow) - taps / 2;
  for (int index = item.index; index < taps + 4 * MostTileRows; index += FilteringItems) {
    job->tile->sourceRows[index] =
        sampleAtEdge(first + index, job->src->shape.height, scaling, job->filter->edges, false);
  }
}

// Down

FERRY_FUNCTION void loadWindowAs(int type, FilterWindow* window, const FilterJob* job, FilterBuild build, int firstCell,
                                 FERRY_SHARED const int* rows, int count) {
  FERRY_UNROLL
  for (int row = 0; row < count; ++row) {
    FERRY_GLOBAL const uchar* first = addressOfCell(job->src, type, firstCell, rows[row]);
    FERRY_VECTORISE
    for (int cell = 0; cell < build.cells; ++cell) {
      window->at[0][row][cell] = valueOfCell(&job->src->shape, type, 0, cellInRow(first, type, cell));
    }
  }
}

FERRY_FUNCTION void loadWindow(FilterWindow* window, const FilterJob* job, FilterBuild build, int firstCell,
                               FERRY_SHARED const int* rows, int count) {
  const int type = build.cellType == AnyCellType ? job->src->shape.cellType : build.cellType;
  if (type == CellByte) {
    loadWindowAs(CellByte, window, job, build, firstCell, rows, count);
  } else if (type == CellWord) {
    loadWindowAs(CellWord, window, job, build, firstCell, rows, count);
  } else if (type == CellHalf) {
    loadWindowAs(CellHalf, window, job, build, firstCell, rows, count);
  } else {
    loadWindowAs(CellFloat, window, job, build, firstCell, rows, count);
  }
  if (!build.masked) {
    return;
  }
  FERRY_UNROLL
  for (int row = 0; row < count; ++row) {
    FERRY_VECTORISE
    for (int cell = 0; cell < build.cells; ++cell) {
      const int texel = indexOfCell(firstCell + cell, job->src->shape.componentCount).texel;
      window->at[1][row][cell] = (float)(int)maskAt(job->mask, job->filter->mask, texel, rows[row]);
    }
    FERRY_VECTORISE
    for (int cell = 0; cell < build.cells; ++cell) {
      const float weight = window->at[1][row][cell];
      window->at[0][row][cell] = weight > 0.0f ? window->at[0][row][cell] * weight : 0.0f;
    }
  }
}

/// Sums the patch that starts at that cell of the source and that row of the tile, into the tile's `column`.
FERRY_FUNCTION void sumPatchDown(const FilterJob* job, FilterBuild build, int firstCell, int column, int firstRow) {
  const int taps = tapCountOf(build.scaling, job->filter->tapsDown);
  const int tapsAtOnce = build.rows > 1 ? tapCountOf(build.scaling, 7) : 1;
  FERRY_SHARED const int* rows = job->tile->sourceRows + scaledOffset(build.scaling, firstRow);
  FilterSums sums;
  clearSums(&sums, build);
  for (int firstTap = 0; firstTap < taps; firstTap += tapsAtOnce) {
    FilterWindow window;
    loadWindow(&window, job, build, firstCell, rows + firstTap,
               scaledOffset(build.scaling, build.rows - 1) + tapsAtOnce);
    FERRY_UNROLL
    for (int later = 0; later < tapsAtOnce; ++later) {
      const int tap = firstTap + later;
      if (tap < taps) {
        const float weight = build.scaling == KeepsSize ? job->weights[job->filter->tapsAcross + tap] : 0.0f;
        FERRY_UNROLL
        for (int line = 0; line < layersOf(build) * build.rows; ++line) {
          const int row = line % build.rows;
          float* own = sums.at[line / build.rows][row];
          const float* values = window.at[line / build.rows][scaledOffset(build.scaling, row) + later];
          FERRY_VECTORISE
          for (int cell = 0; cell < build.cells; ++cell) {
            own[cell] = addTap(own[cell], values[cell], build.scaling, weight, tap, (firstRow + row) & 1);
          }
        }
      }
    }
  }
  FERRY_UNROLL
  for (int line = 0; line < layersOf(build) * build.rows; ++line) {
    const int row = line % build.rows;
    if (firstRow + row < job->rows) {
      FERRY_SHARED float* first = sumsInTile(job, line / build.rows, firstRow + row) + column;
      FERRY_VECTORISE
      for (int cell = 0; cell < build.cells; ++cell) {
        first[cell] = sums.at[line / build.rows][row][cell];
      }
    }
  }
}

/// A GPU's patch has all the tile's rows.
FERRY_FUNCTION int patchesDown(const FilterJob* job) { return FiltersInRuns ? job->rows : 1; }

FERRY_FUNCTION FilterBuild cellByCell(FilterBuild build) {
  build.cells = 1;
  return build;
}

FERRY_FUNCTION void sumTileDown(GroupItem item, const FilterJob* job, FilterBuild build) {
  const int period = job->src->shape.componentCount;
  const int width = job->src->shape.width;
  FERRY_KEEP_LOOP
  for (int column = item.index * build.cells; column < job->sourceCells;) {
    const int firstCell = job->firstSourceTexel * period + column;
    if (build.cells > 1 && firstCell >= 0 && firstCell + build.cells <= width &&
        column + build.cells <= job->filter->rowSums) {
      for (int row = 0; row < patchesDown(job); ++row) {
        sumPatchDown(job, build, firstCell, column, row);
      }
      column += build.cells;
      continue;
    }
    const CellIndex index = indexOfCell(column, period);
    const int texel = sampleAtEdge(job->firstSourceTexel + index.texel, indexOfCell(width, period).texel, build.scaling,
                                   job->filter->edges, true);
    for (int row = 0; row < patchesDown(job); ++row) {
      sumPatchDown(job, cellByCell(build), texel * period + index.slot, column, row);
    }
    column += FilteringItems;
  }
}

// Across

FERRY_FUNCTION void storePatchAs(int type, const FilterJob* job, FilterBuild build, const FilterSums* results,
                                 int column, int firstRow) {
  const FrameShape* shape = &job->dst->shape;
  const float scale = levelsPerValue(shape);
  const float top = shape->topLevels[0] * (float)(1 << shape->components[0].lowBit);
  const float addedTimes = build.scaling == Doubles && holdsFloats(type) ? job->filter->addedTimes : 0.0f;
  FERRY_UNROLL
  for (int row = 0; row < build.rows; ++row) {
    if (firstRow + row < job->rows) {
      FERRY_GLOBAL uchar* first =
          job->dst->starts[0] +
          offsetInPlane(shape, 0, (job->firstCell + column) * bytesOfCell(type), job->firstRow + firstRow + row);
      FERRY_DETAIL_INDEPENDENT
      for (int cell = 0; cell < build.cells; ++cell) {
        float value = results->at[0][row][cell];
        if (addedTimes != 0.0f) {
          value = fma(value, addedTimes, valueOfCell(shape, type, 0, cellInRow(first, type, cell)));
        }
        setCellInRow(first, type, cell,
                     cellOfShare(shape, type, 0, holdsFloats(type) ? value : clamp(value, 0.0f, top), scale));
      }
    }
  }
}

FERRY_FUNCTION void storePatch(const FilterJob* job, FilterBuild build, const FilterSums* results, int column,
                               int firstRow) {
  const int type = build.cellType == AnyCellType ? job->dst->shape.cellType : build.cellType;
  if (type == CellByte) {
    storePatchAs(CellByte, job, build, results, column, firstRow);
  } else if (type == CellWord) {
    storePatchAs(CellWord, job, build, results, column, firstRow);
  } else if (type == CellHalf) {
    storePatchAs(CellHalf, job, build, results, column, firstRow);
  } else {
    storePatchAs(CellFloat, job, build, results, column, firstRow);
  }
}

/// Makes means of the sums of a mask's weights and of the values that they have weighed.
FERRY_FUNCTION void divideByWeights(FilterSums* sums, const FilterJob* job, FilterBuild build, int column) {
  const float* blacks = job->filter->blacks;
  FERRY_VECTORISE
  for (int cell = 0; cell < build.cells; ++cell) {
    const int slot = indexOfCell(column + cell, job->src->shape.componentCount).slot;
    const float ofPairs[2] = {slot & 1 ? blacks[1] : blacks[0], slot & 1 ? blacks[3] : blacks[2]};
    const float black = slot < 2 ? ofPairs[0] : ofPairs[1];
    FERRY_UNROLL
    for (int row = 0; row < build.rows; ++row) {
      const float weight = sums->at[1][row][cell];
      sums->at[0][row][cell] = weight > 0.0f ? sums->at[0][row][cell] / weight * job->filter->gain : black;
    }
  }
}

/// A GPU's patch may have rows past the tile's, which reach no result.
FERRY_FUNCTION void sumCellsAcross(FilterSums* sums, const FilterJob* job, FilterBuild build, int column,
                                   int firstRow) {
  const int period = job->src->shape.componentCount;
  const int taps = tapCountOf(build.scaling, job->filter->tapsAcross);
  const CellIndex index = indexOfCell(column, period);
  const int first =
      build.scaling == KeepsSize ? column : scaledOffset(build.scaling, index.texel) * period + index.slot;
  clearSums(sums, build);
  for (int tap = 0; tap < taps; ++tap) {
    const float weight = build.scaling == KeepsSize ? job->weights[tap] : 0.0f;
    FERRY_UNROLL
    for (int line = 0; line < layersOf(build) * build.rows; ++line) {
      float* own = sums->at[line / build.rows][line % build.rows];
      const int row = min(firstRow + line % build.rows, job->filter->tileRows - 1);
      FERRY_SHARED const float* values = sumsInTile(job, line / build.rows, row) + (first + tap * period);
      FERRY_VECTORISE
      for (int cell = 0; cell < build.cells; ++cell) {
        own[cell] = addTap(own[cell], values[cell], build.scaling, weight, tap, index.texel & 1);
      }
    }
  }
}

/// For a run that halves or doubles, whose taps do not lie side by side. Each texel is summed as a vector of four
/// cells, and the next overwrites those that it has too many.
FERRY_FUNCTION void sumTexelsAcross(float* sums, FERRY_SHARED const float* values, int scaling, int period,
                                    int column) {
  const int firstTexel = indexOfCell(column, period).texel & ~1;
  const int before = column - firstTexel * period;
  const int taps = tapCountOf(scaling, 0);
  float spread[CellsOfRun + 24];
  values += scaledOffset(scaling, firstTexel) * period;
  for (int at = 0; at < before + CellsOfRun; values += scaledOffset(scaling, 2) * period) {
    FERRY_UNROLL
    for (int parity = 0; parity < 2; ++parity, at += period) {
      FERRY_DETAIL_INDEPENDENT
      for (long cell = 0; cell < 4; ++cell) {
        float sum = 0.0f;
        FERRY_UNROLL
        for (int tap = 0; tap < taps; ++tap) {
          sum =
              addTap(sum, (values + (scaledOffset(scaling, parity) + tap) * period)[cell], scaling, 0.0f, tap, parity);
        }
        (spread + at)[cell] = sum;
      }
    }
  }
  FERRY_VECTORISE
  for (int cell = 0; cell < CellsOfRun; ++cell) {
    sums[cell] = spread[before + cell];
  }
}

FERRY_FUNCTION void finishPatch(const FilterJob* job, FilterBuild build, int column, int firstRow) {
  FilterSums sums;
  if (build.scaling == KeepsSize || build.cells == 1) {
    sumCellsAcross(&sums, job, build, column, firstRow);
  } else {
    for (int layer = 0; layer < layersOf(build); ++layer) {
      sumTexelsAcross(sums.at[layer][0], sumsInTile(job, layer, firstRow), build.scaling,
                      job->src->shape.componentCount, column);
    }
  }
  if (build.masked) {
    divideByWeights(&sums, job, build, column);
  }
  storePatch(job, build, &sums, column, firstRow);
}

FERRY_FUNCTION void finishTile(GroupItem item, const FilterJob* job, FilterBuild build) {
  const int endOfRuns = build.cells > 1 ? job->cells / build.cells * build.cells : 0;
  for (int row = 0; row < patchesDown(job); ++row) {
    for (int column = 0; column < endOfRuns; column += build.cells) {
      finishPatch(job, build, column, row);
    }
    FERRY_KEEP_LOOP
    for (int column = endOfRuns + item.index; column < job->cells; column += FilteringItems) {
      finishPatch(job, cellByCell(build), column, row);
    }
  }
}

/// A group for each tile. The first four arguments are constants; without `wide`, the tile has all its rows.
FERRY_KERNEL void filterCells(Group group, FERRY_GROUP_MEMORY(FilterTile) tile, int scaling, int cellType, int masked,
                              int wide, FrameOut dst, FrameIn src, FERRY_GLOBAL const uchar* mask,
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
