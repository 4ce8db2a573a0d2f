#pragma once

#include <ferry/kernel.hpp>

// Bilinear samples of a camera's picture, as it is stored. A kernel takes a fixed number of FrameIn and a rig has any
// number of cameras, so the pictures lie in one buffer and a table says how.
FERRY_KERNELS_BEGIN

/// Where the samples of a component lie.
typedef struct SampleGrid {
  /// The camera's pixel p is at `p * scale + offset` among them.
  float2 scale, offset;
  /// Just short of the last sample, so that another follows any position up to this.
  float2 most;
  /// In bytes, to the next sample and the next row. Each is zero where there is only one.
  uint stride, pitch;
} SampleGrid;

typedef struct StoredPicture {
  /// For red, green and blue: the weights of the first three components, and an offset.
  float4 toColour[3];
  /// Of each component's first sample, in bytes from the picture's buffer. The fourth is alpha.
  long starts[4];
  /// The first component's, and that of the second and third.
  SampleGrid grids[2];
  /// A sample's bits in its byte or word.
  uint bits;
  /// One over the largest alpha, or zero where there is none.
  float alphaScale;
  int sampleBytes;
  /// Whether it lies in the buffer of shrunken pictures.
  int shrunken;
} StoredPicture;

/// The top left of four samples, in bytes from the first, and how far a position is towards the others.
typedef struct {
  uint offset;
  float across, down;
} BilinearTaps;

FERRY_FUNCTION BilinearTaps tapsAt(const SampleGrid* grid, float2 pixel) {
  const float x = clamp(fma(pixel.x, grid->scale.x, grid->offset.x), 0.0f, grid->most.x);
  const float y = clamp(fma(pixel.y, grid->scale.y, grid->offset.y), 0.0f, grid->most.y);
  const int column = (int)x;
  const int row = (int)y;
  const BilinearTaps taps = {(uint)row * grid->pitch + (uint)column * grid->stride, x - (float)column, y - (float)row};
  return taps;
}

FERRY_FUNCTION float partWay(float from, float to, float share) { return fma(to - from, share, from); }

FERRY_FUNCTION float levelAt(FERRY_GLOBAL const uchar* at, int sampleBytes, uint bits) {
  return (float)(int)(sampleBytes == 1 ? *at : *(FERRY_GLOBAL const ushort*)at & bits);
}

FERRY_FUNCTION float sampleComponent(FERRY_GLOBAL const uchar* first, const SampleGrid* grid, int sampleBytes,
                                     uint bits, float2 pixel) {
  const BilinearTaps taps = tapsAt(grid, pixel);
  FERRY_GLOBAL const uchar* upper = first + taps.offset;
  FERRY_GLOBAL const uchar* lower = upper + grid->pitch;
  return partWay(
      partWay(levelAt(upper, sampleBytes, bits), levelAt(upper + grid->stride, sampleBytes, bits), taps.across),
      partWay(levelAt(lower, sampleBytes, bits), levelAt(lower + grid->stride, sampleBytes, bits), taps.across),
      taps.down);
}

FERRY_FUNCTION float channelOfLevels(float4 weights, const float* levels) {
  return saturate(fma(levels[0], weights.x, fma(levels[1], weights.y, fma(levels[2], weights.z, weights.w))));
}

FERRY_FUNCTION float4 colourOfLevels(const StoredPicture* picture, const float* levels, float alpha) {
  return make_float4(channelOfLevels(picture->toColour[0], levels), channelOfLevels(picture->toColour[1], levels),
                     channelOfLevels(picture->toColour[2], levels), alpha);
}

/// Red, green and blue from 0 to 1, and then 1. `sampleBytes` is the picture's, as a constant. Any position is safe.
FERRY_FUNCTION float4 sampleOpaque(FERRY_GLOBAL const uchar* buffer, const StoredPicture* picture, int sampleBytes,
                                   float2 pixel) {
  float levels[3];
  FERRY_UNROLL
  for (int component = 0; component < 3; ++component) {
    const SampleGrid* grid = &picture->grids[min(component, 1)];
    levels[component] = sampleComponent(buffer + picture->starts[component], grid, sampleBytes, picture->bits, pixel);
  }
  return colourOfLevels(picture, levels, 1.0f);
}

/// The same with alpha, for a picture with no subsampling. Alpha weighs each tap, so no masked colour shows.
FERRY_FUNCTION float4 sampleMasked(FERRY_GLOBAL const uchar* buffer, const StoredPicture* picture, float2 pixel) {
  const SampleGrid* grid = &picture->grids[0];
  const BilinearTaps taps = tapsAt(grid, pixel);
  float levels[3] = {0.0f, 0.0f, 0.0f};
  float alpha = 0.0f;
  for (uint tap = 0U; tap < 4U; ++tap) {
    FERRY_GLOBAL const uchar* at = buffer + (taps.offset + tap % 2U * grid->stride + tap / 2U * grid->pitch);
    const float share = (tap % 2U == 0U ? 1.0f - taps.across : taps.across) * (tap < 2U ? 1.0f - taps.down : taps.down);
    const float weight = share * levelAt(at + picture->starts[3], picture->sampleBytes, picture->bits);
    FERRY_UNROLL
    for (int component = 0; component < 3; ++component) {
      levels[component] += weight * levelAt(at + picture->starts[component], picture->sampleBytes, picture->bits);
    }
    alpha += weight;
  }
  const float scale = 1.0f / fmax(alpha, 1e-20f);
  const float means[3] = {levels[0] * scale, levels[1] * scale, levels[2] * scale};
  return colourOfLevels(picture, means, alpha * picture->alphaScale);
}

FERRY_KERNELS_END
