#pragma once

#include "picture/filter/filter_tile.kernel.h"

// The second half of a separable filter: along the tile's rows into the destination.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION uint cellOfFiltered(const FrameShape* shape, int type, float value) {
  const float top = shape->topLevels[0] * (float)(1 << shape->components[0].lowBit);
  return cellOfShare(shape, type, 0, holdsFloats(type) ? value : clamp(value, 0.0f, top), levelsPerValue(shape));
}

FERRY_FUNCTION void storePatchAs(int type, const FilterJob* job, FilterBuild build, const FilterSums* results,
                                 int column, int firstRow) {
  const FrameShape* shape = &job->dst->shape;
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
        setCellInRow(first, type, cell, cellOfFiltered(shape, type, value));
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
        own[cell] = addFilterTap(own[cell], values[cell], build.scaling, weight, tap, index.texel & 1);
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
          sum = addFilterTap(sum, (values + (scaledOffset(scaling, parity) + tap) * period)[cell], scaling, 0.0f, tap,
                             parity);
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

FERRY_FUNCTION void finishFilterPatch(const FilterJob* job, FilterBuild build, int column, int firstRow) {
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
      finishFilterPatch(job, build, column, row);
    }
    FERRY_KEEP_LOOP
    for (int column = endOfRuns + item.index; column < job->cells; column += FilteringItems) {
      finishFilterPatch(job, cellByCell(build), column, row);
    }
  }
}

FERRY_KERNELS_END
