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
  /// Whether the output has cells and planes like the source's, and each component only becomes its own there.
  bool alike;
  /// How many of a column it takes at once.
  int pixels;
} Sampling;

FERRY_FUNCTION bool readsWholePixels(int cells) { return cells == CellQuad || cells == CellTriple; }

/// Positions among the source's pixels, from `least` up to but not including `end`.
typedef struct {
  float least, end;
} InnerRange;

/// Where every tap lies inside a plane of that shift, and so inside a finer one too.
FERRY_FUNCTION InnerRange innerRangeOf(int pixels, int shift, int before, int after) {
  const InnerRange range = {(float)((before << shift) + shift),
                            (float)((((pixels + shift) >> shift) - after) * (1 + shift))};
  return range;
}

FERRY_FUNCTION bool liesInside(const Positions* at, Sampling how, const FrameShape* src, bool readsApart, int filter) {
  // The words around a row of triples may hold one pixel before it and two after.
  const int spare = (int)(how.cells == CellTriple);
  const int before = how.taps / 2 - 1;
  const int after = how.taps / 2 + (int)(filter == WarpNearest);
  const ComponentShape chroma = src->components[1];
  const InnerRange across = innerRangeOf(src->width, readsApart ? chroma.shiftX : 0, before + spare, after + 2 * spare);
  const InnerRange down = innerRangeOf(src->height, readsApart ? chroma.shiftY : 0, before, after);
  bool inside = true;
  FERRY_FOR_EACH_PIXEL(how.pixels) {
    inside = inside & (at->x[pixel] >= across.least) & (at->x[pixel] < across.end) & (at->y[pixel] >= down.least) &
             (at->y[pixel] < down.end);
  }
  return inside;
}

/// Whether no tap of any position reaches the frame.
FERRY_FUNCTION bool liesOutside(const Positions* at, int count, const FrameShape* src) {
  const float reach = 2.0f * (float)TapReach;
  const float2 middle = make_float2(0.5f * (float)src->width, 0.5f * (float)src->height);
  bool outside = true;
  FERRY_FOR_EACH_PIXEL(count) {
    const bool beside = fabs(at->x[pixel] - middle.x) > middle.x + reach;
    const bool aboveOrBelow = fabs(at->y[pixel] - middle.y) > middle.y + reach;
    outside = outside & (beside | aboveOrBelow);
  }
  return outside;
}

FERRY_FUNCTION int bytesOfPixel(int cells) { return cells == CellQuad ? 4 : 3; }

/// The bytes of a row's taps, from the low end of the first word on.
FERRY_FUNCTION void loadWholePixels(uint* words, FERRY_GLOBAL const uchar* from, Sampling how) {
  if (how.cells == CellQuad) {
    FERRY_FOR_EACH_PIXEL(how.taps) { words[pixel] = loadUnit(from, pixel, 4).x; }
    return;
  }
  const int shift = (int)((uint)(ulong)from << 3 & 31U);
  FERRY_FOR_EACH_PIXEL(MaxTaps) { words[pixel] = pixel <= how.taps ? loadUnit(ferry_wordAt(from), pixel, 4).x : 0U; }
  FERRY_FOR_EACH_PIXEL(MaxTaps - 1) { words[pixel] = funnelShift(words[pixel], words[pixel + 1], shift); }
}

/// A word with that tap's bytes from its low end on.
FERRY_FUNCTION uint wordOfTap(const uint* words, int cells, int tap) {
  return cells == CellQuad || tap == 0 ? words[tap] : funnelShift(words[tap - 1], words[tap], 32 - 8 * tap);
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

FERRY_FUNCTION FERRY_GLOBAL const uchar* firstTapOf(const FrameIn* frame, int component, int first, int bytes,
                                                    TapSpan across, TapSpan down) {
  const ComponentShape own = frame->shape.components[component];
  return ferry_advance(ferry_advance(frame->starts[component] + own.topRow + first, across.first, bytes), down.first,
                       (int)own.pitch);
}

FERRY_FUNCTION bool blendsWholePixels(Sampling how) {
  return readsWholePixels(how.cells) && how.taps == 2 && !how.mapsFirst;
}

/// What the results of `blendWholePixel` are yet to be multiplied by.
FERRY_FUNCTION float gainAfterBlending() { return laterBoost(true) / (float)StepsOfByteWeight; }

/// Two by two taps. Each instruction weighs two bytes that lie side by side, so they are first brought together.
FERRY_FUNCTION void blendWholePixel(Pixels* pixels, int own, const FrameIn* frame, Sampling how, float slope,
                                    float2 position) {
  const ComponentShape* components = frame->shape.components;
  const TapAxis axis = {0, 2, BorderClamp, 1.0f, false};
  const TapSpan across = spanInside(axis, position.x);
  const TapSpan down = spanInside(axis, position.y);
  const uint steps = as_uint(fma(across.fraction, slope, stepCounter())) - as_uint(stepCounter());
  const uint weights = steps * 0xFFFFU + StepsOfByteWeight;
  const float ofLower = down.fraction * (slope * firstBoost(true));
  FERRY_GLOBAL const uchar* upper = firstTapOf(frame, 0, 0, bytesOfPixel(how.cells), across, down);
  uint rows[2][MaxTaps];
  loadWholePixels(rows[0], upper, how);
  loadWholePixels(rows[1], upper + components[0].pitch, how);
  FERRY_FOR_EACH_COMPONENT((1 << bytesOfPixel(how.cells)) - 1) {
    const uint firsts = (uint)components[component & 2].first | (uint)components[component | 1].first << 8;
    const uint selector = firsts * 0x11U + 0x1010U * (uint)bytesOfPixel(how.cells);
    float sums[2];
    FERRY_FOR_EACH_PIXEL(2) {
      sums[pixel] = faintValue(
          ferry_weighPair(weights, pickBytes(rows[pixel][0], rows[pixel][1], selector), (component & 1) != 0));
    }
    pixels->at[component][own] = fma(sums[1], ofLower, sums[0] * (firstBoost(true) - ofLower));
  }
}

FERRY_FUNCTION void sampleWholePixel(Pixels* pixels, int own, const FrameIn* frame, const Input* input, Sampling how,
                                     TapSpan across, TapSpan down) {
  const int components = (1 << bytesOfPixel(how.cells)) - 1;
  FERRY_GLOBAL const uchar* first = firstTapOf(frame, 0, 0, bytesOfPixel(how.cells), across, down);
  float rows[4][MaxTaps];
  FERRY_UNROLL
  for (int row = 0; row < how.taps; ++row, first += frame->shape.components[0].pitch) {
    uint words[MaxTaps];
    loadWholePixels(words, first, how);
    Pixels taken;
    FERRY_FOR_EACH_COMPONENT(components) {
      FERRY_FOR_EACH_PIXEL(how.taps) {
        const uint level =
            pickBytes(wordOfTap(words, how.cells, pixel), 0U, 0x4440U + (uint)frame->shape.components[component].first);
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
  FERRY_GLOBAL const uchar* first =
      firstTapOf(frame, component, own.first * cellBytes, own.step * cellBytes, across, down);
  float rows[MaxTaps];
  FERRY_UNROLL
  for (int row = 0; row < how.taps; ++row, first += own.pitch) {
    float values[MaxTaps];
    FERRY_FOR_EACH_PIXEL(how.taps) {
      const uint cell = loadUnit(first, pixel * own.step, cellBytes).x;
      const uint level = how.cells == CellWord ? cell & own.mask : cell;
      values[pixel] = faint ? faintValue(level) : valueOfCell(&frame->shape, how.cells, component, cell);
    }
    rows[row] = sumOfTaps(values, how.taps, across.fraction, firstBoost(faint), anyFloats);
  }
  return sumOfTaps(rows, how.taps, down.fraction, laterBoost(faint), anyFloats);
}

FERRY_FUNCTION void sampleInside(Pixels* pixels, const Positions* at, const FrameIn* frame, const Input* input,
                                 Sampling how, int components, TapAxis columns, TapAxis rows) {
  if (blendsWholePixels(how)) {
    FERRY_FOR_EACH_PIXEL(how.pixels) {
      blendWholePixel(pixels, pixel, frame, how, rows.slope, make_float2(at->x[pixel], at->y[pixel]));
    }
    return;
  }
  TapSpan across[MaxPixels];
  TapSpan down[MaxPixels];
  FERRY_FOR_EACH_PIXEL(how.pixels) {
    across[pixel] = spanInside(columns, at->x[pixel]);
    down[pixel] = spanInside(rows, at->y[pixel]);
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
