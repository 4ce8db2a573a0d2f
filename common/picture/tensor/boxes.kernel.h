#pragma once

#include "picture/resize/pictures.kernel.h"
#include "picture/tensor/box_list.kernel.h"

// From boxes in device memory to the table of pictures that a launch of the resampling reads.
FERRY_KERNELS_BEGIN

typedef struct {
  LongBox place;
  Turn turn;
  int fit, roundsUp;
  int unused;
} BoxPlacing;

/// `blank` has the frame's sizes and rows, and is all padding.
FERRY_KERNEL void placeBoxes(Item item, FERRY_GLOBAL Picture* pictures, Picture blank, FERRY_GLOBAL Input* inputs,
                             Input input, BoxPlacing placing, BoxList list, FERRY_GLOBAL const float* numbers,
                             FERRY_GLOBAL const int* count) {
  Picture picture = blank;
  picture.slot = item.x;
  if (item.x < countOfBoxes(list, count)) {
    const FloatBox box = boxAt(list, numbers, item.x);
    // Blank axes are only ever swapped, and that undoes itself.
    Axes turned = storedAxes(blank.axes, placing.turn, false);
    if (isUsableSide(box.corner.x, box.size.x, turned.across.size) &&
        isUsableSide(box.corner.y, box.size.y, turned.down.size)) {
      const LongBox crop = {toBoxUnits(box.corner.x), toBoxUnits(box.corner.y), toBoxUnits(box.size.x),
                            toBoxUnits(box.size.y)};
      placeCrop(&turned, crop, placing.place, placing.fit, placing.roundsUp != 0);
      picture.axes = storedAxes(turned, placing.turn, placing.roundsUp != 0);
    }
  }
  pictures[item.x] = picture;
  if (item.x == 0) {
    *inputs = input;
  }
}

FERRY_KERNELS_END
