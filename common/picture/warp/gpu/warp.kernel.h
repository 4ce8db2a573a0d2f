#pragma once

#include "picture/warp/gpu/inside.kernel.h"

// A GPU's warp. An item takes a short column of one pass, so that items side by side read and write side by side.
FERRY_KERNELS_BEGIN

/// One sample of each of the grid's components, from two taps at a time.
FERRY_FUNCTION void sampleTaps(float* sums, const FrameIn* frame, const Input* input, const Grid* grid, TapAxis across,
                               TapAxis down, float2 position) {
  const bool anyFloats = frame->shape.keepsFloats != 0;
  const TapSpan columns = spanAt(across, position.x);
  const TapSpan rows = spanAt(down, position.y);
  for (int row = 0; row < down.taps; ++row) {
    const int y[2] = {sampleOfSpan(down, rows, row), sampleOfSpan(down, rows, row)};
    float ofRow[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int tap = 0; tap < across.taps; tap += 2) {
      const int x[2] = {sampleOfSpan(across, columns, tap), sampleOfSpan(across, columns, tap + 1)};
      Pixels taken;
      clearPixels(&taken, 2);
      readTaps(&taken, 2, frame, grid, x, y);
      if (input->mapping == MapFirst) {
        mapFirst(&taken, 2, input, grid->components);
      }
      FERRY_FOR_EACH_COMPONENT(AllComponents) {
        FERRY_FOR_EACH_PIXEL(2) {
          ofRow[component] = addTap(ofRow[component], taken.at[component][pixel],
                                    weightInSpan(across, columns, tap + pixel), anyFloats);
        }
      }
    }
    FERRY_FOR_EACH_COMPONENT(AllComponents) {
      sums[component] = addTap(sums[component], ofRow[component], weightInSpan(down, rows, row), anyFloats);
    }
  }
}

/// For any positions. It takes one pixel at a time, and since registers cannot be indexed the others then move up.
FERRY_FUNCTION void sampleAnywhere(Pixels* pixels, Positions* at, const FrameIn* frame, const Input* input,
                                   const Grid* grid, Sampling how, int border) {
  const TapAxis across = tapAxisOf(grid, how.taps, border, false);
  const TapAxis down = tapAxisOf(grid, how.taps, border, true);
  const int last = how.pixels - 1;
  FERRY_KEEP_LOOP
  for (int turn = 0; turn < how.pixels; ++turn) {
    const float coverage = coverageAt(across, at->x[0]) * coverageAt(down, at->y[0]);
    float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    if (coverage != 0.0f) {
      sampleTaps(sums, frame, input, grid, across, down, make_float2(at->x[0], at->y[0]));
    }
    FERRY_FOR_EACH_PIXEL(last) {
      at->x[pixel] = at->x[pixel + 1];
      at->y[pixel] = at->y[pixel + 1];
      pixels->coverage[pixel] = pixels->coverage[pixel + 1];
    }
    pixels->coverage[last] = coverage;
    FERRY_FOR_EACH_COMPONENT(grid->components) {
      FERRY_FOR_EACH_PIXEL(last) { pixels->at[component][pixel] = pixels->at[component][pixel + 1]; }
      pixels->at[component][last] = sums[component];
    }
  }
  addVoid(pixels, how.pixels, input, grid->components);
}

/// Says whether the pixels have a coverage, which may be less than 1.
FERRY_FUNCTION bool sampleGrid(Pixels* pixels, const Positions* at, const FrameIn* frame, const Input* input,
                               const Grid* grid, Sampling how, const Warp* warp) {
  Positions onGrid;
  placeOnGrid(&onGrid, at, how.pixels, grid, input, warp->filter);
  if (how.cells != AnyCell && liesInside(&onGrid, how, grid)) {
    sampleInside(pixels, &onGrid, frame, input, how, grid->components);
    return false;
  }
  sampleAnywhere(pixels, &onGrid, frame, input, grid, how, warp->border);
  return true;
}

/// Tells the compiler what the host has made sure of for any but a general build.
FERRY_FUNCTION void assumeSampling(FrameOut* dst, FrameIn* frame, Input* input, Sampling how) {
  const bool whole = readsWholePixels(how.cells);
  assumePlain(dst, frame, input, holdsFloats(how.cells), how.mapsFirst, false);
  frame->shape.cellType = whole ? (int)CellByte : how.cells;
  input->mapping = how.mapsFirst ? (int)MapFirst : min(input->mapping, (int)MapTogether);
  if (whole) {
    input->apart = 0;
    input->mainInputs = input->chromaInputs = how.cells == CellQuad ? (int)AllComponents : (int)ColourComponents;
    FERRY_FOR_EACH_COMPONENT(AllComponents) {
      ComponentShape* own = frame->shape.components + component;
      own->topRow = frame->shape.components[0].topRow;
      own->pitch = (int)frame->shape.components[0].pitch;
      own->step = how.cells == CellQuad ? 4 : 3;
      own->shiftX = own->shiftY = 0;
      frame->starts[component] = frame->starts[0];
    }
  }
}

/// The ints before `stored` are constants. Listed pictures each have a matrix of their own.
FERRY_KERNEL void warpPictures(Item item, int registers, int cells, int taps, int mapsFirst, int rows, int listing,
                               int stored, FrameOut dst, Output output, Input oneInput, Picture onePicture, Warp warp,
                               Homography matrix, ConstPlane table, FERRY_GLOBAL const Picture* pictures,
                               FERRY_GLOBAL const Homography* matrices, FERRY_BUFFERS(buffers)) {
  (void)registers;
  FERRY_LOOK_UP_PICTURE(listing, item.z, oneInput, onePicture, &oneInput, pictures, buffers)
  const bool general = cells == AnyCell;
  const Sampling how = {cells, general ? tapsOf(warp.filter) : taps, mapsFirst != 0, rows};
  if (!general) {
    assumeSampling(&dst, &frame, &input, how);
  }
  if (listing != OnePicture) {
    matrix = matrices[item.z];
    warp.placing = ByAffine;
    warp.border = BorderColour;
  }
  moveToPicture(&dst, &output, picture.slot);
  const bool chroma = item.y >= output.chromaItemRow;
  const Pass pass = passOf(&dst.shape, &output, &input, picture.axes, chroma);
  const int top = rows * (chroma ? item.y - output.chromaItemRow : item.y);
  PixelLine line = {item.x, top, 0, 1, rows, pass.height - top, 0U};
  if (item.x >= pass.width) {
    return;
  }
  Positions at;
  placeSamples(&at, &warp, &matrix, table, &frame.shape, &output, &pass, line);
  if (warp.border == BorderLeave) {
    FERRY_FOR_EACH_PIXEL(rows) { line.skipped |= (uint)isNowhere(at.x[pixel]) << pixel; }
  }
  Pixels pixels;
  clearPixels(&pixels, rows);
  bool padded = false;
  // The first component's grid comes last, and leaves its coverage.
  FERRY_KEEP_LOOP
  for (int apart = (int)((pass.inputs & input.apart) != 0); apart >= 0; --apart) {
    const Grid grid = gridOf(&pass, &input, apart != 0);
    if (grid.components != 0) {
      padded = sampleGrid(&pixels, &at, &frame, &input, &grid, how, &warp);
    }
  }
  finishPixels(&pixels, rows, &input, pass.outputs, padded);
  storeLine(&dst, stored, general, &output, pass.outputs, line, &pixels);
}

FERRY_KERNELS_END
