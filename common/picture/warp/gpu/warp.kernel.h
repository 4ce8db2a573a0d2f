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

/// For one pixel at any position on the grid, whose coverage is known.
FERRY_FUNCTION void sampleAnywhere(Pixels* pixel, const Positions* at, const FrameIn* frame, const Input* input,
                                   const Pass* pass, const Grid* grid, TapAxis across, TapAxis down) {
  float sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  if (pixel->coverage[0] != 0.0f) {
    sampleTaps(sums, frame, input, grid, across, down, make_float2(at->x[0], at->y[0]));
  }
  const float factor = isCoveredLater(pass, grid) ? pixel->coverage[0] : 1.0f;
  FERRY_FOR_EACH_COMPONENT(grid->components) { pixel->at[component][0] = sums[component] * factor; }
  addVoid(pixel, 1, input, grid->components);
}

/// All that an item's pixels have in common.
typedef struct {
  FrameOut dst;
  Output output;
  FrameIn frame;
  Input input;
  Pass pass;
  Warp warp;
  int stored;
} WarpItem;

/// Gives the output's shares. `inside` and `count` are constants; unless the pixels are inside, there is one.
FERRY_FUNCTION void samplePixels(Pixels* pixels, int count, const WarpItem* own, Sampling how, const Positions* at,
                                 bool inside) {
  clearPixels(pixels, count);
  if (!inside) {
    const FrameShape* src = &own->frame.shape;
    pixels->coverage[0] = coverageAt(tapAxisOfPixels(src, how.taps, &own->warp, false), own->pass.chroma, at->x[0]) *
                          coverageAt(tapAxisOfPixels(src, how.taps, &own->warp, true), own->pass.chroma, at->y[0]);
  }
  const int last = (int)((own->pass.inputs & ~own->input.apart) == 0);
  FERRY_KEEP_LOOP
  for (int apart = (int)((own->pass.inputs & own->input.apart) != 0); apart >= last; --apart) {
    const Grid grid = gridOf(&own->pass, &own->input, apart != 0);
    Positions onGrid;
    placeOnGrid(&onGrid, at, count, &grid, &own->input, own->warp.filter);
    const TapAxis across = tapAxisOf(&own->frame.shape, &own->pass, &grid, how.taps, &own->warp, false);
    const TapAxis down = tapAxisOf(&own->frame.shape, &own->pass, &grid, how.taps, &own->warp, true);
    if (inside) {
      sampleInside(pixels, &onGrid, &own->frame, &own->input, how, grid.components, across, down);
    } else {
      sampleAnywhere(pixels, &onGrid, &own->frame, &own->input, &own->pass, &grid, across, down);
    }
  }
  Input input = own->input;
  FERRY_FOR_EACH_COMPONENT(inside && blendsWholePixels(how) ? (int)AllComponents : 0) {
    const float gain = gainAfterBlending();
    input.shape.colours.weights[component] *= make_float4(gain, gain, gain, 1.0f);
  }
  finishPixels(pixels, count, &input, own->pass.outputs, !inside);
}

FERRY_FUNCTION void warpOneByOne(const WarpItem* own, Sampling how, Positions* at, PixelLine line) {
  const int bottom = line.y + min(line.inside, line.count);
  PixelLine one = line;
  one.count = 1;
  FERRY_KEEP_LOOP
  for (; one.y < bottom; ++one.y) {
    if (own->warp.border != BorderLeave || !isNowhere(at->x[0])) {
      Pixels sampled;
      samplePixels(&sampled, 1, own, how, at, false);
      storeLine(&own->dst, own->stored, how.cells == AnyCell, &own->output, own->pass.outputs, one, &sampled);
    }
    // Registers cannot be indexed, so the next pixel moves up.
    FERRY_FOR_EACH_PIXEL(line.count - 1) {
      at->x[pixel] = at->x[pixel + 1];
      at->y[pixel] = at->y[pixel + 1];
    }
  }
}

/// Stores of single bytes keep the cache three times as busy. So four items side by side store their pixels as three
/// words where they can, and this says whether they have.
FERRY_FUNCTION bool storeTriplesAsWords(const FrameOut* dst, PixelLine line, const Pixels* pixels) {
  const uint peers = ferry_peers();
  const int place = line.x & 3;
  int pitch;
  FERRY_GLOBAL uchar* word = firstCellOf(dst, 0, place, 1, line, &pitch);
  bool together = (((uint)(ulong)word | (uint)pitch) & 3U) == 0U;
  FERRY_FOR_EACH_PIXEL(4) { together = together & ferry_hasPeer(peers, pixel - place); }
  const uint unlessFirst = place == 1 ? 0x5421U : 0x6542U;
  const uint selector = place == 0 ? 0x4210U : unlessFirst;
  FERRY_FOR_EACH_PIXEL(line.count) {
    uint levels[3];
    FERRY_FOR_EACH_CHANNEL { levels[channel] = levelOfShare(pixels->at[channel][pixel], 255.0f); }
    const uint own = pickBytes(pickBytes(levels[0], levels[1], 0x40U), levels[2], 0x410U);
    const uint next = ferry_fromPeer(peers, 1, own);
    if (together && place < 3) {
      storeAlong(word, pitch, pixel, 4, pickBytes(own, next, selector));
    }
  }
  return together;
}

/// `chroma` is a constant in a build for frames that are alike.
FERRY_FUNCTION void warpColumn(WarpItem* own, Sampling how, Item item, bool chroma, Axes axes, const Homography* matrix,
                               ConstPlane table) {
  const Output* output = &own->output;
  own->pass = passOf(&own->dst.shape, output, &own->input, axes, chroma);
  own->pass.outputs = how.alike ? own->pass.inputs : own->pass.outputs;
  const int top = how.pixels * (chroma ? item.y - output->chromaItemRow : item.y);
  PixelLine line = {item.x, top, 0, 1, how.pixels, own->pass.height - top};
  if (item.x >= own->pass.width) {
    return;
  }
  Positions at;
  placeSamples(&at, &own->warp, matrix, table, &own->frame.shape, output, &own->pass, line);
  const bool whole = how.cells != AnyCell && line.inside >= how.pixels;
  const bool readsApart = (own->pass.inputs & own->input.apart) != 0;
  Pixels pixels;
  if (whole && liesInside(&at, how, &own->frame.shape, readsApart, own->warp.filter)) {
    samplePixels(&pixels, how.pixels, own, how, &at, true);
  } else if (whole && own->warp.border == BorderColour && liesOutside(&at, how.pixels, &own->frame.shape)) {
    fillWithPadding(&pixels, how.pixels, &own->input);
  } else {
    warpOneByOne(own, how, &at, line);
    return;
  }
  line.inside = how.pixels;
  // Only beside a dense table is the cache busier than the arithmetic.
  if (how.cells != CellTriple || own->warp.dense == 0 || !storeTriplesAsWords(&own->dst, line, &pixels)) {
    storeLine(&own->dst, own->stored, false, output, own->pass.outputs, line, &pixels);
  }
}

// These tell the compiler what the host has made sure of for any but a general build.

FERRY_FUNCTION void assumeWholePixels(FrameShape* shape, int cells) {
  shape->cellType = CellByte;
  shape->componentCount = bytesOfPixel(cells);
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    ComponentShape* own = shape->components + component;
    own->topRow = shape->components[0].topRow;
    own->pitch = shape->components[0].pitch;
    own->step = shape->componentCount;
    own->shiftX = own->shiftY = 0;
  }
}

/// Gray, or luma in a plane of its own with chroma of half its width.
FERRY_FUNCTION void assumePlanes(FrameShape* shape) {
  shape->components[0].first = shape->components[0].shiftX = shape->components[0].shiftY = 0;
  shape->components[0].step = shape->components[1].shiftX = shape->components[2].shiftX = 1;
}

FERRY_FUNCTION void assumeAlike(WarpItem* own, Sampling how) {
  own->stored = how.cells == CellTriple ? (int)CellByte : how.cells;
  own->output.normalises = 0;
  own->input.mapping = how.mapsFirst ? (int)MapFirst : (int)MapEach;
  if (!readsWholePixels(how.cells)) {
    assumePlanes(&own->frame.shape);
    assumePlanes(&own->dst.shape);
    own->input.mainInputs = FirstComponent;
    own->input.chromaInputs = own->input.apart = ChromaComponents;
    return;
  }
  assumeWholePixels(&own->frame.shape, how.cells);
  assumeWholePixels(&own->dst.shape, how.cells);
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    own->frame.starts[component] = own->frame.starts[0];
    own->dst.starts[component] = own->dst.starts[0];
  }
  FERRY_FOR_EACH_COMPONENT(how.cells == CellTriple ? (int)ColourComponents : 0) {
    own->dst.shape.components[component].first = component;
    own->dst.shape.topLevels[component] = 255.0f;
  }
  own->input.apart = 0;
  own->input.mainInputs = (1 << bytesOfPixel(how.cells)) - 1;
}

FERRY_FUNCTION void assumeSampling(WarpItem* own, Sampling how) {
  assumePlain(&own->dst, &own->frame, &own->input, holdsFloats(how.cells), how.mapsFirst, false);
  own->frame.shape.cellType = how.cells;
  own->input.mapping = min(own->input.mapping, (int)MapTogether);
  if (how.alike) {
    assumeAlike(own, how);
  }
}

/// The ints before `stored` are constants. Listed pictures each have a matrix of their own.
FERRY_KERNEL void warpPictures(Item item, int registers, int cells, int taps, int mapsFirst, int alike, int rows,
                               int listing, int stored, FrameOut dst, Output output, Input oneInput, Picture onePicture,
                               Warp warp, Homography matrix, ConstPlane table, FERRY_GLOBAL const Picture* pictures,
                               FERRY_GLOBAL const Homography* matrices, FERRY_BUFFERS(buffers)) {
  (void)registers;
  const int z = listing == OnePicture ? 0 : item.z;
  FERRY_LOOK_UP_PICTURE(listing, z, oneInput, onePicture, &oneInput, pictures, buffers)
  const Sampling how = {cells, cells == AnyCell ? tapsOf(warp.filter) : taps, mapsFirst != 0, alike != 0, rows};
  WarpItem own;
  own.dst = dst;
  own.output = output;
  own.frame = frame;
  own.input = input;
  own.warp = warp;
  own.stored = stored;
  if (cells != AnyCell) {
    assumeSampling(&own, how);
  }
  if (listing != OnePicture) {
    matrix = matrices[z];
    own.warp.placing = ByAffine;
    own.warp.border = BorderColour;
  }
  if (own.output.normalises != 0) {
    moveToPicture(&own.dst, &output, picture.slot);
  }
  const bool chroma = !readsWholePixels(cells) && item.y >= output.chromaItemRow;
  if (alike != 0 && chroma) {
    warpColumn(&own, how, item, true, picture.axes, &matrix, table);
  } else {
    warpColumn(&own, how, item, alike == 0 && chroma, picture.axes, &matrix, table);
  }
}

FERRY_KERNELS_END
