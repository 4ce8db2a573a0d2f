#pragma once

#include "picture/warp/positions.kernel.h"

// The source samples around a position, and their weights. A result is the sum down of sums across, each in order.
FERRY_KERNELS_BEGIN

enum { MaxTaps = 4 };

/// Nearest has two as well, of which the second has no weight.
FERRY_FUNCTION int tapsOf(int filter) { return filter == WarpBicubic ? 4 : 2; }

/// Keys's cubic with a = -0.75, for a distance of up to 1.
FERRY_FUNCTION float nearCubic(float distance) { return fma(fma(distance, 1.25f, -2.25f), distance * distance, 1.0f); }

/// `fraction` is how far the position lies past the sample before it.
FERRY_FUNCTION float weightOfTap(int taps, int tap, float fraction) {
  const float rest = 1.0f - fraction;
  const float distance = 2 * tap < taps ? fraction : rest;
  const float other = 2 * tap < taps ? rest : fraction;
  if (taps == 2) {
    return other;
  }
  return tap == 0 || tap == 3 ? -0.75f * fraction * rest * other : nearCubic(distance);
}

/// Across, a bilinear weight for bytes is a whole number of these steps. A row's sum is then exact, and a GPU can work
/// it out in one instruction for whole numbers.
enum { StepsOfByteWeight = 1 << 15 };

/// A fraction that is added to this is rounded to such steps, and they are the sum's low bits.
FERRY_FUNCTION float stepCounter() { return 0x1p23f / (float)StepsOfByteWeight; }

/// One direction of a grid. Going down, WrapX has become Clamp.
typedef struct {
  int size, taps, border;
  /// What a fraction is multiplied by: 0 for Nearest, and else 1.
  float slope;
  bool stepped;
} TapAxis;

FERRY_FUNCTION TapAxis tapAxisOfPixels(const FrameShape* src, int taps, const Warp* warp, bool down) {
  const TapAxis axis = {
      down ? src->height : src->width, taps, down && warp->border == BorderWrapX ? (int)BorderClamp : warp->border,
      taps == 2 && warp->filter == WarpNearest ? 0.0f : 1.0f, !down && src->cellType == CellByte && taps == 2};
  return axis;
}

/// The source ends where its pixels do. Subsampled chroma, on either side, has taps that pass that edge while its
/// pixels lie inside. So those are clamped, and their sum is multiplied by the coverage.
FERRY_FUNCTION bool isCoveredLater(const Pass* pass, const Grid* grid) { return pass->chroma || grid->shiftX != 0; }

FERRY_FUNCTION TapAxis tapAxisOf(const FrameShape* src, const Pass* pass, const Grid* grid, int taps, const Warp* warp,
                                 bool down) {
  TapAxis axis = tapAxisOfPixels(src, taps, warp, down);
  axis.size = down ? grid->axes.down.size : grid->axes.across.size;
  axis.border = axis.border == BorderColour && isCoveredLater(pass, grid) ? (int)BorderClamp : axis.border;
  return axis;
}

/// A position's first tap, which may lie outside the frame, and its fraction.
typedef struct {
  int first;
  float fraction;
} TapSpan;

FERRY_FUNCTION TapSpan spanInside(TapAxis axis, float position) {
  const float whole = floor(position);
  const float past = position - whole;
  const float zero = stepCounter();
  const TapSpan span = {(int)whole - (axis.taps / 2 - 1),
                        axis.stepped ? fma(past, axis.slope, zero) - zero : past * axis.slope};
  return span;
}

/// For any position. A NaN lies before the frame.
FERRY_FUNCTION TapSpan spanAt(TapAxis axis, float position) {
  return spanInside(axis, clamp(position, -(float)TapReach, (float)(axis.size + TapReach)));
}

/// The sample that a tap reads, which is inside the frame.
FERRY_FUNCTION int sampleOfSpan(TapAxis axis, TapSpan span, int tap) {
  const int sample = span.first + tap;
  const int mirrored = min(max(sample, -1 - sample), 2 * axis.size - 1 - sample);
  const int wrapped = sample + (sample < 0 ? axis.size : 0) - (sample >= axis.size ? axis.size : 0);
  const int unlessMirrored = axis.border == BorderWrapX ? wrapped : sample;
  return clamp(axis.border == BorderMirror ? mirrored : unlessMirrored, 0, axis.size - 1);
}

/// Outside the frame a border's colour takes the weight.
FERRY_FUNCTION float weightInSpan(TapAxis axis, TapSpan span, int tap) {
  const bool counts = axis.border != BorderColour || (uint)(span.first + tap) < (uint)axis.size;
  return counts ? weightOfTap(axis.taps, tap, span.fraction) : 0.0f;
}

/// The share of a result that comes from inside the frame, for an axis and a position among its pixels. The site of a
/// `chroma` sample may lie half a pixel past the pixels that it stands for, or between two, where a cubic would ring.
FERRY_FUNCTION float coverageAt(TapAxis axis, bool chroma, float position) {
  axis.taps = chroma ? min(axis.taps, 2) : axis.taps;
  const float slack = chroma ? 0.5f : 0.0f;
  const float inwards = clamp(clamp(position, 0.0f, (float)(axis.size - 1)) - position, -slack, slack);
  const TapSpan span = spanAt(axis, position + inwards + (axis.slope == 0.0f ? 0.5f : 0.0f));
  float kept = 0.0f;
  FERRY_UNROLL
  for (int tap = 0; tap < MaxTaps; ++tap) {
    kept += tap < axis.taps ? weightInSpan(axis, span, tap) : 0.0f;
  }
  const float ofColour = (span.first | (axis.size - axis.taps - span.first)) >= 0 ? 1.0f : kept;
  return axis.border == BorderColour ? ofColour : (float)!isNowhere(position);
}

/// The values of samples of a grid, in any format.
FERRY_FUNCTION void readTaps(Pixels* taken, int count, const FrameIn* frame, const Grid* grid, const int* x,
                             const int* y) {
  if (frame->shape.mosaic != NoMosaic) {
    FERRY_FOR_EACH_PIXEL(count) {
      const float4 values = readMosaicValues(frame, x[pixel], y[pixel]);
      FERRY_FOR_EACH_COMPONENT(ColourComponents) { taken->at[component][pixel] = elementOf(values, component); }
    }
    return;
  }
  FERRY_FOR_EACH_COMPONENT(grid->components) {
    FERRY_FOR_EACH_PIXEL(count) {
      taken->at[component][pixel] = readSample(frame, component, x[pixel] << grid->shiftX, y[pixel] << grid->shiftY);
    }
  }
}

FERRY_FUNCTION float addTap(float sum, float value, float weight, bool anyFloats) {
  return anyFloats ? addUnlessWeightless(sum, value, weight) : fma(value, weight, sum);
}

FERRY_KERNELS_END
