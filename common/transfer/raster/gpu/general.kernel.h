#pragma once

#include <ferry/kernel.hpp>

#include "transfer/raster/gpu/walk.kernel.h"

// The general kernel: any strides, one aligned unit at a time. A batch is a warp's items, with a few units each.

FERRY_KERNELS_BEGIN

enum { UnitsPerItem = 4, UnitsPerBatch = WarpItems * UnitsPerItem };

FERRY_FUNCTION void moveUnits(Item item, int unit, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, Task task,
                              int listed, Walk own, FERRY_GLOBAL const WalkAxis* axes) {
  const int first = firstOfItem(item, task, UnitsPerBatch);
  uint4 bits[UnitsPerItem];
  long targets[UnitsPerItem];
  FERRY_UNROLL
  for (int turn = 0; turn < UnitsPerItem; ++turn) {
    // Past the end, the last unit is read again.
    const Offsets at = walkTo(min(first + turn * WarpItems, task.count - 1), task, listed, own, axes);
    bits[turn] = loadUnit(src + at.src, 0, unit);
    targets[turn] = at.dst;
  }
  FERRY_UNROLL
  for (int turn = 0; turn < UnitsPerItem; ++turn) {
    if (first + turn * WarpItems < task.count) {
      storeUnit(dst + targets[turn], 0, unit, bits[turn]);
    }
  }
}

FERRY_KERNEL void rasterUnits(Item item, int unit, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, Task task,
                              Walk walk) {
  moveUnits(item, unit, dst, src, task, 0, walk, (FERRY_GLOBAL const WalkAxis*)src);
}

FERRY_KERNEL void rasterListedUnits(Item item, int unit, FERRY_GLOBAL uchar* dst, FERRY_BUFFERS(sources),
                                    FERRY_GLOBAL const uchar* table, TableLayout layout) {
  const Task task = taskOf(batchOf(item), table, layout);
  moveUnits(item, unit, dst, bufferAt(sources, task.buffer) + task.sourceStart, task, 1, noWalk(),
            axesIn(table, layout));
}

FERRY_KERNELS_END
