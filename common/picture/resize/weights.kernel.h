#pragma once

#include "picture/resize/axes.kernel.h"

// The filters: which source samples make an output sample, and with what weights. Kernels work these out as they go,
// so there is no table to upload or keep. Only basic arithmetic is used, which rounds the same on every backend.
FERRY_KERNELS_BEGIN

enum { ResizeBilinear, ResizeArea, ResizeNearest, ResizeTriangle, ResizeBicubic, ResizeLanczos };

FERRY_FUNCTION int floorOfPosition(long position) { return (int)(position >> 32); }
FERRY_FUNCTION float fractionOfPosition(long position) { return (float)(uint)position * 0x1p-32f; }

// Blending: Bilinear, Nearest, and an Area that is narrow enough read two samples a side.

/// The samples are `low` and the next, each moved inside by `sampleOfTap`, and the weight is the second one's.
typedef struct {
  int low;
  float weight;
} TapPair;

FERRY_FUNCTION bool areaReadsTwo(Axis axis) {
  return strideOf(axis) <= FERRY_ONE_SAMPLE ||
         (strideOf(axis) == 2 * FERRY_ONE_SAMPLE && (uint)positionOf(axis, 0) == 0x80000000U);
}

/// The second sample's weight is a ramp through the middle between the two: of slope 1, or over the output sample's
/// width. Nearest moves the position on by half a sample, and takes only the first.
typedef struct {
  long offset;
  float slope, start;
} Ramp;

FERRY_FUNCTION Ramp rampOf(Axis axis, int filter) {
  const float ofArea = axis.inverseStep * (axis.outputShift != 0 ? 0.5f : 1.0f);
  const Ramp ramp = {filter == ResizeNearest ? FERRY_ONE_SAMPLE / 2 : 0L,
                     (filter == ResizeArea ? ofArea : (float)(filter == ResizeBilinear)) * 0x1p-32f,
                     filter == ResizeArea ? fma(ofArea, -0.5f, 0.5f) : 0.0f};
  return ramp;
}

/// The position includes the ramp's offset.
FERRY_FUNCTION TapPair tapPairOf(Ramp ramp, long position) {
  const TapPair pair = {floorOfPosition(position), saturate(fma((float)(uint)position, ramp.slope, ramp.start))};
  return pair;
}

FERRY_FUNCTION TapPair tapPairAt(Axis axis, int filter, int index) {
  const Ramp ramp = rampOf(axis, filter);
  return tapPairOf(ramp, positionOf(axis, index) + ramp.offset);
}

FERRY_FUNCTION int sampleOfTap(Axis axis, int tap) {
  return clamp(tap, nearestInFrame(axis, axis.first), nearestInFrame(axis, axis.last));
}

/// Across, two taps that have moved onto one sample give exactly that sample.
FERRY_FUNCTION float weightAcross(Axis axis, TapPair pair) {
  return sampleOfTap(axis, pair.low) == sampleOfTap(axis, pair.low + 1) ? 0.0f : pair.weight;
}

/// The share of an output sample that comes from inside the frame.
FERRY_FUNCTION float coverageOfPair(Axis axis, TapPair pair, int index) {
  const int low = clamp(pair.low, axis.first, axis.last);
  const int high = clamp(pair.low + 1, axis.first, axis.last);
  const bool hasLow = low == nearestInFrame(axis, low);
  const bool hasHigh = high == nearestInFrame(axis, high);
  const float ofOne = hasLow ? 1.0f - pair.weight : pair.weight;
  return shareInPicture(axis, index) * (hasLow == hasHigh ? (float)hasLow : ofOne);
}

FERRY_FUNCTION float blendFinite(float low, float high, float weight) {
  return fma(high, weight, low * (1.0f - weight));
}

// Filtering: any number of samples, weighed by their distances and divided by the sum of the weights.

/// A filter along one axis.
typedef struct {
  int filter;
  /// Whether a sample of chroma is the mean of what its two pixels would get.
  int ofPixels;
  /// Samples nearer than this count.
  long radius;
  /// For Area, the radius; else what a distance is multiplied by.
  float scale;
  int unused;
} Profile;

FERRY_FUNCTION Profile profileOf(Axis axis, int filter, bool ofPixels) {
  const long stride = ofPixels ? axis.step : strideOf(axis);
  Profile profile = {filter, (int)ofPixels, FERRY_ONE_SAMPLE, 1.0f, 0};
  if (filter == ResizeArea) {
    // Any narrower, and its weights could all round to zero.
    profile.radius = (max(stride, FERRY_ONE_SAMPLE >> 11) + FERRY_ONE_SAMPLE) / 2;
    profile.scale = (float)floorOfPosition(profile.radius) + fractionOfPosition(profile.radius);
  } else if (filter >= ResizeTriangle) {
    profile.radius = (filter - ResizeTriangle + 1) * max(stride, FERRY_ONE_SAMPLE);
    profile.scale = fmin(axis.inverseStep * (axis.outputShift != 0 ? 0.5f : 1.0f), 1.0f);
  }
  return profile;
}

/// The source samples of one output sample, and where it lies: at `base + fraction`, and with `ofPixels` also `gap`
/// further on. They may pass the frame's edges.
typedef struct {
  int first, last;
  int base;
  float fraction, gap;
} Footprint;

FERRY_FUNCTION long heldInCrop(Axis axis, Profile profile, long position) {
  const long margin = profile.filter >= ResizeTriangle ? FERRY_ONE_SAMPLE / 2 : 0L;
  const long held = min(max(position, axis.first * FERRY_ONE_SAMPLE - margin), axis.last * FERRY_ONE_SAMPLE + margin);
  return profile.filter == ResizeNearest ? (held + FERRY_ONE_SAMPLE / 2) & -FERRY_ONE_SAMPLE : held;
}

/// For a sample that shows some of the picture.
FERRY_FUNCTION Footprint footprintOf(Axis axis, Profile profile, int index) {
  const int pixel = index << axis.outputShift;
  const long low = heldInCrop(axis, profile, positionOfPixel(axis, profile.ofPixels ? max(pixel, axis.start) : pixel));
  long high = low;
  if (profile.ofPixels) {
    high = heldInCrop(axis, profile, positionOfPixel(axis, min(pixel + axis.outputShift, axis.end - 1)));
  }
  const Footprint footprint = {max(floorOfPosition(low - profile.radius) + 1, axis.first),
                               min(floorOfPosition(high + profile.radius - 1), axis.last), floorOfPosition(low),
                               fractionOfPosition(low),
                               (float)floorOfPosition(high - low) + fractionOfPosition(high - low)};
  return footprint;
}

/// Keys's cubic with a = -0.5.
FERRY_FUNCTION float cubicAt(float x) {
  const float near = fma(fma(x, 1.5f, -2.5f), x * x, 1.0f);
  const float far = fma(fma(fma(x, -0.5f, 2.5f), x, -4.0f), x, 2.0f);
  return x < 1.0f ? near : far;
}

/// sinc(x) sinc(x / 3) up to 3, within 2e-6: its zeros as factors, so that they are exact, times a fitted polynomial.
FERRY_FUNCTION float lanczosAt(float x) {
  const float u = x * x;
  const float last = fma(u, -1.0f / 9.0f, 1.0f);
  const float high = fma(fma(fma(u, 4.12566913e-7f, -1.87419852e-5f), u, 4.18260421e-4f), u, -6.03690277e-3f);
  const float rest = fma(fma(fma(high, u, 0.0588706285f), u, -0.355463824f), u, 1.0f);
  return (1.0f - u) * fma(u, -0.25f, 1.0f) * (last * last) * rest;
}

/// For Bilinear, Nearest and Area.
FERRY_FUNCTION float narrowWeightAt(Profile profile, float distance) {
  const bool area = profile.filter == ResizeArea;
  return fmin(saturate(profile.scale - fabs(distance)), area ? fma(profile.scale, 2.0f, -1.0f) : 1.0f);
}

/// The weights of `count` samples from `sample` on. They are zero outside the footprint.
FERRY_FUNCTION void weighSamples(float* weights, int count, Profile profile, Footprint footprint, int sample) {
  FERRY_DETAIL_INDEPENDENT
  for (int index = 0; index < count; ++index) {
    weights[index] = ((float)(sample - footprint.base) + (float)index) - footprint.fraction;
  }
#define FERRY_WEIGH(weight)                     \
  FERRY_DETAIL_INDEPENDENT                      \
  for (int index = 0; index < count; ++index) { \
    const float distance = weights[index];      \
    weights[index] = (weight);                  \
  }
  if (profile.filter == ResizeLanczos) {
    FERRY_WEIGH(lanczosAt(distance * profile.scale))
  } else if (profile.filter == ResizeBicubic) {
    FERRY_WEIGH(cubicAt(fabs(distance) * profile.scale))
  } else if (profile.filter == ResizeTriangle) {
    FERRY_WEIGH(saturate(fma(fabs(distance), -profile.scale, 1.0f)))
  } else if (profile.ofPixels) {
    FERRY_WEIGH(narrowWeightAt(profile, distance) + narrowWeightAt(profile, distance - footprint.gap))
  } else {
    FERRY_WEIGH(narrowWeightAt(profile, distance))
  }
  FERRY_DETAIL_INDEPENDENT
  for (int index = 0; index < count; ++index) {
    weights[index] = sample + index >= footprint.first && sample + index <= footprint.last ? weights[index] : 0.0f;
  }
}

/// The sum of the weights that lie outside the frame.
FERRY_FUNCTION float weightOutside(Axis axis, Profile profile, Footprint footprint) {
  float sum = 0.0f;
  int sample = footprint.first < 0 ? footprint.first : max(footprint.first, axis.size);
  FERRY_KEEP_LOOP
  while (sample <= footprint.last) {
    float weight;
    weighSamples(&weight, 1, profile, footprint, sample);
    sum += weight;
    sample = sample == -1 ? axis.size : sample + 1;
  }
  return sum;
}

/// What a weighted sum is multiplied by, and the share of the output sample that it stands for.
typedef struct {
  float factor, coverage;
} Normalisation;

FERRY_FUNCTION Normalisation normalisationOf(float inside, float outside, float shareOfPicture) {
  const float factor = shareOfPicture / (inside + outside);
  const Normalisation normalisation = {factor, outside == 0.0f ? shareOfPicture : inside * factor};
  return normalisation;
}

FERRY_KERNELS_END
