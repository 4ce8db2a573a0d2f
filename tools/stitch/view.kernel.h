#pragma once

#include "stitch/lens.kernel.h"
#include "stitch/picture.kernel.h"

// What a camera sees at the pixels of an equirectangular grid.
FERRY_KERNELS_BEGIN

enum { MostCameras = 64 };

typedef struct CameraView {
  Fisheye lens;
  StoredPicture picture;
} CameraView;

/// The sine and cosine of each column's longitude and each row's dip. Both counts are rounded up to even.
typedef struct {
  FERRY_GLOBAL const float2* columns;
  FERRY_GLOBAL const float2* rows;
} Bearings;

FERRY_FUNCTION float4 rayAt(Bearings bearings, int x, int y) {
  const float2 longitude = bearings.columns[x];
  const float2 dip = bearings.rows[y];
  return make_float4(dip.y * longitude.x, dip.x, dip.y * longitude.y, 0.0f);
}

typedef struct {
  FERRY_GLOBAL const uchar* uploaded;
  FERRY_GLOBAL const uchar* shrunken;
} PictureBuffers;

enum { MostRays = 4 };

/// The camera's colour along each of a constant number of rays, with its weight as the fourth element. Gives false, and
/// no colours, if it sees none of them.
FERRY_FUNCTION bool lookAlongRays(float4* seen, FERRY_GLOBAL const CameraView* view, PictureBuffers buffers,
                                  const float4* rays, int count) {
  const Fisheye lens = view->lens;
  int facing = 0;
  FERRY_UNROLL
  for (int ray = 0; ray < count; ++ray) {
    facing |= (int)lensFaces(&lens, rays[ray]);
  }
  if (facing == 0) {
    return false;
  }
  Projection places[MostRays];
  float weights = 0.0f;
  FERRY_UNROLL
  for (int ray = 0; ray < count; ++ray) {
    places[ray] = projectRay(&lens, rays[ray]);
    weights += places[ray].weight;
  }
  if (weights <= 0.0f) {
    return false;
  }
  const StoredPicture picture = view->picture;
  FERRY_GLOBAL const uchar* buffer = picture.shrunken != 0 ? buffers.shrunken : buffers.uploaded;
  // The branches are outside the loops, so that all the loads are in flight together.
  if (picture.alphaScale != 0.0f) {
    FERRY_UNROLL
    for (int ray = 0; ray < count; ++ray) {
      seen[ray] = sampleMasked(buffer, &picture, places[ray].pixel);
    }
  } else if (picture.sampleBytes == 1) {
    FERRY_UNROLL
    for (int ray = 0; ray < count; ++ray) {
      seen[ray] = sampleOpaque(buffer, &picture, 1, places[ray].pixel);
    }
  } else {
    FERRY_UNROLL
    for (int ray = 0; ray < count; ++ray) {
      seen[ray] = sampleOpaque(buffer, &picture, 2, places[ray].pixel);
    }
  }
  FERRY_UNROLL
  for (int ray = 0; ray < count; ++ray) {
    seen[ray].w *= places[ray].weight;
  }
  return true;
}

/// The same for one ray. What the camera does not see is all zeros.
FERRY_FUNCTION float4 lookAlong(FERRY_GLOBAL const CameraView* view, PictureBuffers buffers, float4 ray) {
  float4 seen = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  lookAlongRays(&seen, view, buffers, &ray, 1);
  return seen;
}

FERRY_FUNCTION float4 amplified(float4 seen, float gain) {
  return make_float4(seen.x * gain, seen.y * gain, seen.z * gain, seen.w);
}

/// Adds a colour, times the weight that is its fourth element, to a sum whose fourth element is that of the weights.
FERRY_FUNCTION float4 addSeen(float4 sum, float4 seen) {
  return make_float4(fma(seen.x, seen.w, sum.x), fma(seen.y, seen.w, sum.y), fma(seen.z, seen.w, sum.z),
                     sum.w + seen.w);
}

/// Opaque, and black where nothing had any weight.
FERRY_FUNCTION float4 weightedMean(float4 sum) {
  const float scale = sum.w > 1e-30f ? 1.0f / sum.w : 0.0f;
  return make_float4(sum.x * scale, sum.y * scale, sum.z * scale, 1.0f);
}

FERRY_KERNELS_END
