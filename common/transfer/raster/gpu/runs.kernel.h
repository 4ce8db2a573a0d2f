#pragma once

#include <ferry/kernel.hpp>

#include "transfer/raster/gpu/stretches.kernel.h"
#include "transfer/raster/gpu/walk.kernel.h"

// For pieces whose destination has contiguous runs, each made of rows. An item makes one aligned chunk of a run. It
// gathers that unit by unit or, where `unit` is ChunkBytes, from one or two contiguous rows at any address.

FERRY_KERNELS_BEGIN

/// Finding a piece in a list costs as much as moving a chunk, so there an item moves several.
enum { ListedChunksPerItem = 4, ChunksPerBatch = WarpItems * ListedChunksPerItem };

typedef struct {
  /// How far a row's source starts after the place where the row before it would carry on.
  long rowJump;
  Divisor bySlots, byRowLength;
  /// The items for each run.
  int slots;
  int runBytes;
  /// In units, or in bytes for contiguous rows. What lies between the given length and the whole is padding.
  int rowLength, givenLength;
  /// From one unit of a row to the next, in the source.
  int unitStride;
  int unused;
} RunsForm;

/// The part of a run that lies in one aligned chunk of the destination.
typedef struct {
  int first, count;
} Stretch;

/// The count is not positive for a slot beyond the run.
FERRY_FUNCTION Stretch stretchOf(int slot, FERRY_GLOBAL const uchar* run, int runBytes) {
  const int at = slot * ChunkBytes - phaseOf(run);
  Stretch stretch;
  stretch.first = max(at, 0);
  stretch.count = min(at + ChunkBytes, runBytes) - stretch.first;
  return stretch;
}

/// A mask of the bytes of a word that lie below `bytes`, which may be any number.
FERRY_FUNCTION uint maskBelow(int bytes) { return bytes >= 4 ? 0xFFFFFFFFU : (1U << 8 * max(bytes, 0)) - 1U; }

FERRY_FUNCTION uint blendWords(uint low, uint high, int lowBytes) {
  return (low & maskBelow(lowBytes)) | (high & ~maskBelow(lowBytes));
}

FERRY_FUNCTION uint4 readRows(FERRY_GLOBAL const uchar* src, long sourceBytes, long run, Stretch stretch,
                              RunsForm form) {
  const int row = quotientOf(stretch.first, form.byRowLength);
  const int inThisRow = (row + 1) * form.rowLength - stretch.first;
  const long at = run + stretch.first + row * form.rowJump;
  const Fetch fetch = startFetch(src, at, sourceBytes);
  if (inThisRow >= stretch.count) {
    return finishFetch(fetch);
  }
  const uint4 high = finishFetch(startFetch(src, at + form.rowJump, sourceBytes));
  const uint4 low = finishFetch(fetch);
  return make_uint4(blendWords(low.x, high.x, inThisRow), blendWords(low.y, high.y, inThisRow - 4),
                    blendWords(low.z, high.z, inThisRow - 8), blendWords(low.w, high.w, inThisRow - 12));
}

/// The first three arguments are constants. Without edges, the stretch is a whole chunk and has no padding.
FERRY_FUNCTION uint4 gatherUnits(int unit, int hasRows, int hasEdges, FERRY_GLOBAL const uchar* run, Stretch stretch,
                                 RunsForm form, uint4 fill) {
  const int first = (int)((uint)stretch.first / (uint)unit);
  const int row = quotientOf(first, form.byRowLength);
  const int inRow = first - row * form.rowLength;
  FERRY_GLOBAL const uchar* from = run + (long)first * form.unitStride + row * form.rowJump;
  uint words[4] = {0U, 0U, 0U, 0U};
  FERRY_UNROLL
  for (int index = 0; index < ChunkBytes / unit; ++index) {
    const int rows = hasRows ? quotientOf(inRow + index, form.byRowLength) : 0;
    // Padding is whole elements, and no element is wider than a unit.
    uint4 bits = unit < 4 ? make_uint4(fill.x & maskBelow(unit), 0U, 0U, 0U) : fill;
    if (!hasEdges || (index * unit < stretch.count && inRow + index - rows * form.rowLength < form.givenLength)) {
      bits = loadUnit(from + (index * form.unitStride + rows * (int)form.rowJump), 0, unit);
    }
    words[index * unit / 4] += bits.x << (index * unit % 4 * 8);
    if (unit == 8) {
      words[(index * 2 + 1) % 4] = bits.y;
    }
  }
  return make_uint4(words[0], words[1], words[2], words[3]);
}

FERRY_FUNCTION void moveChunk(int number, int unit, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, Task task,
                              RunsForm form, uint4 fill, int listed, Walk own, FERRY_GLOBAL const WalkAxis* axes) {
  const int run = quotientOf(number, form.bySlots);
  const Offsets at = walkTo(run, task, listed, own, axes);
  const Stretch stretch = stretchOf(number - run * form.slots, dst + at.dst, form.runBytes);
  if (stretch.count <= 0) {
    return;
  }
  FERRY_GLOBAL uchar* to = dst + at.dst + stretch.first;
  if (unit == ChunkBytes) {
    storeStretch(to, readRows(src, task.sourceBytes, at.src, stretch, form), stretch.count, 1);
  } else if (stretch.count < ChunkBytes || form.givenLength < form.rowLength) {
    storeStretch(to, gatherUnits(unit, 1, 1, src + at.src, stretch, form, fill), stretch.count, unit);
  } else if (form.rowLength * unit < form.runBytes) {
    storeChunk(to, gatherUnits(unit, 1, 0, src + at.src, stretch, form, fill));
  } else {
    storeChunk(to, gatherUnits(unit, 0, 0, src + at.src, stretch, form, fill));
  }
}

FERRY_KERNEL void rasterRuns(Item item, int unit, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, Task task,
                             Walk walk, RunsForm form, uint4 fill) {
  moveChunk(item.x, unit, dst, src, task, form, fill, 0, walk, (FERRY_GLOBAL const WalkAxis*)src);
}

FERRY_KERNEL void rasterListedRuns(Item item, int unit, FERRY_GLOBAL uchar* dst, FERRY_BUFFERS(sources),
                                   FERRY_GLOBAL const uchar* table, TableLayout layout, uint4 fill) {
  const Task task = taskOf(batchOf(item), table, layout);
  const RunsForm form = ((FERRY_GLOBAL const RunsForm*)(table + layout.forms))[task.form];
  FERRY_GLOBAL const uchar* src = bufferAt(sources, task.buffer) + task.sourceStart;
  const int first = firstOfItem(item, task, ChunksPerBatch);
  FERRY_KEEP_LOOP
  for (int number = first; number < min(first + ChunksPerBatch, task.count); number += WarpItems) {
    moveChunk(number, unit, dst, src, task, form, fill, 1, noWalk(), axesIn(table, layout));
  }
}

FERRY_KERNELS_END
