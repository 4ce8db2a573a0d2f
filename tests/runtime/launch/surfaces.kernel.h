#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

FERRY_KERNEL void readAll(Item item, FERRY_GLOBAL float4* out, SurfaceIn surface) {
  out[item.y * surfaceWidth(surface) + item.x] = readTexel(surface, item.x, item.y);
}

/// Also writes one texel outside on every side, which must be dropped.
FERRY_KERNEL void writeAll(Item item, SurfaceOut surface, FERRY_GLOBAL const float4* in) {
  const int x = item.x - 1;
  const int y = item.y - 1;
  const bool inside = x >= 0 && y >= 0 && x < surfaceWidth(surface) && y < surfaceHeight(surface);
  writeTexel(surface, x, y, in[inside ? y * surfaceWidth(surface) + x : 0]);
}

FERRY_KERNEL void sampleAt(Item item, FERRY_GLOBAL float4* out, SurfaceIn surface, Sampler sampler,
                           FERRY_GLOBAL const float2* points) {
  out[item.x] = sample(surface, sampler, points[item.x].x, points[item.x].y);
}

FERRY_KERNEL void rotateAndCount(Item item, SurfaceOut dst, SurfaceIn src) {
  const Sampler wrapped = {FilterNearest, AddressWrap, AddressWrap};
  writeTexel(dst, item.x, item.y, sample(src, wrapped, (float)item.x + 37.5f, (float)item.y + 101.5f) + 1.0f);
}

FERRY_KERNEL void paintPositions(Item item, CubemapOut cubemap) {
  writeFace(cubemap, item.z, item.x, item.y,
            make_float4((float)item.x, (float)item.y, (float)item.z, (float)cubemapLength(cubemap)));
}

FERRY_KERNEL void sampleDirections(Item item, FERRY_GLOBAL float4* out, CubemapIn cubemap, int filter,
                                   FERRY_GLOBAL const float4* directions) {
  const float4 direction = directions[item.x];
  out[item.x] = sampleCubemap(cubemap, filter, direction.x, direction.y, direction.z);
}

FERRY_KERNELS_END
