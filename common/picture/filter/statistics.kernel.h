#pragma once

#include "picture/filter/strips.kernel.h"

// Statistics in two launches: each group tallies its part of a plane, and then one group for each channel totals the
// tallies. Every sum of floats has one order, whatever the device.
FERRY_KERNELS_BEGIN

enum { TallyItems = StripsAcross * StripsDown, TallyFolders = 16, SlotsOfTexel = 4 };

/// Of whole levels, or the bits of floats. A group's sum of words just fits.
typedef struct {
  uint count, sum, least, greatest;
} Tally;

FERRY_FUNCTION Tally emptyTally(bool floats) {
  const Tally tally = {0U, 0U, floats ? 0x7F800000U : 0x7FFFFFFFU, floats ? 0xFF800000U : 0U};
  return tally;
}

/// Comparisons, since backends differ in which zero `fmin` gives.
FERRY_FUNCTION Tally mergeTallies(bool floats, Tally a, Tally b) {
  const Tally ofFloats = {a.count + b.count, as_uint(as_float(a.sum) + as_float(b.sum)),
                          as_float(b.least) < as_float(a.least) ? b.least : a.least,
                          as_float(b.greatest) > as_float(a.greatest) ? b.greatest : a.greatest};
  const Tally ofLevels = {a.count + b.count, a.sum + b.sum, (uint)min((int)a.least, (int)b.least),
                          (uint)max((int)a.greatest, (int)b.greatest)};
  return floats ? ofFloats : ofLevels;
}

FERRY_FUNCTION Tally tallyOfCell(const FrameShape* shape, int type, uint cell) {
  if (holdsFloats(type)) {
    const float value = type == CellHalf ? halfToFloat((ushort)cell) : as_float(cell);
    const bool isNumber = isNoNaN(value);
    const Tally tally = {isNumber ? 1U : 0U, isNumber ? as_uint(value) : 0U, as_uint(value), as_uint(value)};
    return tally;
  }
  const uint level = type == CellByte ? cell : cell >> shape->components[0].lowBit;
  const Tally tally = {1U, level, level, level};
  return tally;
}

/// A Tally for each lane, as a processor's vectors want them.
typedef struct {
  uint counts[StripBytes], sums[StripBytes], least[StripBytes], greatest[StripBytes];
} LaneTallies;

FERRY_FUNCTION Tally tallyOfLane(const LaneTallies* lanes, int lane) {
  const Tally tally = {lanes->counts[lane], lanes->sums[lane], lanes->least[lane], lanes->greatest[lane]};
  return tally;
}

FERRY_FUNCTION void setLane(LaneTallies* lanes, int lane, Tally tally) {
  lanes->counts[lane] = tally.count;
  lanes->sums[lane] = tally.sum;
  lanes->least[lane] = tally.least;
  lanes->greatest[lane] = tally.greatest;
}

typedef struct {
  Tally ofItems[SlotsOfTexel][TallyItems];
} GroupTallies;

FERRY_FUNCTION void addToItem(GroupItem item, FERRY_SHARED GroupTallies* shared, const FrameShape* shape, int type,
                              int cell, Tally tally) {
  FERRY_SHARED Tally* own = shared->ofItems[indexOfCell(cell, shape->componentCount).slot] + item.index;
  *own = mergeTallies(holdsFloats(type), *own, tally);
}

FERRY_FUNCTION void tallyChunks(GroupItem item, FERRY_SHARED GroupTallies* shared, int type, const FrameIn* plane,
                                Strip strip) {
  const int laneCount = lanesOfChunk(type);
  LaneTallies lanes;
  FERRY_VECTORISE
  for (int lane = 0; lane < laneCount; ++lane) {
    setLane(&lanes, lane, emptyTally(holdsFloats(type)));
  }
  FERRY_KEEP_LOOP
  for (int row = strip.firstRow; row < strip.endOfChunks; row += ChunksAtOnce * StripsDown) {
    Chunks chunks;
    loadChunks(&chunks, plane, type, strip, row);
    FERRY_DETAIL_INDEPENDENT
    for (int lane = 0; lane < laneCount; ++lane) {
      Tally tally = tallyOfLane(&lanes, lane);
      FERRY_UNROLL
      for (int index = 0; index < ChunksAtOnce; ++index) {
        const uint cell = cellOfChunks(&chunks, type, index, lane);
        tally = mergeTallies(holdsFloats(type), tally, tallyOfCell(&plane->shape, type, cell));
      }
      setLane(&lanes, lane, tally);
    }
  }
  FERRY_VECTORISE
  for (int lane = 0; lane < laneCount; ++lane) {
    addToItem(item, shared, &plane->shape, type, strip.firstCell + lane, tallyOfLane(&lanes, lane));
  }
}

/// For the strip's rows from `rows.x` up to `rows.y`. It adds in the order of `tallyChunks`.
FERRY_FUNCTION void tallyCells(GroupItem item, FERRY_SHARED GroupTallies* shared, int type, const FrameIn* plane,
                               FERRY_GLOBAL const uchar* mask, const Survey* survey, int firstCell, int2 rows) {
  FERRY_KEEP_LOOP
  for (int cell = firstCell; rows.x < rows.y && cell < firstCell + lanesOfChunk(type); ++cell) {
    Tally tally = emptyTally(holdsFloats(type));
    for (int row = rows.x; row < rows.y; row += StripsDown) {
      if (isSurveyed(&plane->shape, mask, survey, cell, row)) {
        tally = mergeTallies(holdsFloats(type), tally,
                             tallyOfCell(&plane->shape, type, cellInPlane(plane, type, cell, row)));
      }
    }
    addToItem(item, shared, &plane->shape, type, cell, tally);
  }
}

FERRY_FUNCTION void tallyStrip(GroupItem item, FERRY_SHARED GroupTallies* shared, int type, const FrameIn* plane,
                               FERRY_GLOBAL const uchar* mask, const Survey* survey) {
  FERRY_UNROLL
  for (int slot = 0; slot < SlotsOfTexel; ++slot) {
    shared->ofItems[slot][item.index] = emptyTally(holdsFloats(type));
  }
  const Strip strip = stripOf(item, &plane->shape, type, survey);
  if (strip.whole) {
    tallyChunks(item, shared, type, plane, strip);
  } else {
    tallyCells(item, shared, type, plane, mask, survey, strip.firstCell, make_int2(strip.firstRow, strip.endOfChunks));
  }
  tallyCells(item, shared, type, plane, mask, survey, strip.firstCell, make_int2(strip.endOfChunks, strip.endRow));
}

FERRY_FUNCTION Tally foldTallies(bool floats, FERRY_SHARED const Tally* tallies, int step) {
  Tally tally = tallies[0];
  for (int index = 1; index < TallyFolders; ++index) {
    tally = mergeTallies(floats, tally, tallies[index * step]);
  }
  return tally;
}

FERRY_FUNCTION void foldItemTallies(GroupItem item, FERRY_SHARED GroupTallies* shared, bool floats) {
  if (item.index < SlotsOfTexel * TallyFolders) {
    FERRY_SHARED Tally* first = shared->ofItems[item.index / TallyFolders] + item.index % TallyFolders;
    *first = foldTallies(floats, first, TallyFolders);
  }
}

FERRY_FUNCTION void storeGroupTallies(GroupItem item, FERRY_GLOBAL Tally* tallies,
                                      FERRY_SHARED const GroupTallies* shared, bool floats) {
  if (item.index < SlotsOfTexel) {
    tallies[item.index] = foldTallies(floats, shared->ofItems[item.index], 1);
  }
}

/// Each group writes SlotsOfTexel tallies. `type` is a constant.
FERRY_KERNEL void tallyPlane(Group group, FERRY_GROUP_MEMORY(GroupTallies) shared, int type,
                             FERRY_GLOBAL Tally* tallies, FrameIn plane, FERRY_GLOBAL const uchar* mask,
                             Survey survey) {
  FERRY_PHASE(group, tallyStrip, shared, type, &plane, mask, &survey);
  FERRY_PHASE(group, foldItemTallies, shared, holdsFloats(type));
  FERRY_PHASE(group, storeGroupTallies, tallies + ((long)group.y * group.countX + group.x) * SlotsOfTexel, shared,
              holdsFloats(type));
}

/// Where each channel's tallies lie: every SlotsOfTexel from the first up to the end.
typedef struct {
  long firsts[4], ends[4];
  int floats;
  int unused;
} ChannelTallies;

/// As ChannelStatistics.
typedef struct {
  ulong count, wholeSum;
  float sum, mean;
  float minimum, maximum;
} ChannelTotal;

typedef struct {
  ChannelTotal ofItems[TallyItems];
} GroupTotals;

FERRY_FUNCTION void totalSomeTallies(GroupItem item, FERRY_SHARED GroupTotals* shared,
                                     FERRY_GLOBAL const Tally* tallies, long first, long end, bool floats) {
  ChannelTotal total = {0UL, 0UL, 0.0f, 0.0f, 0.0f, 0.0f};
  Tally all = emptyTally(floats);
  for (long index = first + item.index * SlotsOfTexel; index < end; index += TallyItems * SlotsOfTexel) {
    all = mergeTallies(floats, all, tallies[index]);
    total.count += tallies[index].count;
    total.wholeSum += floats ? 0U : tallies[index].sum;
  }
  total.sum = floats ? as_float(all.sum) : 0.0f;
  // Adding zero makes a negative zero positive.
  total.minimum = floats ? as_float(all.least) + 0.0f : (float)all.least;
  total.maximum = floats ? as_float(all.greatest) + 0.0f : (float)all.greatest;
  shared->ofItems[item.index] = total;
}

#define FERRY_FIELD_OF_ITEM(T, field)                                                      \
  FERRY_FUNCTION T field##OfItem(GroupItem item, FERRY_SHARED const GroupTotals* shared) { \
    return shared->ofItems[item.index].field;                                              \
  }
FERRY_FIELD_OF_ITEM(ulong, count)
FERRY_FIELD_OF_ITEM(ulong, wholeSum)
FERRY_FIELD_OF_ITEM(float, sum)
FERRY_FIELD_OF_ITEM(float, minimum)
FERRY_FIELD_OF_ITEM(float, maximum)
#undef FERRY_FIELD_OF_ITEM

FERRY_FUNCTION void storeTotal(GroupItem item, FERRY_GLOBAL ChannelTotal* results, ChannelTotal total) {
  if (item.index == 0) {
    const ChannelTotal nothing = {0UL, 0UL, 0.0f, 0.0f, 0.0f, 0.0f};
    results[item.z] = total.count > 0UL ? total : nothing;
  }
}

/// A group for each channel, in z.
FERRY_KERNEL void totalTallies(Group group, FERRY_GROUP_MEMORY(GroupTotals) shared, FERRY_GLOBAL ChannelTotal* results,
                               FERRY_GLOBAL const Tally* tallies, ChannelTallies channels) {
  // Indexing them would move the arguments out of the registers.
  long first = 0;
  long end = 0;
  FERRY_UNROLL
  for (int channel = 0; channel < 4; ++channel) {
    first = group.z == channel ? channels.firsts[channel] : first;
    end = group.z == channel ? channels.ends[channel] : end;
  }
  FERRY_PHASE(group, totalSomeTallies, shared, tallies, first, end, channels.floats != 0);
  ChannelTotal total;
  total.count = FERRY_GROUP_SUM(group, countOfItem, shared);
  total.wholeSum = FERRY_GROUP_SUM(group, wholeSumOfItem, shared);
  // One of the two is zero.
  total.sum = FERRY_GROUP_SUM(group, sumOfItem, shared) + (float)total.wholeSum;
  total.mean = total.sum / (float)total.count;
  total.minimum = FERRY_GROUP_MIN(group, minimumOfItem, shared);
  total.maximum = FERRY_GROUP_MAX(group, maximumOfItem, shared);
  FERRY_PHASE(group, storeTotal, results, total);
}

FERRY_KERNELS_END
