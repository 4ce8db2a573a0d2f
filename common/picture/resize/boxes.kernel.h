#pragma once

#include "picture/resize/pictures.kernel.h"

// From boxes in device memory to the table of pictures that a launch of the resampling reads.
FERRY_KERNELS_BEGIN

enum { BoxCorners, BoxCornerAndSize, BoxCentreAndSize };

typedef struct {
  LongBox place;
  /// As in PictureMapping.
  float2 origin, scale;
  long stride;
  int meaning, hasCount;
  int fit, roundsUp;
} BoxReading;

/// `blank` has the frame's sizes and rows, and is all padding.
FERRY_KERNEL void placeBoxes(Item item, FERRY_GLOBAL Picture* pictures, Picture blank, FERRY_GLOBAL Input* inputs,
                             Input input, BoxReading reading, FERRY_GLOBAL const float* numbers,
                             FERRY_GLOBAL const int* count) {
  Picture picture = blank;
  if (reading.hasCount == 0 || item.x < *count) {
    FERRY_GLOBAL const float* box = numbers + item.x * reading.stride;
    const float2 first = make_float2(box[0], box[1]);
    const float2 second = make_float2(box[2], box[3]);
    const float2 size = reading.meaning == BoxCorners ? second - first : second;
    const float2 corner = reading.meaning == BoxCentreAndSize ? first - size * 0.5f : first;
    const float2 from = reading.origin + corner * reading.scale;
    const float2 sides = size * reading.scale;
    if (isUsableSide(from.x, sides.x, blank.axes.across.size) && isUsableSide(from.y, sides.y, blank.axes.down.size)) {
      const LongBox crop = {toBoxUnits(from.x), toBoxUnits(from.y), toBoxUnits(sides.x), toBoxUnits(sides.y)};
      placeCrop(&picture.axes, crop, reading.place, reading.fit, reading.roundsUp != 0);
    }
  }
  pictures[item.x] = picture;
  if (item.x == 0) {
    *inputs = input;
  }
}

FERRY_KERNELS_END
