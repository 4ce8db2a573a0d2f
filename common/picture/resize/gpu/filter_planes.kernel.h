#pragma once

#include "picture/resize/gpu/sum_down.kernel.h"

// Filtering for the commonest resizes: each pass reads one grid, nothing is padding, and the ratio is so moderate that
// a band's source fits the group memory whole. A group then works all its weights out once, and a band costs only its
// sums. They are the sums of filter.kernel.h, in the same order.
FERRY_KERNELS_BEGIN

enum { MaxKeptTaps = 12, KeptRows = 168 };

typedef struct {
  float4 sums[SumSlots];
  /// Each band has `bandRows` of them.
  float4 weights[KeptRows];
  float4 factors[MaxBands];
  /// For each item, from its first tap on.
  float across[MaxKeptTaps][FilterItems];
  Footprint rows[BandRows * MaxBands];
  PlaneRows planes;
} KeptTile;

/// One pass, on its source's grid.
typedef struct {
  Axes axes;
  Profile across, down;
  /// The output's size; the most source rows of a band, rounded up to an even number; and the most taps of a column.
  int width, height, lastColumn;
  int bandRows, taps;
  int unused;
} KeptPass;

/// Leaves the item's weights in the tile, and gives their factor.
FERRY_FUNCTION float keepColumnWeights(FERRY_SHARED KeptTile* tile, const KeptPass* pass, Footprint footprint) {
  float sum = 0.0f;
  FERRY_KEEP_LOOP
  for (int first = 0; first < pass->taps; first += TapsAtOnce) {
    float weights[TapsAtOnce];
    weighSamples(weights, TapsAtOnce, pass->across, footprint, footprint.first + first);
    FERRY_UNROLL
    for (int tap = 0; tap < TapsAtOnce; ++tap) {
      tile->across[first + tap][indexInGroup()] = weights[tap];
      sum += weights[tap];
    }
  }
  return normalisationOf(sum, 0.0f, 1.0f).factor;
}

FERRY_FUNCTION FERRY_SHARED float* keptWeightsOfRow(FERRY_SHARED KeptTile* tile, const KeptPass* pass, int row) {
  return (FERRY_SHARED float*)(tile->weights + (uint)row / BandRows * (uint)pass->bandRows) + (uint)row % BandRows;
}

/// Four items share each output row. The first of them then sums its weights, after a barrier.
FERRY_FUNCTION void keepRowWeights(FERRY_SHARED KeptTile* tile, const KeptPass* pass, int bands) {
  FERRY_FOR_OWN_ITEMS(FilterItems) {
    const int row = (int)((uint)ownItem() % (BandRows * MaxBands));
    const int band = row / BandRows;
    FERRY_SHARED float* weights = keptWeightsOfRow(tile, pass, row);
    const int top = tile->rows[band * BandRows].first;
    FERRY_KEEP_LOOP
    for (int first = ownItem() / (BandRows * MaxBands) * 2; band < bands && first < pass->bandRows; first += 8) {
      float two[2];
      weighSamples(two, 2, pass->down, tile->rows[row], top + first);
      weights[BandRows * first] = two[0] * firstBoost(true);
      weights[BandRows * (first + 1)] = two[1] * firstBoost(true);
    }
  }
  groupBarrier();
  FERRY_FOR_OWN_ITEMS(FilterItems) {
    if (ownItem() < BandRows * bands) {
      const float sum = sumOfRowWeights(keptWeightsOfRow(tile, pass, ownItem()), pass->bandRows, 0.0f, true);
      ((FERRY_SHARED float*)tile->factors)[ownItem()] = normalisationOf(sum, 0.0f, 1.0f).factor * laterBoost(true);
    }
  }
}

/// `first` counts from the tile's left. Taps past the last one read it again, with no weight.
FERRY_FUNCTION void sumKeptAcross(Pixels* pixels, FERRY_SHARED const KeptTile* tile, int components, const Lanes* lanes,
                                  int taps, int first, int last) {
  FERRY_UNROLL
  for (int tap = 0; tap < MaxKeptTaps; ++tap) {
    if (tap > 0 && tap % 2 == 0 && tap >= taps) {
      break;
    }
    const float weight = tile->across[tap][indexInGroup()];
    FERRY_SHARED const float4* slots = tile->sums + slotOf(min(first + tap, last));
    FERRY_FOR_EACH_COMPONENT(components) {
      const float4 sums = slots[lanes->of[component] * slotsOfLane(lanes->count)];
      FERRY_FOR_EACH_PIXEL(BandRows) {
        pixels->at[component][pixel] = fma(elementOf(sums, pixel), weight, pixels->at[component][pixel]);
      }
    }
  }
}

/// `type`, `components` and `step` are constants.
FERRY_FUNCTION void filterKept(FERRY_SHARED KeptTile* tile, int type, int components, int step, int stored,
                               const FrameOut* dst, const Output* output, FrameIn frame, const Input* input,
                               const KeptPass* pass, int left, int width, int top) {
  const int own = (int)indexInGroup();
  const int height = min(output->tileHeight, pass->height - top);
  // The cells go to lanes in the components' order, so that summing across knows where each lies.
  CellLanes cellLanes = {step, 0, 0U};
  FERRY_FOR_EACH_COMPONENT(components) {
    cellLanes.order |= (uint)cellLanes.count << (4 * frame.shape.components[component].first);
    frame.shape.components[component].step = step;
    frame.shape.components[component].first = cellLanes.count++;
  }
  const Lanes lanes = lanesOf(&frame.shape, components, false);
  const Footprint column =
      footprintOf(pass->axes.across, pass->across, min(left + min(own, width - 1), pass->lastColumn));
  FERRY_FOR_OWN_ITEMS(FilterItems) {
    const int row = ownItem() - 32;
    if (ownItem() == 0) {
      tile->planes.left = column.first & ~3;
      describePlaneRows(&tile->planes, &frame, components, lanes);
    } else if (ownItem() == FilterItems - 1) {
      tile->planes.right = column.last;
    } else if (row >= 0 && row < BandRows * MaxBands) {
      tile->rows[row] = footprintOf(pass->axes.down, pass->down, top + min(row, height - 1));
    }
  }
  groupBarrier();
  Piece piece = {tile->planes.left, tile->planes.right + 1 - tile->planes.left, tile->rows[0].first, 0, false};
  const int cellBytes = bytesOfCell(type);
  prefetchPiece(&tile->planes, step * cellBytes, step == 1 ? lanes.count : 1, piece, piece.top,
                tile->rows[BandRows - 1].last);
  const float factor = keepColumnWeights(tile, pass, column);
  keepRowWeights(tile, pass, (height + BandRows - 1) / BandRows);
  FERRY_KEEP_LOOP
  for (int band = 0; BandRows * band < height; ++band) {
    const int bottom = tile->rows[BandRows * band + BandRows - 1].last;
    piece.top = tile->rows[BandRows * band].first;
    piece.rows = bottom + 1 - piece.top;
    prefetchPiece(&tile->planes, step * cellBytes, step == 1 ? lanes.count : 1, piece, bottom + 1,
                  tile->rows[min(BandRows * band + 2 * BandRows, (int)(BandRows * MaxBands)) - 1].last);
    sumCellsDown(tile->sums, tile->weights + band * pass->bandRows, &tile->planes, &frame.shape, type, cellBytes,
                 FewRowsInFlight, cellLanes, piece);
    groupBarrier();
    if (own < width) {
      Pixels pixels;
      clearPixels(&pixels, BandRows);
      sumKeptAcross(&pixels, tile, components, &lanes, pass->taps, column.first - piece.left, column.last - piece.left);
      scaleSums(&pixels, components, factor, tile->factors[band]);
      finishPixels(&pixels, BandRows, input, components, false);
      const PixelLine line = {left + own, top + BandRows * band, 0, 1, BandRows, height - BandRows * band};
      storeLine(dst, stored, false, output, components, line, &pixels);
    }
    groupBarrier();
  }
}

/// The ints before `stored` are constants. A pass reads `components`, which lie `step` cells apart, and writes those
/// of the same numbers. If they are only the first, a chroma pass reads chroma that lies `chromaStep` apart.
FERRY_KERNEL void filterPlanes(Item item, int registers, int type, int components, int step, int chromaStep, int stored,
                               FrameOut dst, Output output, Input input, FrameIn src, KeptPass main, KeptPass chroma,
                               GroupMemory memory) {
  (void)registers;
  assumePlain(&dst, &src, &input, false, false, false);
  input.mapping = MapEach;
  output.normalises = 0;
  FERRY_SHARED KeptTile* tile = (FERRY_SHARED KeptTile*)memory.chunks;
  // The host has made sure that it is one of these three.
  const int unlessBytes = components == AllComponents && stored == CellQuad ? (int)CellQuad : (int)CellWord;
  const int cells = stored == CellByte ? (int)CellByte : unlessBytes;
  if (chromaStep > 0 && item.y >= output.chromaItemRow) {
    FERRY_FOR_EACH_PART_OF_TILE(output.tileWidth, chroma.width) {
      filterKept(tile, type, ChromaComponents, chromaStep, cells, &dst, &output, src, &input, &chroma, left, width,
                 (item.y - output.chromaItemRow) * output.tileHeight);
    }
  } else {
    FERRY_FOR_EACH_PART_OF_TILE(output.tileWidth, main.width) {
      filterKept(tile, type, components, step, cells, &dst, &output, src, &input, &main, left, width,
                 item.y * output.tileHeight);
    }
  }
}

FERRY_KERNELS_END
