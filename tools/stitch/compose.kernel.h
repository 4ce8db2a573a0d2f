#pragma once

#include <ferry/frame_kernel.hpp>

#include "stitch/layers.kernel.h"
#include "stitch/view.kernel.h"

// The panorama, in one pass from the cameras' samples to the output's.
FERRY_KERNELS_BEGIN

/// The two samples on either side of a pixel's centre.
typedef struct {
  int low, high;
  float share;
} Neighbours;

FERRY_FUNCTION Neighbours neighboursOf(int pixel, float scale, int count, bool wraps) {
  const float place = fma((float)pixel + 0.5f, scale, -0.5f);
  const float below = floor(place);
  const int low = (int)below;
  const Neighbours neighbours = {wraps ? low & (count - 1) : clamp(low, 0, count - 1),
                                 wraps ? (low + 1) & (count - 1) : min(low + 1, count - 1), place - below};
  return neighbours;
}

FERRY_FUNCTION float4 colourPartWay(float4 from, float4 to, float share) {
  return make_float4(partWay(from.x, to.x, share), partWay(from.y, to.y, share), partWay(from.z, to.z, share),
                     partWay(from.w, to.w, share));
}

/// Adds the camera's correction to its colour, and confines its weight to its side of the seams. A little is left, for
/// the pixels by a rim that only another camera sees.
FERRY_FUNCTION float4 corrected(float4 seen, FERRY_GLOBAL const float4* layer, int pitch, Neighbours across,
                                Neighbours down) {
  FERRY_GLOBAL const float4* upper = layer + down.low * pitch;
  FERRY_GLOBAL const float4* lower = layer + down.high * pitch;
  const float4 change = colourPartWay(colourPartWay(upper[across.low], upper[across.high], across.share),
                                      colourPartWay(lower[across.low], lower[across.high], across.share), down.share);
  return make_float4(seen.x + change.x, seen.y + change.y, seen.z + change.z, seen.w * (change.w + 1e-5f));
}

/// An item makes a Quad. `multiband` is a constant, and without it the corrections are not read. `scale` is their
/// pixels for each of the panorama's.
FERRY_KERNEL void composeQuads(Item item, int multiband, FrameOut panorama, FERRY_GLOBAL const CameraView* views,
                               int count, FERRY_GLOBAL const uchar* uploaded, FERRY_GLOBAL const uchar* shrunken,
                               FERRY_GLOBAL const float2* columns, FERRY_GLOBAL const float2* rows,
                               FERRY_GLOBAL const float* gains, FERRY_GLOBAL const float4* corrections,
                               BandLayers layers, float2 scale) {
  const Bearings bearings = {columns, rows};
  const PictureBuffers buffers = {uploaded, shrunken};
  float4 rays[4];
  Quad quad;
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    rays[index] = rayAt(bearings, 2 * item.x + index % 2, 2 * item.y + index / 2);
    quad.pixels[index] = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  }
  for (int camera = 0; camera < count; ++camera) {
    float4 seen[4];
    if (!lookAlongRays(seen, views + camera, buffers, rays, 4)) {
      continue;
    }
    const float gain = gains[camera];
    FERRY_UNROLL
    for (int index = 0; index < 4; ++index) {
      float4 own = amplified(seen[index], gain);
      if (multiband != 0) {
        own = corrected(own, corrections + indexInLayers(layers, camera, 0, layers.top), layers.width,
                        neighboursOf(2 * item.x + index % 2, scale.x, layers.width, true),
                        neighboursOf(2 * item.y + index / 2, scale.y, layers.height, false));
      }
      quad.pixels[index] = addSeen(quad.pixels[index], own);
    }
  }
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    const float4 mean = weightedMean(quad.pixels[index]);
    quad.pixels[index] = make_float4(saturate(mean.x), saturate(mean.y), saturate(mean.z), 1.0f);
  }
  writeQuad(panorama, item.x, item.y, quad);
}

FERRY_KERNELS_END
