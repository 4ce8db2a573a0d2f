#pragma once

#include <ferry/atomic_kernel.hpp>
#include <ferry/group_kernel.hpp>
#include <ferry/vector_kernel.hpp>

#include "stitch/view.kernel.h"

// A gain for each camera that makes their brightness agree in the overlaps. Everything that items add up in any order
// is an integer, so every run gives the same gains.
FERRY_KERNELS_BEGIN

/// Ratios are counted in stops, from -4 to 4.
enum { BinsPerStop = 32, RatioBins = 8 * BinsPerStop };

/// A brightness and its weight. A colour that may be clipped, or is mostly noise, says nothing of a gain and has none.
FERRY_FUNCTION ushort2 probeOf(float4 colour, float weight) {
  const float luma = fma(colour.x, 0.2126f, fma(colour.y, 0.7152f, colour.z * 0.0722f));
  const float largest = fmax(colour.x, fmax(colour.y, colour.z));
  const float trust = saturate(50.0f * (luma - 0.02f)) * saturate(50.0f * (0.98f - largest));
  return make_ushort2((ushort)fma(luma, 65535.0f, 0.5f), (ushort)ceil(255.0f * weight * trust));
}

/// Item (x, y, z) probes camera z in one direction.
FERRY_KERNEL void probeViews(Item item, FERRY_GLOBAL ushort2* probes, int2 size, FERRY_GLOBAL const CameraView* views,
                             FERRY_GLOBAL const uchar* uploaded, FERRY_GLOBAL const uchar* shrunken,
                             FERRY_GLOBAL const float2* columns, FERRY_GLOBAL const float2* rows) {
  const Bearings bearings = {columns, rows};
  const PictureBuffers buffers = {uploaded, shrunken};
  const float4 seen = lookAlong(views + item.z, buffers, rayAt(bearings, item.x, item.y));
  // A pixel's area shrinks with the cosine of its dip.
  probes[(item.z * size.y + item.y) * size.x + item.x] = probeOf(seen, sqrt(seen.w) * rows[item.y].y);
}

/// Two cameras' probes, and how many items share them.
typedef struct {
  FERRY_GLOBAL const ushort2* first;
  FERRY_GLOBAL const ushort2* second;
  int directions, items;
} ProbePair;

typedef struct {
  /// Of the weights, by the ratio of the levels.
  uint histogram[RatioBins];
  /// Of the first camera's weighted levels, the second's, and the weights.
  ulong sums[3];
} RatioTally;

FERRY_FUNCTION float binOfRatio(ushort2 first, ushort2 second) {
  return fma(log2((float)first.x / (float)second.x), (float)BinsPerStop, 0.5f * (float)RatioBins);
}

FERRY_FUNCTION uint weightOfBoth(ushort2 first, ushort2 second) { return min((uint)first.y, (uint)second.y); }

/// A group has an item for each bin.
FERRY_FUNCTION void clearTally(GroupItem item, FERRY_SHARED RatioTally* tally) {
  tally->histogram[item.index] = 0U;
  if (item.index < 3) {
    tally->sums[item.index] = 0UL;
  }
}

FERRY_FUNCTION uint countRatios(GroupItem item, FERRY_SHARED RatioTally* tally, ProbePair pair) {
  uint total = 0U;
  for (int direction = item.index; direction < pair.directions; direction += pair.items) {
    const ushort2 first = pair.first[direction];
    const ushort2 second = pair.second[direction];
    const uint weight = weightOfBoth(first, second);
    if (weight != 0U) {
      groupAtomicAdd(&tally->histogram[clamp((int)binOfRatio(first, second), 0, RatioBins - 1)], weight);
      total += weight;
    }
  }
  return total;
}

/// How much of the item's bin lies below the median. All bins together give the median's place.
FERRY_FUNCTION float shareBelowMedian(GroupItem item, FERRY_SHARED const RatioTally* tally, uint total) {
  uint before = 0U;
  for (int bin = 0; bin < item.index; ++bin) {
    before += tally->histogram[bin];
  }
  return saturate((0.5f * (float)total - (float)before) / fmax((float)tally->histogram[item.index], 0.5f));
}

/// With parallax two cameras see different things in places. So a direction counts less the farther its ratio is from
/// the median, and not at all from half a stop on.
FERRY_FUNCTION void sumAgreeing(GroupItem item, FERRY_SHARED RatioTally* tally, ProbePair pair, float medianBin) {
  ulong sums[3] = {0UL, 0UL, 0UL};
  for (int direction = item.index; direction < pair.directions; direction += pair.items) {
    const ushort2 first = pair.first[direction];
    const ushort2 second = pair.second[direction];
    if (weightOfBoth(first, second) != 0U) {
      const float nearness = 0.5f * (float)BinsPerStop - fabs(binOfRatio(first, second) - medianBin);
      const ulong weight = (ulong)weightOfBoth(first, second) * (uint)ceil(fmax(nearness, 0.0f));
      sums[0] += weight * first.x;
      sums[1] += weight * second.x;
      sums[2] += weight;
    }
  }
  for (int index = 0; index < 3; ++index) {
    groupAtomicAdd(&tally->sums[index], sums[index]);
  }
}

FERRY_FUNCTION void storeOverlap(GroupItem item, FERRY_GLOBAL float2* overlaps, int count,
                                 FERRY_SHARED const RatioTally* tally) {
  if (item.index == 0) {
    const float weight = (float)tally->sums[2];
    const float stops = weight > 0.0f ? log2((float)tally->sums[0] / (float)tally->sums[1]) : 0.0f;
    overlaps[item.groupX * count + item.groupY] = make_float2(stops, weight);
    overlaps[item.groupY * count + item.groupX] = make_float2(-stops, weight);
  }
}

/// Group (x, y) compares cameras x and y. An overlap is how many stops brighter the first
/// camera is, and a weight. A camera's overlap with itself is not written.
FERRY_KERNEL void compareCameras(Group group, FERRY_GROUP_MEMORY(RatioTally) tally, FERRY_GLOBAL float2* overlaps,
                                 FERRY_GLOBAL const ushort2* probes, int directions) {
  if (group.x >= group.y) {
    return;
  }
  const ProbePair pair = {probes + group.x * directions, probes + group.y * directions, directions, group.width};
  FERRY_PHASE(group, clearTally, tally);
  const uint total = FERRY_GROUP_SUM(group, countRatios, tally, pair);
  if (total != 0U) {
    const float medianBin = FERRY_GROUP_SUM(group, shareBelowMedian, tally, total);
    FERRY_PHASE(group, sumAgreeing, tally, pair, medianBin);
  }
  FERRY_PHASE(group, storeOverlap, overlaps, group.countY, tally);
}

/// The normal equations for the gains in stops, with the right-hand side after the last camera.
typedef struct {
  float rows[MostCameras][MostCameras + 1];
} Equations;

/// Gives the weight of all the camera's overlaps.
FERRY_FUNCTION float setEquation(GroupItem item, FERRY_SHARED Equations* equations, FERRY_GLOBAL const float2* overlaps,
                                 int count) {
  const int camera = item.index;
  if (camera >= count) {
    return 0.0f;
  }
  float weights = 0.0f;
  float wanted = 0.0f;
  for (int other = 0; other < count; ++other) {
    if (other != camera) {
      const float2 overlap = overlaps[camera * count + other];
      equations->rows[camera][other] = -overlap.y;
      weights += overlap.y;
      wanted -= overlap.y * overlap.x;
    }
  }
  equations->rows[camera][camera] = weights;
  equations->rows[camera][count] = wanted;
  return weights;
}

FERRY_FUNCTION void pullTowardsOne(GroupItem item, FERRY_SHARED Equations* equations, int count, float pull) {
  if (item.index < count) {
    equations->rows[item.index][item.index] += pull;
  }
}

/// A step of Gauss and Jordan's. The matrix is positive definite, so the diagonal serves as pivots.
FERRY_FUNCTION void eliminate(GroupItem item, FERRY_SHARED Equations* equations, int count, int pivot) {
  if (item.index >= count || item.index == pivot) {
    return;
  }
  const float factor = equations->rows[item.index][pivot] / equations->rows[pivot][pivot];
  for (int column = pivot + 1; column <= count; ++column) {
    equations->rows[item.index][column] -= factor * equations->rows[pivot][column];
  }
}

/// A history is a gain in stops, and how many frames that is a mean of. The first frames are averaged, so that no
/// time is lost in settling, and later ones each count for a sixteenth.
FERRY_FUNCTION void followSolution(GroupItem item, FERRY_GLOBAL float* gains, FERRY_GLOBAL float2* histories,
                                   FERRY_SHARED const Equations* equations, int count) {
  const int camera = item.index;
  if (camera >= count) {
    return;
  }
  const float wanted = clamp(equations->rows[camera][count] / equations->rows[camera][camera], -2.0f, 2.0f);
  float2 history = histories[camera];
  history.y = fmin(history.y + 1.0f, 16.0f);
  history.x = partWay(history.x, wanted, 1.0f / history.y);
  histories[camera] = history;
  gains[camera] = exp2(history.x);
}

/// One group solves by least squares, with an item for each camera. Overlaps give only ratios; a slight pull
/// towards 1 makes the geometric mean of connected cameras' gains 1.
FERRY_KERNEL void solveGains(Group group, FERRY_GROUP_MEMORY(Equations) equations, FERRY_GLOBAL float* gains,
                             FERRY_GLOBAL float2* histories, FERRY_GLOBAL const float2* overlaps, int count) {
  const float weights = FERRY_GROUP_SUM(group, setEquation, equations, overlaps, count);
  FERRY_PHASE(group, pullTowardsOne, equations, count, 3e-4f * weights / (float)count + 1.0f);
  for (int pivot = 0; pivot < count; ++pivot) {
    FERRY_PHASE(group, eliminate, equations, count, pivot);
  }
  FERRY_PHASE(group, followSolution, gains, histories, equations, count);
}

FERRY_KERNELS_END
