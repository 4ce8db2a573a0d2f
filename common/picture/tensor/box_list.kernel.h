#pragma once

#include <ferry/kernel.hpp>

// How a kernel reads DeviceBoxes.
FERRY_KERNELS_BEGIN

enum { BoxCorners, BoxCornerAndSize, BoxCentreAndSize };

typedef struct {
  /// As in PictureMapping.
  float2 origin, scale;
  long stride;
  int meaning, hasCount;
  int capacity;
  int unused;
} BoxList;

typedef struct {
  float2 corner, size;
} FloatBox;

FERRY_FUNCTION int countOfBoxes(BoxList list, FERRY_GLOBAL const int* count) {
  return list.hasCount != 0 ? clamp(*count, 0, list.capacity) : list.capacity;
}

/// In the frame's pixels.
FERRY_FUNCTION FloatBox boxAt(BoxList list, FERRY_GLOBAL const float* numbers, int index) {
  FERRY_GLOBAL const float* own = numbers + index * list.stride;
  const float2 first = make_float2(own[0], own[1]);
  const float2 second = make_float2(own[2], own[3]);
  const float2 size = list.meaning == BoxCorners ? second - first : second;
  const float2 corner = list.meaning == BoxCentreAndSize ? first - size * 0.5f : first;
  const FloatBox box = {list.origin + corner * list.scale, size * list.scale};
  return box;
}

FERRY_KERNELS_END
