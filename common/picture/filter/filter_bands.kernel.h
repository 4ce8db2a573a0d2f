#pragma once

#include "picture/filter/filter_across.kernel.h"
#include "picture/filter/filter_down.kernel.h"
#include "picture/samples/elements.kernel.h"

// A GPU's build of a short filter that keeps the size and has no mask. Its time would go into reading group memory a
// number at a time, so here the tile is two *bands* of four rows, with a float4 for each column of a band, and weights
// and rows are read four at a time too. The sums are those of `filterCells`, in the same order.
FERRY_KERNELS_BEGIN

enum { MostBandedTaps = 64, BandedColumns = TileSums / MostTileRows };

typedef struct {
  float4 sums[2][BandedColumns];
  float4 across[MostBandedTaps / 4], down[MostBandedTaps / 4];
  int4 sourceRows[MostBandedTaps / 4 + 2];
} BandedTile;

FERRY_FUNCTION void prepareBands(GroupItem item, FERRY_SHARED BandedTile* tile, const FilterJob* job) {
  const PlaneFilter* filter = job->filter;
  if (item.index < (int)MostBandedTaps + MostTileRows) {
    ((FERRY_SHARED int*)tile->sourceRows)[item.index] = sampleAtEdge(
        job->firstRow - filter->tapsDown / 2 + item.index, job->src->shape.height, KeepsSize, filter->edges, false);
  }
  if (item.index < filter->tapsAcross) {
    ((FERRY_SHARED float*)tile->across)[item.index] = job->weights[item.index];
  }
  if (item.index < filter->tapsDown) {
    ((FERRY_SHARED float*)tile->down)[item.index] = job->weights[filter->tapsAcross + item.index];
  }
}

/// The frame's pitch fits an int.
FERRY_FUNCTION void loadFourRows(float* values, const FrameShape* shape, int type, FERRY_GLOBAL const uchar* top,
                                 int4 rows) {
  const int each[4] = {rows.x, rows.y, rows.z, rows.w};
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    FERRY_GLOBAL const uchar* at = ferry_advance(top, each[index], (int)shape->components[0].pitch);
    values[index] = valueOfCell(shape, type, 0, cellInRow(at, type, 0));
  }
}

FERRY_FUNCTION void sumBandsDown(GroupItem item, FERRY_SHARED BandedTile* tile, const FilterJob* job, int type) {
  const FrameShape* shape = &job->src->shape;
  const int period = shape->componentCount;
  const int taps = job->filter->tapsDown;
  FERRY_KEEP_LOOP
  for (int column = item.index; column < job->sourceCells; column += FilteringItems) {
    const CellIndex index = indexOfCell(column, period);
    const int texel = sampleAtEdge(job->firstSourceTexel + index.texel, indexOfCell(shape->width, period).texel,
                                   KeepsSize, job->filter->edges, true);
    FERRY_GLOBAL const uchar* top = addressOfCell(job->src, type, texel * period + index.slot, 0);
    float sums[MostTileRows] = {0.0f};
    float window[2 * MostTileRows] = {0.0f};
    loadFourRows(window, shape, type, top, tile->sourceRows[0]);
    loadFourRows(window + 4, shape, type, top, tile->sourceRows[1]);
    FERRY_KEEP_LOOP
    for (int first = 0; first < taps; first += MostTileRows) {
      loadFourRows(window + 8, shape, type, top, tile->sourceRows[first / 4 + 2]);
      if (first + 5 < taps) {
        loadFourRows(window + 12, shape, type, top, tile->sourceRows[first / 4 + 3]);
      }
      const float4 weights[2] = {tile->down[first / 4], tile->down[first / 4 + 1]};
      FERRY_UNROLL
      for (int tap = 0; tap < MostTileRows; ++tap) {
        // The number of taps is odd.
        if (tap % 2 == 1 && first + tap >= taps) {
          break;
        }
        FERRY_UNROLL
        for (int row = 0; row < MostTileRows; ++row) {
          sums[row] = fma(window[row + tap], elementOf(weights[tap / 4], tap % 4), sums[row]);
        }
      }
      FERRY_UNROLL
      for (int row = 0; row < MostTileRows; ++row) {
        window[row] = window[row + MostTileRows];
      }
    }
    tile->sums[0][column] = make_float4(sums[0], sums[1], sums[2], sums[3]);
    tile->sums[1][column] = make_float4(sums[4], sums[5], sums[6], sums[7]);
  }
}

FERRY_FUNCTION void finishBands(GroupItem item, FERRY_SHARED const BandedTile* tile, const FilterJob* job, int type) {
  const FrameShape* shape = &job->dst->shape;
  const int period = shape->componentCount;
  const int taps = job->filter->tapsAcross;
  FERRY_KEEP_LOOP
  for (int column = item.index; column < job->cells; column += FilteringItems) {
    float sums[MostTileRows] = {0.0f};
    FERRY_SHARED const float4* values = tile->sums[0] + column;
    FERRY_KEEP_LOOP
    for (int first = 0; first < taps; first += 4) {
      const float4 weights = tile->across[first / 4];
      FERRY_UNROLL
      for (int tap = 0; tap < 4; ++tap, values += period) {
        if (tap % 2 == 1 && first + tap >= taps) {
          break;
        }
        const float4 bands[2] = {values[0], values[BandedColumns]};
        FERRY_UNROLL
        for (int row = 0; row < MostTileRows; ++row) {
          sums[row] = fma(elementOf(bands[row / 4], row % 4), elementOf(weights, tap), sums[row]);
        }
      }
    }
    FERRY_GLOBAL const uchar* top =
        job->dst->starts[0] + offsetInPlane(shape, 0, (job->firstCell + column) * bytesOfCell(type), job->firstRow);
    FERRY_UNROLL
    for (int row = 0; row < MostTileRows; ++row) {
      if (row < job->rows) {
        FERRY_GLOBAL uchar* at = (FERRY_GLOBAL uchar*)ferry_advance(top, row, (int)shape->components[0].pitch);
        setCellInRow(at, type, 0, cellOfFiltered(shape, type, sums[row]));
      }
    }
  }
}

FERRY_KERNELS_END
