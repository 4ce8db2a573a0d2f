#pragma once

#include <ferry/kernel.hpp>

#include "transfer/copy/chunks.kernel.h"
#include "transfer/copy/units.kernel.h"

// What the raster kernels share. Each numbers its piece's work, and turns a number into offsets by walking the axes.
// Every kernel comes twice: for one piece, given as arguments, and for a list of pieces in a table.

FERRY_KERNELS_BEGIN

enum { MaxWalkAxes = 7, WarpItems = 32 };

/// Divides numbers below 2^31 by a multiplication.
typedef struct {
  uint multiplier, shift;
} Divisor;

FERRY_FUNCTION int quotientOf(int number, Divisor divisor) {
  return (int)((ulong)(uint)number * divisor.multiplier >> divisor.shift);
}

/// An offset is the sum, over the axes, of a weight times the number divided by the sizes of all inner axes. A weight
/// is the axis's stride less the length of the one inside it, which saves taking remainders.
typedef struct {
  long dstWeight, srcWeight;
  Divisor byInnerSize;
} WalkAxis;

typedef struct {
  WalkAxis axes[MaxWalkAxes];
} Walk;

typedef struct {
  /// Of the first cell, in the destination and in the piece's source.
  long dstOffset, srcOffset;
  /// Where the source lies in its entry of the list of buffers.
  long sourceStart, sourceBytes;
  int buffer;
  int rank;
  /// Of the piece's work.
  int count;
  /// In a list: the first of the launch's batches that is this piece's, and its first axis and its form in the table.
  int firstBatch, firstAxis, form;
} Task;

typedef struct {
  long dst, src;
} Offsets;

/// With `listed`, the task's axes are in the table, and else in `own`.
FERRY_FUNCTION Offsets walkTo(int number, Task task, int listed, Walk own, FERRY_GLOBAL const WalkAxis* table) {
  Offsets at = {task.dstOffset, task.srcOffset};
  FERRY_UNROLL
  for (int index = 0; index < MaxWalkAxes; ++index) {
    if (index >= task.rank) {
      break;
    }
    WalkAxis axis = own.axes[index];
    if (listed) {
      axis = table[task.firstAxis + index];
    }
    number = index > 0 ? quotientOf(number, axis.byInnerSize) : number;
    at.dst += (long)(uint)number * axis.dstWeight;
    at.src += (long)(uint)number * axis.srcWeight;
  }
  return at;
}

/// For the kernels whose batch is a warp's items.
FERRY_FUNCTION int batchOf(Item item) { return (int)((uint)item.x / WarpItems); }

/// The item's other numbers follow at steps of WarpItems.
FERRY_FUNCTION int firstOfItem(Item item, Task task, int numbersPerBatch) {
  return (batchOf(item) - task.firstBatch) * numbersPerBatch + (item.x & (WarpItems - 1));
}

FERRY_FUNCTION Walk noWalk() {
  const Walk walk = {{{0, 0, {0U, 0U}}}};
  return walk;
}

/// Where the parts of a launch's table start, in bytes.
typedef struct {
  long directory, axes, forms, tasks;
  /// Entry i of the directory holds the first and the last task of batches i << directoryShift onwards.
  int directoryShift, unused;
} TableLayout;

FERRY_FUNCTION Task taskOf(int batch, FERRY_GLOBAL const uchar* table, TableLayout layout) {
  FERRY_GLOBAL const Task* tasks = (FERRY_GLOBAL const Task*)(table + layout.tasks);
  int2 range = ((FERRY_GLOBAL const int2*)(table + layout.directory))[batch >> layout.directoryShift];
  while (range.x < range.y) {
    const int middle = (range.x + range.y + 1) / 2;
    range = tasks[middle].firstBatch <= batch ? make_int2(middle, range.y) : make_int2(range.x, middle - 1);
  }
  return tasks[range.x];
}

FERRY_FUNCTION FERRY_GLOBAL const WalkAxis* axesIn(FERRY_GLOBAL const uchar* table, TableLayout layout) {
  return (FERRY_GLOBAL const WalkAxis*)(table + layout.axes);
}

FERRY_KERNELS_END
