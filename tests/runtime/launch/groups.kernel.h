#pragma once

#include <ferry/atomic_kernel.hpp>
#include <ferry/backend_kernel.hpp>
#include <ferry/group_kernel.hpp>

FERRY_KERNELS_BEGIN

typedef struct ItemReport {
  int x, y, z;
  int column, row, index;
  int groupX, groupY, countX, countY;
} ItemReport;

FERRY_FUNCTION void reportItem(GroupItem item, FERRY_GLOBAL ItemReport* reports, int2 count, int2 shape) {
  const ItemReport report = {item.x,     item.y,      item.z,      item.column, item.row,
                             item.index, item.groupX, item.groupY, count.x,     count.y};
  reports[(item.z * count.y * shape.y + item.y) * count.x * shape.x + item.x] = report;
}

FERRY_KERNEL void reportItems(Group group, FERRY_GLOBAL ItemReport* reports) {
  FERRY_PHASE(group, reportItem, reports, make_int2(group.countX, group.countY), make_int2(group.width, group.height));
}

/// It fills all that a group may have, and only its end is used.
typedef struct {
  int unused[30 * 256 - 513];
  int rounds;
  int sums[2][256];
} RunningSums;

FERRY_FUNCTION void loadAddends(GroupItem item, FERRY_SHARED RunningSums* shared, FERRY_GLOBAL const int* values,
                                int count) {
  shared->sums[0][item.index] = item.x < count ? values[item.x] : 0;
  if (item.index == 0) {
    shared->rounds = 0;
  }
}

FERRY_FUNCTION void addEarlier(GroupItem item, FERRY_SHARED RunningSums* shared, int round) {
  FERRY_SHARED const int* from = shared->sums[round % 2];
  const int earlier = item.index - (1 << round);
  shared->sums[1 - round % 2][item.index] = from[item.index] + (earlier >= 0 ? from[earlier] : 0);
  if (item.index == 0) {
    shared->rounds = round + 1;
  }
}

FERRY_FUNCTION void storeSums(GroupItem item, FERRY_GLOBAL int* values, int count, FERRY_SHARED const int* sums) {
  if (item.x >= count) {
    return;
  }
  values[item.x] = sums[item.index];
}

/// The body reads what its phases write, and loops on it.
FERRY_KERNEL void sumRunning(Group group, FERRY_GROUP_MEMORY(RunningSums) shared, FERRY_GLOBAL int* values, int count) {
  FERRY_PHASE(group, loadAddends, shared, values, count);
  for (int round = shared->rounds; 1 << round < group.width; round = shared->rounds) {
    FERRY_PHASE(group, addEarlier, shared, round);
  }
  FERRY_PHASE(group, storeSums, values, count, shared->sums[shared->rounds % 2]);
}

typedef struct Combined {
  long longSum, longMin;
  ulong ulongMax;
  int intSum, intMin, intMax;
  uint uintMin;
  float floatSum, floatMin, floatMax;
  int aboveMin;
} Combined;

FERRY_FUNCTION int intOfItem(GroupItem item, FERRY_GLOBAL const int* values) { return values[item.index]; }
FERRY_FUNCTION uint uintOfItem(GroupItem item, FERRY_GLOBAL const int* values) { return (uint)values[item.index]; }
FERRY_FUNCTION long longOfItem(GroupItem item, FERRY_GLOBAL const int* values) { return values[item.index] * 4099L; }
FERRY_FUNCTION ulong ulongOfItem(GroupItem item, FERRY_GLOBAL const int* values) {
  return (ulong)longOfItem(item, values);
}
FERRY_FUNCTION float floatOfItem(GroupItem item, FERRY_GLOBAL const float* values) { return values[item.index]; }

FERRY_FUNCTION int isAbove(GroupItem item, FERRY_GLOBAL const int* values, int limit) {
  return values[item.index] > limit ? 1 : 0;
}

FERRY_FUNCTION void storeCombined(GroupItem item, FERRY_GLOBAL Combined* results, Combined combined, int last) {
  if (item.index == last) {
    results[item.groupX] = combined;
  }
}

FERRY_KERNEL void combineItems(Group group, FERRY_GLOBAL Combined* results, FERRY_GLOBAL const int* ints,
                               FERRY_GLOBAL const float* floats) {
  const int items = group.width * group.height;
  ints += group.x * items;
  floats += group.x * items;
  Combined combined;
  combined.longSum = FERRY_GROUP_SUM(group, longOfItem, ints);
  combined.longMin = FERRY_GROUP_MIN(group, longOfItem, ints);
  combined.ulongMax = FERRY_GROUP_MAX(group, ulongOfItem, ints);
  combined.intSum = FERRY_GROUP_SUM(group, intOfItem, ints);
  combined.intMin = FERRY_GROUP_MIN(group, intOfItem, ints);
  combined.intMax = FERRY_GROUP_MAX(group, intOfItem, ints);
  combined.uintMin = FERRY_GROUP_MIN(group, uintOfItem, ints);
  combined.floatSum = FERRY_GROUP_SUM(group, floatOfItem, floats);
  combined.floatMin = FERRY_GROUP_MIN(group, floatOfItem, floats);
  combined.floatMax = FERRY_GROUP_MAX(group, floatOfItem, floats);
  combined.aboveMin = FERRY_GROUP_SUM(group, isAbove, ints, FERRY_GROUP_MIN(group, intOfItem, ints));
  FERRY_PHASE(group, storeCombined, results, combined, items - 1);
}

typedef struct Counters {
  long longSum;
  ulong ulongSum;
  int intSum, intMin, intMax, last, owner;
  uint tickets, uintMin, uintMax;
  float floatSum;
  int unused;
} Counters;

/// What one item got back.
typedef struct Replies {
  uint ticket;
  int previous, ownerFound;
  float floatTicket;
} Replies;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument starts names.
#define COUNT_WITH(prefix)                                                  \
  prefix##Add(&counters->longSum, value * 4099L);                           \
  prefix##Add(&counters->ulongSum, (uint)value);                            \
  prefix##Add(&counters->intSum, value);                                    \
  prefix##Min(&counters->intMin, value);                                    \
  prefix##Max(&counters->intMax, value);                                    \
  prefix##Min(&counters->uintMin, (uint)value);                             \
  prefix##Max(&counters->uintMax, (uint)value);                             \
  replies[x].ticket = prefix##Add(&counters->tickets, 1);                   \
  replies[x].previous = prefix##Exchange(&counters->last, x);               \
  replies[x].ownerFound = prefix##CompareExchange(&counters->owner, -1, x); \
  replies[x].floatTicket = prefix##Add(&counters->floatSum, 0.5f);
// NOLINTEND(bugprone-macro-parentheses)

FERRY_KERNEL void countInBuffer(Item item, FERRY_GLOBAL Counters* counters, FERRY_GLOBAL Replies* replies,
                                FERRY_GLOBAL const int* values) {
  const int x = item.x;
  const int value = values[x];
  COUNT_WITH(atomic)
}

FERRY_FUNCTION void fetchCounters(GroupItem item, FERRY_SHARED Counters* shared,
                                  FERRY_GLOBAL const Counters* counters) {
  if (item.index == 0) {
    *shared = *counters;
  }
}

FERRY_FUNCTION void countItem(GroupItem item, FERRY_SHARED Counters* counters, FERRY_GLOBAL Replies* replies,
                              FERRY_GLOBAL const int* values) {
  const int x = item.index;
  const int value = values[x];
  if (x % 2 == 0) {
    COUNT_WITH(groupAtomic)
  } else {
    COUNT_WITH(atomic)
  }
}

FERRY_FUNCTION void storeCounters(GroupItem item, FERRY_GLOBAL Counters* counters,
                                  FERRY_SHARED const Counters* shared) {
  if (item.index == 1) {
    *counters = *shared;
  }
}

FERRY_KERNEL void countInGroup(Group group, FERRY_GROUP_MEMORY(Counters) shared, FERRY_GLOBAL Counters* counters,
                               FERRY_GLOBAL Replies* replies, FERRY_GLOBAL const int* values) {
  FERRY_PHASE(group, fetchCounters, shared, counters);
  FERRY_PHASE(group, countItem, shared, replies, values);
  FERRY_PHASE(group, storeCounters, counters, shared);
}

#undef COUNT_WITH

/// The second letter of the backend's name comes from a branch that only its own compiler understands.
FERRY_KERNEL void nameBackend(Item item, FERRY_GLOBAL int* answers) {
#if FERRY_BACKEND_IS(OPENCL)
  answers[item.x] = 'p' * (int)get_work_dim() / 3;
#elif FERRY_BACKEND_IS(CUDA)
  answers[item.x] = 'u' * static_cast<int>(blockDim.z);
#else
  answers[item.x] = 'p';
#endif
  answers[1] = FERRY_BACKEND_IS(CPU) || FERRY_BACKEND_IS(CUDA) ? 'c' : 'o';
  answers[2] = runsOnGpu() ? 1 : 0;
}

FERRY_KERNELS_END
