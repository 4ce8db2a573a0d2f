#pragma once

// Sampling, written once in the kernel language. Include <ferry/kernel.hpp>, not this file.

FERRY_KERNELS_BEGIN

enum { FilterNearest, FilterLinear };
/// Outside the surface: the edge texel, the texel a whole number of surfaces away, or zero in all four channels.
enum { AddressClamp, AddressWrap, AddressBorder };

/// Can be built in a kernel or passed to it. A 360 panorama is {FilterLinear, AddressWrap, AddressClamp}.
typedef struct {
  int filter;
  int addressX;
  int addressY;
} Sampler;

/// Brings an index into 0 to size - 1, or gives -1 for the border.
FERRY_FUNCTION int addressTexel(int index, int size, int mode) {
  if (index >= 0 && index < size) {
    return index;
  }
  if (mode == AddressWrap) {
    return (index % size + size) % size;
  }
  return mode == AddressBorder ? -1 : clamp(index, 0, size - 1);
}

FERRY_FUNCTION float4 readAddressed(SurfaceIn surface, Sampler sampler, int x, int y) {
  const int column = addressTexel(x, surfaceWidth(surface), sampler.addressX);
  const int row = addressTexel(y, surfaceHeight(surface), sampler.addressY);
  return column < 0 || row < 0 ? make_float4(0.0f, 0.0f, 0.0f, 0.0f) : readTexel(surface, column, row);
}

/// Keeps any coordinate, NaN included, within what an int holds.
FERRY_FUNCTION float boundCoordinate(float value) { return clamp(value, -1.0e9f, 1.0e9f); }

/// Whether linear filtering at this coordinate needs nothing but clamping.
FERRY_FUNCTION bool clampSuffices(float value, int size, int mode) {
  return mode == AddressClamp || (value >= 0.5f && value <= (float)size - 0.5f);
}

/// Coordinates are in texels, and the centre of texel (0, 0) is at (0.5, 0.5).
FERRY_FUNCTION float4 sample(SurfaceIn surface, Sampler sampler, float x, float y) {
  x = boundCoordinate(x);
  y = boundCoordinate(y);
  if (sampler.filter == FilterNearest) {
    return readAddressed(surface, sampler, (int)floor(x), (int)floor(y));
  }
  if (clampSuffices(x, surfaceWidth(surface), sampler.addressX) &&
      clampSuffices(y, surfaceHeight(surface), sampler.addressY)) {
    return filterTexels(surface, x, y);
  }
  // Hardware cannot mix address modes on every backend, so the few samples that touch an edge are blended here.
  const float left = floor(x - 0.5f);
  const float top = floor(y - 0.5f);
  const int column = (int)left;
  const int row = (int)top;
  const float across = x - 0.5f - left;
  return mix(
      mix(readAddressed(surface, sampler, column, row), readAddressed(surface, sampler, column + 1, row), across),
      mix(readAddressed(surface, sampler, column, row + 1), readAddressed(surface, sampler, column + 1, row + 1),
          across),
      y - 0.5f - top);
}

/// Samples in the direction (x, y, z), with the faces oriented as in CUDA and OpenGL. Filtering stays within one face.
FERRY_FUNCTION float4 sampleCubemap(CubemapIn cubemap, int filter, float x, float y, float z) {
  int face = z < 0.0f ? 5 : 4;
  float major = fabs(z);
  float2 onFace = make_float2(z < 0.0f ? -x : x, -y);
  if (fabs(x) >= fabs(y) && fabs(x) >= major) {
    face = x < 0.0f ? 1 : 0;
    major = fabs(x);
    onFace = make_float2(x < 0.0f ? z : -z, -y);
  } else if (fabs(y) >= major) {
    face = y < 0.0f ? 3 : 2;
    major = fabs(y);
    onFace = make_float2(x, y < 0.0f ? -z : z);
  }
  onFace = (onFace / major + 1.0f) * (0.5f * (float)cubemapLength(cubemap));
  const float u = boundCoordinate(onFace.x);
  const float v = boundCoordinate(onFace.y);
  if (filter == FilterNearest) {
    return readFace(cubemap, face, (int)floor(u), (int)floor(v));
  }
  const float left = floor(u - 0.5f);
  const float top = floor(v - 0.5f);
  const int column = (int)left;
  const int row = (int)top;
  const float across = u - 0.5f - left;
  return mix(mix(readFace(cubemap, face, column, row), readFace(cubemap, face, column + 1, row), across),
             mix(readFace(cubemap, face, column, row + 1), readFace(cubemap, face, column + 1, row + 1), across),
             v - 0.5f - top);
}

FERRY_KERNELS_END
