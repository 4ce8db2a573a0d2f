#pragma once

#include "picture/resize/gpu/items.kernel.h"
#include "picture/warp/taps.kernel.h"

// Sampling where all of an item's taps lie inside the frame, as nearly all do. No border is thought of, and all the
// loads are in flight together.
FERRY_KERNELS_BEGIN

/// Beside CellQuad: a whole pixel of three bytes, at any address.
enum { CellTriple = -3 };

/// What a build is specialised on.
typedef struct {
  /// The source's. A general build has AnyCell, and takes its taps as a value.
  int cells, taps;
  bool mapsFirst;
  /// In an item's column.
  int pixels;
} Sampling;

FERRY_FUNCTION bool readsWholePixels(int cells) { return cells == CellQuad || cells == CellTriple; }

FERRY_FUNCTION bool liesInside(const Positions* at, Sampling how, const Grid* grid) {
  // The words around a row of triples may hold one pixel before it and two after.
  const int spare = (int)(how.cells == CellTriple);
  const int before = how.taps / 2 - 1;
  const float2 least = make_float2((float)(before + spare), (float)before);
  const float2 end =
      make_float2((float)(grid->axes.across.size - before - 1 - 2 * spare), (float)(grid->axes.down.size - before - 1));
  bool inside = true;
  FERRY_FOR_EACH_PIXEL(how.pixels) {
    inside = inside & (at->x[pixel] >= least.x) & (at->x[pixel] < end.x) & (at->y[pixel] >= least.y) &
             (at->y[pixel] < end.y);
  }
  return inside;
}

/// A word for each tap of a row, with its pixel's bytes from the low end on.
FERRY_FUNCTION void loadWholePixels(uint* quads, FERRY_GLOBAL const uchar* from, Sampling how) {
  if (how.cells == CellQuad) {
    FERRY_FOR_EACH_PIXEL(how.taps) { quads[pixel] = loadUnit(from, pixel, 4).x; }
    return;
  }
  const int phase = (int)((ulong)from & 3U);
  uint words[MaxTaps];
  FERRY_FOR_EACH_PIXEL(MaxTaps) { words[pixel] = pixel <= how.taps ? loadUnit(from - phase, pixel, 4).x : 0U; }
  FERRY_FOR_EACH_PIXEL(MaxTaps - 1) { words[pixel] = funnelShift(words[pixel], words[pixel + 1], 8 * phase); }
  quads[0] = words[0];
  quads[1] = funnelShift(words[0], words[1], 24);
  quads[2] = funnelShift(words[1], words[2], 16);
  quads[3] = words[2] >> 8;
}

FERRY_FUNCTION float sumOfTaps(const float* values, int taps, float fraction, float boost, bool anyFloats) {
  if (taps == 2 && !anyFloats) {
    return blendBoosted(values[0], values[1], fraction, boost);
  }
  float sum = 0.0f;
  FERRY_FOR_EACH_PIXEL(taps) {
    sum = addTap(sum, values[pixel], weightOfTap(taps, pixel, fraction) * boost, anyFloats);
  }
  return sum;
}

FERRY_FUNCTION void sampleWholePixel(Pixels* pixels, int own, const FrameIn* frame, const Input* input, Sampling how,
                                     TapSpan across, TapSpan down) {
  const int components = how.cells == CellQuad ? (int)AllComponents : (int)ColourComponents;
  const ComponentShape plane = frame->shape.components[0];
  FERRY_GLOBAL const uchar* left =
      ferry_advance(frame->starts[0] + plane.topRow, across.first, how.cells == CellQuad ? 4 : 3);
  float rows[4][MaxTaps];
  FERRY_UNROLL
  for (int row = 0; row < how.taps; ++row) {
    uint quads[MaxTaps];
    loadWholePixels(quads, ferry_advance(left, down.first + row, (int)plane.pitch), how);
    Pixels taken;
    FERRY_FOR_EACH_COMPONENT(components) {
      FERRY_FOR_EACH_PIXEL(how.taps) {
        const uint level = pickBytes(quads[pixel], 0U, 0x4440U + (uint)frame->shape.components[component].first);
        taken.at[component][pixel] = how.mapsFirst ? as_float(level | as_uint(0x1p23f)) - 0x1p23f : faintValue(level);
      }
    }
    if (how.mapsFirst) {
      mapFirst(&taken, how.taps, input, components);
    }
    FERRY_FOR_EACH_COMPONENT(components) {
      rows[component][row] =
          sumOfTaps(taken.at[component], how.taps, across.fraction, firstBoost(!how.mapsFirst), false);
    }
  }
  FERRY_FOR_EACH_COMPONENT(components) {
    pixels->at[component][own] = sumOfTaps(rows[component], how.taps, down.fraction, laterBoost(!how.mapsFirst), false);
  }
}

FERRY_FUNCTION float sampleCells(const FrameIn* frame, int component, Sampling how, TapSpan across, TapSpan down) {
  const ComponentShape own = frame->shape.components[component];
  const int cellBytes = bytesOfCell(how.cells);
  const bool faint = hasLevels(how.cells);
  const bool anyFloats = frame->shape.keepsFloats != 0;
  FERRY_GLOBAL const uchar* left =
      ferry_advance(frame->starts[component] + own.topRow + own.first * cellBytes, across.first, own.step * cellBytes);
  float rows[MaxTaps];
  FERRY_UNROLL
  for (int row = 0; row < how.taps; ++row) {
    FERRY_GLOBAL const uchar* first = ferry_advance(left, down.first + row, (int)own.pitch);
    float values[MaxTaps];
    FERRY_FOR_EACH_PIXEL(how.taps) {
      const uint cell =
          loadUnit(pixel == 0 ? first : ferry_advance(first, pixel * cellBytes, own.step), 0, cellBytes).x;
      const uint level = how.cells == CellWord ? cell & own.mask : cell;
      values[pixel] = faint ? faintValue(level) : valueOfCell(&frame->shape, how.cells, component, cell);
    }
    rows[row] = sumOfTaps(values, how.taps, across.fraction, firstBoost(faint), anyFloats);
  }
  return sumOfTaps(rows, how.taps, down.fraction, laterBoost(faint), anyFloats);
}

FERRY_FUNCTION void sampleInside(Pixels* pixels, const Positions* at, const FrameIn* frame, const Input* input,
                                 Sampling how, int components) {
  TapSpan across[MaxPixels];
  TapSpan down[MaxPixels];
  FERRY_FOR_EACH_PIXEL(how.pixels) {
    across[pixel] = spanInside(how.taps, at->x[pixel]);
    down[pixel] = spanInside(how.taps, at->y[pixel]);
  }
  if (readsWholePixels(how.cells)) {
    FERRY_FOR_EACH_PIXEL(how.pixels) { sampleWholePixel(pixels, pixel, frame, input, how, across[pixel], down[pixel]); }
    return;
  }
  FERRY_FOR_EACH_COMPONENT(components) {
    FERRY_FOR_EACH_PIXEL(how.pixels) {
      pixels->at[component][pixel] = sampleCells(frame, component, how, across[pixel], down[pixel]);
    }
  }
}

FERRY_KERNELS_END
