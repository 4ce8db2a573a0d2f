#pragma once

#include "picture/resize/gpu/items.kernel.h"
#include "runtime/launch/turns.kernel.h"

// The group memory of the filtering kernel. A tile goes in *bands* of four rows, and every float4 here holds one number
// for each row of the band.
FERRY_KERNELS_BEGIN

enum { FilterItems = 128, BandRows = 4, MaxBands = 8, WeightedRows = 72, SumSlots = 1152, TapsAtOnce = 4 };

/// What an output column or row takes from the source.
typedef struct {
  Footprint footprint;
  /// For `normalisationOf`.
  float outside, share;
} Reach;

typedef struct {
  /// For each plane that is read, where its top row starts.
  FERRY_GLOBAL const uchar* tops[4];
  int pitches[4];
  /// The source columns that the tile needs.
  int left, right;
} PlaneRows;

/// All about a grid that is the same for each band. It is kept here because registers are scarcer.
typedef struct {
  Profile across, down;
  PlaneRows planes;
  /// For each component, the first slot of its lane.
  int lanes[4];
  int components, step, laneCount, byPixels;
  int shiftX, shiftY;
  /// The last row that the frame has.
  int lastRow;
  int unused;
  Reach columns[FilterItems], rows[BandRows * MaxBands];
} GridJob;

typedef struct {
  /// Source columns that have been summed down. Each cell of a texel, or each plane, has a *lane* of its own.
  float4 sums[SumSlots];
  float4 weights[WeightedRows];
  /// The sums of the weights so far, and the two parts of their Normalisation.
  float4 inside, factors, coverages;
  GridJob grids[2];
} FilterTile;

/// Items keep their sums from one barrier to the next, so one that runs alone takes its tile a column at a time. This
/// repeats a statement for each such part of the group's tile, with its `left` and `width`.
#define FERRY_FOR_EACH_PART_OF_TILE(tileWidth, passWidth)                      \
  for (int part = 0, left = (int)groupIndex() * (tileWidth),                   \
           width = min(ferry_runsAlone ? 1 : (tileWidth), (passWidth) - left); \
       part < turnsOfGroup(tileWidth) && left < (passWidth); ++part, ++left)

/// With a gap after every eight, items that read every second, fourth or eighth sample meet in no bank.
FERRY_FUNCTION int slotOf(int sample) { return sample + (sample >> 3); }

FERRY_FUNCTION int slotsOfLane(int lanes) {
  if (lanes == 3) {
    return SumSlots / 3;
  }
  return SumSlots >> (lanes >> 1);
}

/// A multiple of four, so that the next piece of a row starts as aligned as this one.
FERRY_FUNCTION int samplesOfLane(int lanes) {
  if (lanes == 3) {
    return SumSlots / 3 * 8 / 9 / 4 * 4;
  }
  return SumSlots * 8 / 9 >> (lanes >> 1);
}

/// How a grid's components lie in the lanes.
typedef struct {
  /// The cells from one sample to the next in memory. With 1, each component has a plane of its own.
  int step;
  int count;
  int of[4];
} Lanes;

/// With `byPixels`, the components are read one by one, as if they were planes.
FERRY_FUNCTION Lanes lanesOf(const FrameShape* shape, int components, bool byPixels) {
  Lanes lanes = {1, 0, {0, 0, 0, 0}};
  FERRY_FOR_EACH_COMPONENT(components) {
    lanes.step = byPixels ? 1 : shape->components[component].step;
    lanes.of[component] = lanes.step == 1 ? lanes.count : shape->components[component].first;
    lanes.count = lanes.step == 1 ? lanes.count + 1 : lanes.step;
  }
  return lanes;
}

FERRY_FUNCTION void describePlaneRows(FERRY_SHARED PlaneRows* planes, const FrameIn* frame, int components,
                                      Lanes lanes) {
  FERRY_FOR_EACH_COMPONENT(components) {
    const int plane = lanes.step == 1 ? lanes.of[component] : 0;
    planes->tops[plane] = frame->starts[component] + frame->shape.components[component].topRow;
    planes->pitches[plane] = (int)frame->shape.components[component].pitch;
  }
}

/// Whether the source cannot be summed as the raw cells of its rows.
FERRY_FUNCTION bool readsByPixels(const Input* input) {
  return input->mapping == MapFirst || !hasCellForEachSample(&input->shape);
}

/// A piece of the source that fits the group memory.
typedef struct {
  int left, columns;
  int top, rows;
  /// Whether rows above it have been summed already.
  bool continues;
} Piece;

/// With `anyFloats`, an infinity or a NaN must not reach a row in which it has no weight.
FERRY_FUNCTION float4 addWeighted(float4 sums, float value, float4 weights, bool anyFloats) {
  if (anyFloats) {
    return make_float4(addUnlessWeightless(sums.x, value, weights.x), addUnlessWeightless(sums.y, value, weights.y),
                       addUnlessWeightless(sums.z, value, weights.z), addUnlessWeightless(sums.w, value, weights.w));
  }
  return make_float4(fma(value, weights.x, sums.x), fma(value, weights.y, sums.y), fma(value, weights.z, sums.z),
                     fma(value, weights.w, sums.w));
}

/// Adds an output row's weights, which lie as in a tile, to `sum`.
FERRY_FUNCTION float sumOfRowWeights(FERRY_SHARED const float* weights, int rows, float sum, bool faint) {
  for (int row = 0; row < rows; ++row) {
    sum = fma(weights[BandRows * row], 1.0f / firstBoost(faint), sum);
  }
  return sum;
}

FERRY_FUNCTION void scaleSums(Pixels* pixels, int components, float across, float4 down) {
  FERRY_FOR_EACH_COMPONENT(components) {
    FERRY_FOR_EACH_PIXEL(BandRows) { pixels->at[component][pixel] *= across * elementOf(down, pixel); }
  }
}

FERRY_KERNELS_END
