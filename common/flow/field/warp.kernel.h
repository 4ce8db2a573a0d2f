#pragma once

#include <ferry/frame_kernel.hpp>

#include "flow/field/fields.kernel.h"
#include "picture/samples/runs.kernel.h"

// Moves each sample of a frame by the motion at its own place, in levels, so that no colour is converted.
FERRY_KERNELS_BEGIN

/// How the samples of one subsampling move.
typedef struct {
  FieldReading reading;
  /// Samples moved for each pixel of motion.
  float2 gain;
  int2 lastSample;
} WarpedGrid;

typedef struct {
  Between x, y;
} WarpTaps;

FERRY_FUNCTION WarpTaps warpTapsOf(ConstPlane motion, WarpedGrid grid, int x, int y) {
  const Item sample = {x, y, 0};
  const float2 moved = readField(motion, grid.reading, sample) * grid.gain;
  const WarpTaps taps = {between((float)x + moved.x, grid.lastSample.x),
                         between((float)y + moved.y, grid.lastSample.y)};
  return taps;
}

/// The corners go row by row.
FERRY_FUNCTION float mixCorners(const float* corners, WarpTaps taps) {
  return mix(mix(corners[0], corners[1], taps.x.weight), mix(corners[2], corners[3], taps.x.weight), taps.y.weight);
}

FERRY_FUNCTION int2 cornerOf(WarpTaps taps, int corner) {
  return make_int2(corner % 2 == 0 ? taps.x.low : taps.x.high, corner < 2 ? taps.y.low : taps.y.high);
}

FERRY_FUNCTION float warpedLevel(const FrameIn* src, int component, WarpTaps taps) {
  const ComponentShape own = src->shape.components[component];
  float corners[4];
  FERRY_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const int2 at = cornerOf(taps, corner);
    corners[corner] = readSample(src, component, at.x << own.shiftX, at.y << own.shiftY);
  }
  if (holdsFloats(src->shape.cellType)) {
    return mixFloats(mixFloats(corners[0], corners[1], taps.x.weight), mixFloats(corners[2], corners[3], taps.x.weight),
                     taps.y.weight);
  }
  // The float for 2 to the power of minus the lowest bit.
  return mixCorners(corners, taps) * as_float((uint)(127 - own.lowBit) << 23);
}

/// An item is a pixel, with the samples that it leads.
FERRY_KERNEL void warpPixel(Item item, FrameOut dst, FrameIn src, ConstPlane motion, WarpedGrid pixels,
                            WarpedGrid chroma) {
  const WarpTaps taps = warpTapsOf(motion, pixels, item.x, item.y);
  const ComponentShape second = src.shape.components[1];
  float levels[4] = {warpedLevel(&src, 0, taps), 0.0f, 0.0f, 0.0f};
  if (leadsSample(&src.shape, 1, item.x, item.y)) {
    const WarpTaps own = second.shiftX ? warpTapsOf(motion, chroma, item.x >> 1, item.y >> second.shiftY) : taps;
    levels[1] = warpedLevel(&src, 1, own);
    levels[2] = warpedLevel(&src, 2, own);
  }
  if (src.shape.componentCount == 4) {
    levels[3] = readsAlpha(&src.shape) ? warpedLevel(&src, 3, taps) : dst.shape.topLevels[3];
  }
  writeLevels(&dst, item.x, item.y, levels);
}

/// The same for aligned frames of four bytes that are all samples, and a field of float vectors. A texel moves as one
/// run.
FERRY_KERNEL void warpRgbaPixel(Item item, FrameOut dst, FrameIn src, ConstPlane motion, WarpedGrid pixels) {
  pixels.reading.kind = CellVector;
  const WarpTaps taps = warpTapsOf(motion, pixels, item.x, item.y);
  const TexelShape texel = texelOf(layoutAt(LayoutRgba), 0);
  const Block pixel = {item.x, item.y, 1, 0, 0, true, false, true};
  float corners[4][4];
  FERRY_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const int2 at = cornerOf(taps, corner);
    Run run;
    loadRun(&run, src.starts[0] + offsetOfRun(&src.shape, texel, at.x, at.y), 4, 0, pixel);
    FERRY_UNROLL
    for (int component = 0; component < 4; ++component) {
      corners[component][corner] = valueInRun(&run, &src.shape, texel, component, 0, component, pixel);
    }
  }
  uint cells[4];
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    cells[component] = levelOfShare(mixCorners(corners[component], taps), 1.0f);
  }
  Run run;
  setTexel(&run, texel, 0, cells, pixel);
  storeRun(dst.starts[0] + offsetOfRun(&dst.shape, texel, item.x, item.y), &run, 4, pixel);
}

FERRY_KERNELS_END
