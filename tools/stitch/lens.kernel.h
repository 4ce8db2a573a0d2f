#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// A fisheye camera. Axes are x right, y down and z forward, and pixel centres are whole numbers.
typedef struct {
  /// The rows of the rotation from the rig's axes to the camera's.
  float4 toX, toY, toZ;
  float4 distortion;
  float2 focal, centre;
  /// Of its picture, and where that lies in the atlas.
  float2 size, corner;
  /// How far from its axis it sees, in radians; and the cosine of that.
  float reach, leastCosine;
} Fisheye;

/// The direction that a pixel of an equirectangular panorama shows.
FERRY_FUNCTION float4 rayOf(Item item, int width, int height) {
  const float turn = 6.2831853f;
  const float longitude = (((float)item.x + 0.5f) / (float)width - 0.5f) * turn;
  const float dip = (((float)item.y + 0.5f) / (float)height - 0.5f) * 0.5f * turn;
  return make_float4(cos(dip) * sin(longitude), sin(dip), cos(dip) * cos(longitude), 0.0f);
}

/// The camera's colour in that direction, times its weight, and that weight. It fades to nothing at the rim of the lens
/// and the edge of the picture, which feathers the overlaps.
FERRY_FUNCTION float4 weightedView(SurfaceIn atlas, FERRY_GLOBAL const Fisheye* lens, float4 ray) {
  const float4 nothing = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  const float forward = dot(lens->toZ, ray);
  if (forward <= lens->leastCosine) {
    return nothing;
  }
  const float2 aside = make_float2(dot(lens->toX, ray), dot(lens->toY, ray));
  const float radius = fmax(sqrt(dot(aside, aside)), 1e-12f);
  const float angle = atan2(radius, forward);
  const float square = angle * angle;
  const float4 k = lens->distortion;
  const float bent = angle * (1.0f + square * (k.x + square * (k.y + square * (k.z + square * k.w))));
  const float2 pixel = lens->focal * aside * (bent / radius) + lens->centre;
  const float margin = fmin(fmin(pixel.x, pixel.y), fmin(lens->size.x - pixel.x, lens->size.y - pixel.y) - 1.0f);
  if (margin <= 0.0f) {
    return nothing;
  }
  const Sampler bilinear = {FilterLinear, AddressClamp, AddressClamp};
  const float2 place = lens->corner + pixel + 0.5f;
  const float4 colour = sample(atlas, bilinear, place.x, place.y);
  const float fade = (1.0f - angle / lens->reach) * fmin(8.0f * margin / fmin(lens->size.x, lens->size.y), 1.0f);
  return make_float4(colour.x, colour.y, colour.z, 1.0f) * (fade * fade * colour.w);
}

FERRY_KERNEL void blendViews(Item item, FERRY_PLANE(uchar4) panorama, SurfaceIn atlas,
                             FERRY_GLOBAL const Fisheye* lenses, int count) {
  const float4 ray = rayOf(item, panorama.width, panorama.height);
  float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int camera = 0; camera < count; ++camera) {
    sum += weightedView(atlas, lenses + camera, ray);
  }
  const float4 levels = sum * (sum.w > 1e-30f ? 255.0f / sum.w : 0.0f) + 0.5f;
  panorama.data[item.y * panorama.pitch + item.x] = make_uchar4((uchar)levels.x, (uchar)levels.y, (uchar)levels.z, 255);
}

FERRY_KERNELS_END
