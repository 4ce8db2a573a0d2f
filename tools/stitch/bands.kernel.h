#pragma once

#include "stitch/layers.kernel.h"
#include "stitch/view.kernel.h"

// Multi-band blending, after Burt and Adelson: the coarser a band, the wider it is blended across a seam.
//
// The pyramids hold only how each camera differs from the feathered panorama, in its overlaps. Cameras that agree are
// then left exactly as they are, and what a camera does not see has no weight, so it cannot bleed in. The result is a
// smooth correction for each camera, which makes it meet its neighbours at the seams.
FERRY_KERNELS_BEGIN

/// Takes a weight, as a share of the largest, to one that changes over within about a degree of a seam.
FERRY_FUNCTION float seamWeightOf(float share) {
  float power = share < 0.25f ? 0.0f : share;
  FERRY_UNROLL
  for (int squaring = 0; squaring < 5; ++squaring) {
    power *= power;
  }
  return power;
}

/// Makes the pyramids' first level. A difference is multiplied by its fourth element, which says how much of an overlap
/// the pixel is. The seams are each camera's share of the finest band.
FERRY_KERNEL void findDifferences(Item item, FERRY_GLOBAL float4* differences, FERRY_GLOBAL float* seams,
                                  BandLayers layers, FERRY_GLOBAL const CameraView* views, int count,
                                  FERRY_GLOBAL const uchar* uploaded, FERRY_GLOBAL const uchar* shrunken,
                                  FERRY_GLOBAL const float2* columns, FERRY_GLOBAL const float2* rows,
                                  FERRY_GLOBAL const float* gains) {
  const Bearings bearings = {columns, rows};
  const PictureBuffers buffers = {uploaded, shrunken};
  const float4 ray = rayAt(bearings, item.x, item.y);
  const int y = layers.top + item.y;
  float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  float heaviest = 1e-30f;
  for (int camera = 0; camera < count; ++camera) {
    const float4 seen = amplified(lookAlong(views + camera, buffers, ray), gains[camera]);
    differences[indexInLayers(layers, camera, item.x, y)] = seen;
    sum = addSeen(sum, seen);
    heaviest = fmax(heaviest, seen.w);
  }
  float allSeams = 1e-30f;
  for (int camera = 0; camera < count; ++camera) {
    allSeams += seamWeightOf(differences[indexInLayers(layers, camera, item.x, y)].w / heaviest);
  }
  const float4 feathered = weightedMean(sum);
  for (int camera = 0; camera < count; ++camera) {
    const int index = indexInLayers(layers, camera, item.x, y);
    float4 seen = differences[index];
    seams[index] = seamWeightOf(seen.w / heaviest) / allSeams;
    const float share = seen.w / fmax(sum.w, 1e-30f);
    seen -= feathered;
    seen.w = 1.0f;
    differences[index] = seen * (4.0f * share * (1.0f - share));
  }
}

/// One level, from the coarsest on. On entry `rebuilt` holds the next coarser level, doubled: a layer for each camera's
/// difference, and a last one for their blend. This adds the level's band to each.
FERRY_KERNEL void addBands(Item item, FERRY_GLOBAL float4* rebuilt, FERRY_GLOBAL const float4* differences,
                           FERRY_GLOBAL const float* seams, BandLayers layers, int count) {
  float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  for (int camera = 0; camera < count; ++camera) {
    const int index = indexInLayers(layers, camera, item.x, item.y);
    const float4 own = differences[index];
    // With no overlap in reach there is no band, and the coarser level fills in.
    float4 band = (own - rebuilt[index] * own.w) * (1.0f / fmax(own.w, 1e-3f));
    rebuilt[index] += band;
    band.w = seams[index];
    sum = addSeen(sum, band);
  }
  rebuilt[indexInLayers(layers, count, item.x, item.y)] += weightedMean(sum);
}

/// Turns each camera's rebuilt difference into what it lacks of the blend, with its seam as the fourth element.
FERRY_KERNEL void findCorrections(Item item, FERRY_GLOBAL float4* rebuilt, FERRY_GLOBAL const float* seams,
                                  BandLayers layers, int count) {
  const int index = indexInLayers(layers, item.z, item.x, layers.top + item.y);
  float4 correction = rebuilt[indexInLayers(layers, count, item.x, layers.top + item.y)] - rebuilt[index];
  correction.w = seams[index];
  rebuilt[index] = correction;
}

FERRY_KERNELS_END
