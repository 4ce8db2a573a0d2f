#pragma once

#include "picture/resize/gpu/items.kernel.h"

// Resampling that reads two by two samples for each one that it writes, across first and then down. An item goes down a
// few columns at once, which share the work for each row. They lie far apart, so that items side by side read and write
// side by side.
FERRY_KERNELS_BEGIN

enum { MaxBlendedColumns = 2 };

/// What a build is specialised on.
typedef struct {
  /// The source's. A general build has AnyCell, and knows only its columns.
  int cells;
  int components;
  bool mapsFirst;
  int columns;
} Blending;

/// For each column, the two samples that it takes of every row.
typedef struct {
  int samples[2 * MaxBlendedColumns];
  /// Where those lie in the top row, for each component. A quad is in the first.
  FERRY_GLOBAL const uchar* tops[4][2 * MaxBlendedColumns];
  float weights[MaxBlendedColumns], coverages[MaxBlendedColumns];
} ColumnTaps;

typedef struct {
  uint at[4][2 * MaxBlendedColumns];
} RowCells;

/// A source row, blended across.
typedef struct {
  float at[4][MaxBlendedColumns];
} BlendedRow;

/// Whether the values are weighed as `faintValue` gives them.
FERRY_FUNCTION bool blendsFaintly(Blending how) { return hasLevels(how.cells) && !how.mapsFirst; }
FERRY_FUNCTION int loadedComponentsOf(Blending how) {
  return how.cells == CellQuad ? (int)FirstComponent : how.components;
}

FERRY_FUNCTION void placeTap(ColumnTaps* taps, int index, const FrameIn* frame, Blending how, int sample) {
  taps->samples[index] = sample;
  FERRY_FOR_EACH_COMPONENT(loadedComponentsOf(how)) {
    const long offset = how.cells == CellQuad ? frame->shape.components[0].topRow + (uint)(4 * sample)
                                              : placeOfCell(&frame->shape, component, sample, 0).offset;
    taps->tops[component][index] = frame->starts[component] + offset;
  }
}

FERRY_FUNCTION RowCells loadRow(const FrameIn* frame, Blending how, const ColumnTaps* taps, int y) {
  RowCells cells;
  FERRY_FOR_EACH_COMPONENT(loadedComponentsOf(how)) {
    const ComponentShape own = frame->shape.components[component];
    FERRY_FOR_EACH_PIXEL(2 * how.columns) {
      cells.at[component][pixel] =
          how.cells == AnyCell ? loadCell(frame, component, taps->samples[pixel], y)
                               : loadUnit(ferry_advance(taps->tops[component][pixel], y >> own.shiftY, (int)own.pitch),
                                          0, how.cells == CellQuad ? 4 : bytesOfCell(how.cells))
                                     .x;
    }
  }
  return cells;
}

FERRY_FUNCTION float valueInRow(const FrameShape* shape, Blending how, const RowCells* cells, int component, int tap) {
  const ComponentShape own = shape->components[component];
  if (!hasLevels(how.cells)) {
    return valueOfCell(shape, shape->cellType, component, cells->at[component][tap]);
  }
  const uint level = how.cells == CellQuad ? pickBytes(cells->at[0][tap], 0U, 0x4440U + (uint)own.first)
                                           : cells->at[component][tap] & (how.cells == CellWord ? own.mask : ~0U);
  return how.mapsFirst ? as_float(level | as_uint(0x1p23f)) - 0x1p23f : faintValue(level);
}

FERRY_FUNCTION float blendValues(const FrameShape* shape, float low, float high, float weight, float boost) {
  return shape->keepsFloats != 0 ? mixFloats(low, high, weight) : blendBoosted(low, high, weight, boost);
}

FERRY_FUNCTION BlendedRow blendAcross(const FrameShape* shape, const Input* input, Blending how, const ColumnTaps* taps,
                                      RowCells cells) {
  Pixels taken;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(2 * how.columns) {
      taken.at[component][pixel] =
          hasComponent(how.components, component) ? valueInRow(shape, how, &cells, component, pixel) : 0.0f;
    }
  }
  if (how.mapsFirst) {
    mapFirst(&taken, 2 * how.columns, input, how.components);
  }
  BlendedRow row;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(how.columns) {
      row.at[component][pixel] = blendValues(shape, taken.at[component][2 * pixel], taken.at[component][2 * pixel + 1],
                                             taps->weights[pixel], firstBoost(blendsFaintly(how)));
    }
  }
  return row;
}

/// The two source rows that an item has blended last.
typedef struct {
  BlendedRow upper, lower;
  /// The tap that `lower` is, or NoRow.
  int lowerTap;
} RowPair;

FERRY_FUNCTION void moveRowsTo(RowPair* rows, TapPair pair, const FrameIn* frame, const Input* input, Blending how,
                               const ColumnTaps* taps, Axis down) {
  const RowMove move = rowMoveTo(pair, &rows->lowerTap, strideOf(down));
  if (move.count > 0) {
    const RowCells lower = loadRow(frame, how, taps, sampleOfTap(down, move.lowerTap));
    rows->upper = rows->lower;
    if (move.count > 1) {
      rows->upper =
          blendAcross(&frame->shape, input, how, taps, loadRow(frame, how, taps, sampleOfTap(down, pair.low)));
    }
    rows->lower = blendAcross(&frame->shape, input, how, taps, lower);
  }
}

/// Says whether any of the columns has padding.
FERRY_FUNCTION bool placeColumns(ColumnTaps* taps, const FrameIn* frame, Blending how, const Pass* pass, Axis across,
                                 PixelLine line) {
  const bool padded = across.start > 0 || across.end < across.outputPixels || crossesEdge(across);
  FERRY_FOR_EACH_PIXEL(how.columns) {
    const int x = min(line.x + pixel * line.stepX, pass->lastColumn);
    const TapPair pair = tapPairAt(across, pass->filter, nearestInPicture(across, x));
    placeTap(taps, 2 * pixel, frame, how, sampleOfTap(across, pair.low));
    placeTap(taps, 2 * pixel + 1, frame, how, sampleOfTap(across, pair.low + 1));
    taps->weights[pixel] = weightAcross(across, pair);
    taps->coverages[pixel] = 1.0f;
    if (padded) {
      taps->coverages[pixel] = coverageOfPair(across, pair, x);
    }
  }
  return padded;
}

/// Makes the reader take the grid's own coordinates.
FERRY_FUNCTION void forgetShifts(FrameShape* shape) {
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    shape->components[component].shiftX = shape->components[component].shiftY = 0;
  }
}

FERRY_FUNCTION void blendPass(Item item, bool chroma, Blending how, int stored, const FrameOut* dst,
                              const Output* output, FrameIn frame, const Input* input, Axes ofPicture) {
  const Pass pass = passOf(&dst->shape, output, input, ofPicture, chroma);
  const bool general = how.cells == AnyCell;
  how.components = general ? pass.inputs : how.components;
  PixelLine line = {item.x,
                    output->tileHeight * (chroma ? item.y - output->chromaItemRow : item.y),
                    output->tileWidth,
                    0,
                    how.columns,
                    0};
  const int bottom = min(line.y + output->tileHeight, pass.height);
  FERRY_FOR_EACH_PIXEL(how.columns) { line.inside += (int)(line.x + pixel * line.stepX < pass.width); }
  if (line.inside == 0) {
    return;
  }
  if (!how.mapsFirst) {
    forgetShifts(&frame.shape);
  }
  // All of a pass's inputs are on one grid.
  const Axes axes = gridOf(&pass, input, !how.mapsFirst && how.components == ChromaComponents).axes;
  ColumnTaps taps;
  const bool padded =
      placeColumns(&taps, &frame, how, &pass, axes.across, line) || !isAllPicture(axes.down, line.y, bottom - line.y);
  const Ramp ramp = rampOf(axes.down, pass.filter);
  long position = positionOf(axes.down, nearestInPicture(axes.down, line.y)) + ramp.offset;
  const int shown = min(bottom, (axes.down.end + axes.down.outputShift) >> axes.down.outputShift) -
                    nearestInPicture(axes.down, line.y);
  FERRY_FOR_EACH_COMPONENT(general ? 0 : loadedComponentsOf(how)) {
    const ComponentShape own = frame.shape.components[component];
    FERRY_FOR_EACH_PIXEL(how.columns) {
      // One component of each plane is enough.
      if (how.cells == CellQuad || own.first == 0) {
        prefetchTapRows(taps.tops[component][2 * pixel], (int)own.pitch, own.shiftY, axes.down, position, shown);
      }
    }
  }
  RowPair rows;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(how.columns) { rows.upper.at[component][pixel] = rows.lower.at[component][pixel] = 0.0f; }
  }
  rows.lowerTap = NoRow;
  FERRY_KEEP_LOOP
  for (; line.y < bottom; ++line.y) {
    Pixels pixels;
    if (padded && !meetsPicture(axes.down, line.y, 1)) {
      fillWithPadding(&pixels, how.columns, input);
    } else {
      const TapPair pair = tapPairOf(ramp, position);
      position += strideOf(axes.down);
      moveRowsTo(&rows, pair, &frame, input, how, &taps, axes.down);
      FERRY_FOR_EACH_COMPONENT(AllComponents) {
        FERRY_FOR_EACH_PIXEL(how.columns) {
          pixels.at[component][pixel] =
              hasComponent(how.components, component)
                  ? blendValues(&frame.shape, rows.upper.at[component][pixel], rows.lower.at[component][pixel],
                                pair.weight, laterBoost(blendsFaintly(how)))
                  : 0.0f;
        }
      }
      if (padded) {
        coverBlended(&pixels, how.columns, input, how.components, taps.coverages,
                     coverageOfPair(axes.down, pair, line.y));
      }
      finishPixels(&pixels, how.columns, input, pass.outputs, padded);
    }
    storeLine(dst, stored, general, output, pass.outputs, line, &pixels);
  }
}

/// Tells the compiler that the output is a tensor of three channels.
FERRY_FUNCTION void assumeTensor(FrameOut* dst, Output* output) {
  output->normalises = 1;
  dst->shape.componentCount = 3;
  dst->shape.components[1].shiftX = 0;
}

/// The ints before `stored` are constants. `components` are those of the main pass. Only a build for the first
/// component alone, or a general one, has a chroma pass; there an item has half as many columns.
FERRY_KERNEL void blendPictures(Item item, int registers, int cells, int components, int mapping, int tensorCells,
                                int columns, int listing, int relights, int stored, FrameOut dst, Output output,
                                Input oneInput, Picture onePicture, FERRY_GLOBAL const Input* inputs,
                                FERRY_GLOBAL const Picture* pictures, FERRY_BUFFERS(buffers)) {
  (void)registers;
  FERRY_LOOK_UP_PICTURE(listing, item.z, oneInput, onePicture, inputs, pictures, buffers)
  Blending how = {cells, components, (cells == AnyCell ? input.mapping : mapping) == MapFirst, columns};
  if (cells != AnyCell) {
    assumePlain(&dst, &frame, &input, !hasLevels(cells), how.mapsFirst && components == AllComponents, relights != 0);
    frame.shape.cellType = cells == CellQuad ? (int)CellByte : cells;
    frame.shape.components[0].shiftX = frame.shape.components[0].shiftY = 0;
    input.mapping = mapping == MapTogether ? min(input.mapping, (int)MapTogether) : mapping;
  }
  if (tensorCells != AnyCell) {
    assumeTensor(&dst, &output);
    stored = tensorCells;
  }
  moveToPicture(&dst, &output, picture.slot);
  if (cells == AnyCell) {
    blendPass(item, item.y >= output.chromaItemRow, how, stored, &dst, &output, frame, &input, picture.axes);
  } else if (components == FirstComponent && item.y >= output.chromaItemRow) {
    how.components = ChromaComponents;
    how.columns = columns / 2;
    blendPass(item, true, how, stored, &dst, &output, frame, &input, picture.axes);
  } else {
    blendPass(item, false, how, stored, &dst, &output, frame, &input, picture.axes);
  }
}

FERRY_KERNELS_END
