#pragma once

#include "picture/resize/colours.kernel.h"
#include "transfer/copy/units.kernel.h"

// What both of a GPU's kernels share. In each, an item stores a few output samples at a time, from its registers.
FERRY_KERNELS_BEGIN

/// In place of a type of cell, for a build that takes any. CellQuad is a whole pixel of four bytes, as one aligned
/// word.
enum { AnyCell = -1, CellQuad = -2 };

/// A level becomes a float in no instruction if it is left as a subnormal one, which is 2^-149 times as large. The
/// first weights are then scaled up as far as they can be, and later ones make up the rest. No rounding changes.
FERRY_FUNCTION float faintValue(uint level) { return ferry_hasFastSubnormals() ? as_float(level) : (float)(int)level; }
FERRY_FUNCTION float firstBoost(bool faint) { return faint && ferry_hasFastSubnormals() ? 0x1p126f : 1.0f; }
FERRY_FUNCTION float laterBoost(bool faint) { return faint && ferry_hasFastSubnormals() ? 0x1p23f : 1.0f; }

/// As `blendFinite`, with the result scaled by a power of two.
FERRY_FUNCTION float blendBoosted(float low, float high, float weight, float boost) {
  return fma(high, weight * boost, low * fma(weight, -boost, boost));
}

/// An item that blends keeps the last two source rows. For its next output row it loads `count` new ones.
typedef struct {
  int count;
  int lowerTap;
} RowMove;

enum { NoRow = -0x40000000 };

/// `held` is the tap of the lower row that is kept, or NoRow. Where the picture shrinks, a row with no weight is not
/// read.
FERRY_FUNCTION RowMove rowMoveTo(TapPair pair, int* held, long stride) {
  const bool follows = pair.low == *held;
  const bool skips = !follows && pair.weight == 0.0f && stride > FERRY_ONE_SAMPLE;
  const RowMove move = {pair.low + 1 == *held ? 0 : 2 - (int)follows, pair.low + (int)!skips};
  *held = skips ? (int)NoRow : pair.low + 1;
  return move;
}

/// Starts to fetch the source rows that a column's later output rows need, so that the item waits for memory only once.
FERRY_FUNCTION void prefetchTapRows(FERRY_GLOBAL const uchar* top, int pitch, int shiftY, Axis down, long position,
                                    int rows) {
  const long stride = strideOf(down);
  if (stride <= 2 * FERRY_ONE_SAMPLE) {
    const int last = sampleOfTap(down, floorOfPosition(position + (rows - 1) * stride) + 1) >> shiftY;
    FERRY_KEEP_LOOP
    for (int row = (sampleOfTap(down, floorOfPosition(position) + 1) >> shiftY) + 1; row <= last; ++row) {
      prefetch(ferry_advance(top, row, pitch), 1);
    }
    return;
  }
  FERRY_KEEP_LOOP
  for (int row = 1; row < rows; ++row) {
    position += stride;
    const int low = floorOfPosition(position);
    prefetch(ferry_advance(top, sampleOfTap(down, low) >> shiftY, pitch), 1);
    prefetch(ferry_advance(top, sampleOfTap(down, low + (int)((uint)position != 0U)) >> shiftY, pitch), 1);
  }
}

/// Four levels as bytes. With the selector 0x5410 they keep their order.
FERRY_FUNCTION uint quadOfBytes(const uint* levels, uint selector) {
  return pickBytes(pickBytes(levels[0], levels[1], 0x40U), pickBytes(levels[2], levels[3], 0x40U), selector);
}

FERRY_FUNCTION bool hasLevels(int cells) { return cells == CellByte || cells == CellWord || cells == CellQuad; }

/// Tells the compiler what the host has made sure of for any but a general build.
FERRY_FUNCTION void assumePlain(FrameOut* dst, FrameIn* frame, Input* input, bool floats, bool weighsAlpha,
                                bool relights) {
  input->relights = (int)relights;
  input->light.fromWeighed = 0;
  dst->shape.aligned = 1;
  frame->shape.mosaic = NoMosaic;
  frame->shape.interlaced = 0;
  if (!floats) {
    frame->shape.keepsFloats = input->shape.keepsFloats = 0;
    input->saturates = relights ? input->saturates : 1;
  }
  if (!weighsAlpha) {
    input->multipliesAlpha = input->dividesAlpha = 0;
  }
}

/// A fast build's pitches fit an int.
FERRY_FUNCTION FERRY_GLOBAL uchar* firstCellOf(const FrameOut* dst, int component, int first, int cellBytes,
                                               PixelLine line, int* distance) {
  const ComponentShape own = dst->shape.components[component];
  *distance = line.stepX * own.step * cellBytes + line.stepY * (int)own.pitch;
  FERRY_GLOBAL const uchar* column =
      ferry_advance(dst->starts[component] + own.topRow + first * cellBytes, line.x, own.step * cellBytes);
  return (FERRY_GLOBAL uchar*)ferry_advance(column, line.y, (int)own.pitch);
}

FERRY_FUNCTION void storeAlong(FERRY_GLOBAL uchar* first, int distance, int pixel, int bytes, uint bits) {
  FERRY_GLOBAL uchar* at = pixel == 0 ? first : (FERRY_GLOBAL uchar*)ferry_advance(first, distance, pixel);
  storeUnit(at, 0, bytes, make_uint4(bits, 0U, 0U, 0U));
}

/// `type` is a constant.
FERRY_FUNCTION void storeCellLines(const FrameOut* dst, int type, int outputs, PixelLine line, const Pixels* pixels) {
  FERRY_FOR_EACH_COMPONENT(outputs) {
    int distance;
    FERRY_GLOBAL uchar* first =
        firstCellOf(dst, component, dst->shape.components[component].first, bytesOfCell(type), line, &distance);
    FERRY_FOR_EACH_PIXEL(line.count) {
      const uint cell =
          cellOfShare(&dst->shape, type, component, pixels->at[component][pixel], dst->shape.topLevels[component]);
      if (pixel == 0 || pixel < line.inside) {
        storeAlong(first, distance, pixel, bytesOfCell(type), cell);
      }
    }
  }
}

FERRY_FUNCTION void storeQuadLine(const FrameOut* dst, PixelLine line, const Pixels* pixels) {
  const uint order = dst->shape.components[0].first == 0 ? 0x5410U : 0x4105U;
  int distance;
  FERRY_GLOBAL uchar* first = firstCellOf(dst, 0, 0, 1, line, &distance);
  FERRY_FOR_EACH_PIXEL(line.count) {
    uint levels[4];
    FERRY_FOR_EACH_COMPONENT(AllComponents) { levels[component] = levelOfShare(pixels->at[component][pixel], 255.0f); }
    const uint quad = quadOfBytes(levels, order);
    if (pixel == 0 || pixel < line.inside) {
      storeAlong(first, distance, pixel, 4, quad);
    }
  }
}

FERRY_FUNCTION void moveToPicture(FrameOut* dst, const Output* output, int picture) {
  FERRY_FOR_EACH_COMPONENT(AllComponents) { dst->starts[component] += picture * output->pictureStrideBytes; }
}

/// `cells` is CellQuad, the frame's own type, or for a general build AnyCell, which takes the general writer.
FERRY_FUNCTION void storeLine(const FrameOut* dst, int cells, bool general, const Output* output, int outputs,
                              PixelLine line, Pixels* pixels) {
  if (output->normalises != 0) {
    normalisePixels(pixels, line.count, output, outputs, holdsFloats(general ? dst->shape.cellType : cells));
  }
  if (cells == CellByte) {
    storeCellLines(dst, CellByte, outputs, line, pixels);
  } else if (cells == CellHalf) {
    storeCellLines(dst, CellHalf, outputs, line, pixels);
  } else if (cells == CellFloat) {
    storeCellLines(dst, CellFloat, outputs, line, pixels);
  } else if (cells == CellQuad) {
    storeQuadLine(dst, line, pixels);
  } else if (cells == CellBFloat) {
    storeCellLines(dst, CellBFloat, outputs, line, pixels);
  } else if (cells == CellWord || !general) {
    storeCellLines(dst, CellWord, outputs, line, pixels);
  } else {
    FERRY_KEEP_LOOP
    for (int index = 0; index < min(line.inside, line.count); ++index) {
      storeAnySamples(dst, outputs, line.x + index * line.stepX, line.y + index * line.stepY, pixels, 0);
      // Registers cannot be indexed, so the next pixel moves up.
      FERRY_FOR_EACH_COMPONENT(AllComponents) {
        FERRY_FOR_EACH_PIXEL(line.count - 1) { pixels->at[component][pixel] = pixels->at[component][pixel + 1]; }
      }
    }
  }
}

FERRY_KERNELS_END
