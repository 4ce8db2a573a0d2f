#pragma once

#include <ferry/kernel.hpp>

// Where a picture's output samples lie in its source. It is all whole numbers, so the host and every device agree.
FERRY_KERNELS_BEGIN

/// A position is a long with 32 bits of fraction, and a box's sides have 16.
// NOLINTNEXTLINE(modernize-macro-to-enum): an enumerator of C is an int.
#define FERRY_ONE_SAMPLE 0x100000000L
enum { BoxFractionBits = 16, MaxOverhang = 65536 };

enum { FitStretch, FitLetterbox, FitCover, FitTopLeft };

typedef struct {
  long x, y, width, height;
} LongBox;

/// One direction of a picture. Source sample j lies at position j.
typedef struct {
  /// The position of output pixel `start`, and the distance to the next.
  long origin, step;
  /// The output pixels that show the picture. The others are padding.
  int start, end;
  /// The source samples that count. They may pass the frame's edges.
  int first, last;
  /// How many samples the source has, and how many pixels the output.
  int size, outputPixels;
  float inverseStep;
  /// 1 where an output sample stands for two pixels.
  int outputShift;
} Axis;

typedef struct {
  Axis across, down;
} Axes;

/// `side * to / from`, rounded, from 1 to `limit`.
FERRY_FUNCTION long fittedSide(ulong side, ulong to, ulong from, long limit) {
  return min(max((long)((2UL * side * to + from) / (2UL * from)), 1L), limit);
}

/// The part of `place` that a picture with sides in that ratio takes.
FERRY_FUNCTION LongBox fitInto(LongBox place, ulong width, ulong height, int fit) {
  if ((fit != FitLetterbox && fit != FitTopLeft) || width == 0UL || height == 0UL) {
    return place;
  }
  LongBox fitted = {place.x, place.y, fittedSide(width, (ulong)place.height, height, place.width),
                    fittedSide(height, (ulong)place.width, width, place.height)};
  if (fit == FitLetterbox) {
    fitted.x += (place.width - fitted.width) / 2;
    fitted.y += (place.height - fitted.height) / 2;
  }
  return fitted;
}

FERRY_FUNCTION long toBoxUnits(float pixels) { return (long)rint(pixels * 65536.0f); }

/// Whether a crop's side is not empty and stays within MaxOverhang of the frame. A NaN does not.
FERRY_FUNCTION bool isUsableSide(float from, float length, int size) {
  return length >= 0x1p-16f && from >= -(float)MaxOverhang && from + length <= (float)(size + MaxOverhang);
}

/// With `roundsUp`, a centre that lies exactly between two samples is not left just short of there.
FERRY_FUNCTION long stepFor(long length, long outputs, bool roundsUp) {
  return max(((length << BoxFractionBits) + (roundsUp ? outputs - 1 : 0L)) / outputs, 1L);
}

/// `from` and `length` are the crop's side. If `step` does not use it up, its middle is taken.
FERRY_FUNCTION void placeAxis(Axis* axis, long from, long length, long start, long outputs, long step, bool centred) {
  const long spare = centred ? (length << BoxFractionBits) - outputs * step : 0L;
  axis->origin = from * (1L << BoxFractionBits) + spare / 2 + step / 2 - FERRY_ONE_SAMPLE / 2;
  axis->step = step;
  axis->start = (int)start;
  axis->end = (int)(start + outputs);
  axis->first = (int)(from >> BoxFractionBits);
  axis->last = (int)((from + length - 1) >> BoxFractionBits);
  axis->inverseStep = 0x1p32f / (float)step;
}

/// Fills in axes that know only their sizes. The crop has usable sides, and the place is not empty.
FERRY_FUNCTION void placeCrop(Axes* axes, LongBox crop, LongBox place, int fit, bool roundsUp) {
  // Or the products of the largest sides would overflow.
  const int coarser = max(crop.width, crop.height) >> 36 != 0L ? 8 : 0;
  const LongBox fitted =
      fitInto(place, (ulong)max(crop.width >> coarser, 1L), (ulong)max(crop.height >> coarser, 1L), fit);
  const long across = stepFor(crop.width, fitted.width, roundsUp);
  const long down = stepFor(crop.height, fitted.height, roundsUp);
  const bool covers = fit == FitCover;
  placeAxis(&axes->across, crop.x, crop.width, fitted.x, fitted.width, covers ? min(across, down) : across,
            covers && down < across);
  placeAxis(&axes->down, crop.y, crop.height, fitted.y, fitted.height, covers ? min(across, down) : down,
            covers && across < down);
}

/// An Orientation as steps: the picture is mirrored along its own axes, and then transposed.
typedef struct {
  int mirrorsAcross, mirrorsDown, transposes;
} Turn;

/// The same axis with the source and the output both counted from their other ends. With `roundsUp`, a tie between two
/// samples still goes to the same one.
FERRY_FUNCTION Axis mirroredAxis(Axis axis, bool roundsUp) {
  Axis mirrored = axis;
  if (axis.end > axis.start) {
    mirrored.origin =
        (axis.size - 1) * FERRY_ONE_SAMPLE - (axis.origin + (axis.end - 1 - axis.start) * axis.step) - (long)roundsUp;
    mirrored.start = axis.outputPixels - axis.end;
    mirrored.end = axis.outputPixels - axis.start;
    mirrored.first = axis.size - 1 - axis.last;
    mirrored.last = axis.size - 1 - axis.first;
  }
  return mirrored;
}

/// From the axes of the turned source to those of the source as it is stored, for an output that is written turned.
FERRY_FUNCTION Axes storedAxes(Axes turned, Turn turn, bool roundsUp) {
  const Axis across = turn.transposes != 0 ? turned.down : turned.across;
  const Axis down = turn.transposes != 0 ? turned.across : turned.down;
  const Axes stored = {turn.mirrorsAcross != 0 ? mirroredAxis(across, roundsUp) : across,
                       turn.mirrorsDown != 0 ? mirroredAxis(down, roundsUp) : down};
  return stored;
}

// Subsampled chroma has a grid of its own on either side. `site` is 1 for a sample that lies between its two pixels,
// and 0 for one on the first of them or with no `shift`. Only a mirrored output has 2, for one on the second.

FERRY_FUNCTION Axis onOutputGrid(Axis axis, int shift, int site) {
  axis.origin += site != 0 ? axis.step >> (site & 1) : 0L;
  axis.outputShift = shift;
  return axis;
}

FERRY_FUNCTION Axis onSourceGrid(Axis axis, int shift, int site) {
  axis.origin = (axis.origin - (site != 0 ? FERRY_ONE_SAMPLE / 2 : 0L)) >> shift;
  axis.step >>= shift;
  axis.inverseStep *= shift != 0 ? 2.0f : 1.0f;
  axis.first >>= shift;
  axis.last >>= shift;
  axis.size = (axis.size + shift) >> shift;
  return axis;
}

FERRY_FUNCTION long positionOfPixel(Axis axis, int pixel) { return axis.origin + (pixel - axis.start) * axis.step; }
FERRY_FUNCTION long positionOf(Axis axis, int index) { return positionOfPixel(axis, index << axis.outputShift); }

/// The distance from one output sample to the next.
FERRY_FUNCTION long strideOf(Axis axis) { return axis.step << axis.outputShift; }

/// The nearest output sample that shows some of the picture, which must have one.
FERRY_FUNCTION int nearestInPicture(Axis axis, int index) {
  return clamp(index, axis.start >> axis.outputShift, (axis.end - 1) >> axis.outputShift);
}

FERRY_FUNCTION int nearestInFrame(Axis axis, int sample) { return clamp(sample, 0, axis.size - 1); }
FERRY_FUNCTION bool crossesEdge(Axis axis) { return axis.first < 0 || axis.last >= axis.size; }

/// Whether any of `count` output samples from `index` on shows some of the picture.
FERRY_FUNCTION bool meetsPicture(Axis axis, int index, int count) {
  return (index + count) << axis.outputShift > axis.start && index << axis.outputShift < axis.end;
}

/// Whether they show nothing else, and nothing from outside the frame.
FERRY_FUNCTION bool isAllPicture(Axis axis, int index, int count) {
  return index << axis.outputShift >= axis.start && (index + count) << axis.outputShift <= axis.end &&
         !crossesEdge(axis);
}

/// The share of an output sample's pixels that are not padding.
FERRY_FUNCTION float shareInPicture(Axis axis, int index) {
  const int from = index << axis.outputShift;
  const int to = min((index + 1) << axis.outputShift, axis.outputPixels);
  const int shown = min(to, axis.end) - max(from, axis.start);
  if (shown <= 0) {
    return 0.0f;
  }
  return shown == to - from ? 1.0f : 0.5f;
}

FERRY_KERNELS_END
