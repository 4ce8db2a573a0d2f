#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// The two samples on either side of a place, which is clamped to them. They are one where it lies on a sample.
typedef struct {
  int low, high;
  float weight;
} Between;

FERRY_FUNCTION Between between(float place, int last) {
  const float inside = clamp(place, 0.0f, (float)last);
  const int low = (int)inside;
  const Between samples = {low, inside > (float)low ? low + 1 : low, inside - (float)low};
  return samples;
}

FERRY_KERNELS_END
