#pragma once

#include "picture/filter/filter_tile.kernel.h"

// The first half of a separable filter: from the source's columns into the tile.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION void listSourceRows(GroupItem item, const FilterJob* job, int scaling) {
  const int taps = tapCountOf(scaling, job->filter->tapsDown);
  const int first = scaledOffset(scaling, job->firstRow) - taps / 2;
  for (int index = item.index; index < taps + 4 * MostTileRows; index += FilteringItems) {
    job->tile->sourceRows[index] =
        sampleAtEdge(first + index, job->src->shape.height, scaling, job->filter->edges, false);
  }
}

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
            own[cell] = addFilterTap(own[cell], values[cell], build.scaling, weight, tap, (firstRow + row) & 1);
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

FERRY_KERNELS_END
