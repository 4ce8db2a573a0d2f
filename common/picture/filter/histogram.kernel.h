#pragma once

#include <ferry/atomic_kernel.hpp>

#include "picture/filter/strips.kernel.h"

// A group counts its part of a plane in its own memory, and then adds that to the histogram. It counts bytes by their
// level, and finds their bins once. Where the bins are too many for its memory, it adds to the histogram directly.
FERRY_KERNELS_BEGIN

enum { CountingItems = StripsAcross * StripsDown, MostGroupCounters = 4096 };

typedef struct {
  /// The index of the first bin for each cell of a texel. Negative for padding.
  int firstBins[4];
  float low, high;
  int bins;
  /// A group's counters for each cell of a texel. Zero if it has none.
  int counters;
} Binning;

typedef struct {
  uint counters[MostGroupCounters];
} GroupCounters;

/// Negative for a level that is not counted.
FERRY_FUNCTION int binOf(const Binning* binning, float level) {
  const float place = (level - binning->low) * (float)binning->bins / (binning->high - binning->low);
  return level >= binning->low && level <= binning->high ? min((int)place, binning->bins - 1) : -1;
}

FERRY_FUNCTION void addToBin(FERRY_GLOBAL uint* counts, const Binning* binning, int slot, int bin, uint count) {
  int first = binning->firstBins[0];
  FERRY_UNROLL
  for (int other = 1; other < 4; ++other) {
    first = slot == other ? binning->firstBins[other] : first;
  }
  if (first >= 0 && bin >= 0) {
    atomicAdd(counts + first + bin, count);
  }
}

FERRY_FUNCTION void clearCounters(GroupItem item, FERRY_SHARED GroupCounters* shared, int used) {
  for (int index = item.index; index < used; index += CountingItems) {
    shared->counters[index] = 0U;
  }
}

FERRY_FUNCTION void countCell(FERRY_GLOBAL uint* counts, FERRY_SHARED GroupCounters* shared, const FrameShape* shape,
                              int type, const Binning* binning, int slot, uint cell) {
  if (type == CellByte) {
    groupAtomicAdd(shared->counters + slot * 256 + cell, 1U);
    return;
  }
  const int bin = binOf(binning, valueOfCell(shape, type, 0, cell) * levelsPerValue(shape));
  if (binning->counters == 0) {
    addToBin(counts, binning, slot, bin, 1U);
  } else if (bin >= 0) {
    groupAtomicAdd(shared->counters + slot * binning->counters + bin, 1U);
  }
}

FERRY_FUNCTION void countStrip(GroupItem item, FERRY_GLOBAL uint* counts, FERRY_SHARED GroupCounters* shared, int type,
                               const FrameIn* plane, FERRY_GLOBAL const uchar* mask, const Survey* survey,
                               const Binning* binning) {
  const FrameShape* shape = &plane->shape;
  const int laneCount = lanesOfChunk(type);
  const Strip strip = stripOf(item, shape, type, survey);
  const int endOfChunks = strip.whole ? strip.endOfChunks : strip.firstRow;
  FERRY_KEEP_LOOP
  for (int row = strip.firstRow; row < endOfChunks; row += ChunksAtOnce * StripsDown) {
    Chunks chunks;
    loadChunks(&chunks, plane, type, strip, row);
    FERRY_VECTORISE
    for (int lane = 0; lane < laneCount; ++lane) {
      const int slot = indexOfCell(strip.firstCell + lane, shape->componentCount).slot;
      FERRY_UNROLL
      for (int index = 0; index < ChunksAtOnce; ++index) {
        countCell(counts, shared, shape, type, binning, slot, cellOfChunks(&chunks, type, index, lane));
      }
    }
  }
  FERRY_KEEP_LOOP
  for (int row = endOfChunks; row < strip.endRow; row += StripsDown) {
    for (int cell = strip.firstCell; cell < strip.firstCell + laneCount; ++cell) {
      if (isSurveyed(shape, mask, survey, cell, row)) {
        countCell(counts, shared, shape, type, binning, indexOfCell(cell, shape->componentCount).slot,
                  cellInPlane(plane, type, cell, row));
      }
    }
  }
}

FERRY_FUNCTION void addCounters(GroupItem item, FERRY_GLOBAL uint* counts, FERRY_SHARED const GroupCounters* shared,
                                int type, const Binning* binning, int slots) {
  for (int slot = 0; slot < slots; ++slot) {
    for (int index = item.index; index < binning->counters; index += CountingItems) {
      const uint count = shared->counters[slot * binning->counters + index];
      if (count != 0U) {
        addToBin(counts, binning, slot, type == CellByte ? binOf(binning, (float)index) : index, count);
      }
    }
  }
}

/// `type` is a constant.
FERRY_KERNEL void countPlane(Group group, FERRY_GROUP_MEMORY(GroupCounters) shared, int type, FERRY_GLOBAL uint* counts,
                             FrameIn plane, FERRY_GLOBAL const uchar* mask, Survey survey, Binning binning) {
  const int slots = plane.shape.componentCount;
  FERRY_PHASE(group, clearCounters, shared, slots * binning.counters);
  FERRY_PHASE(group, countStrip, counts, shared, type, &plane, mask, &survey, &binning);
  FERRY_PHASE(group, addCounters, counts, shared, type, &binning, slots);
}

FERRY_KERNELS_END
