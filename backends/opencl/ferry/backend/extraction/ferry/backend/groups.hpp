#pragma once

// Groups in OpenCL C; <ferry/kernel/phases.hpp> says what each name means. OpenCL C 1.2 has no variadic macros, but
// the host expands these.

#include <ferry/kernel.hpp>

#define FERRY_GROUP_MEMORY(Memory) __local Memory*
#define FERRY_DETAIL_OF_ITEM(group, function, ...) function(ferry_itemOf(group, ferry_turn) __VA_OPT__(, ) __VA_ARGS__)
#define FERRY_DETAIL_PHASE(group, ...) \
  (ferry_barrier(), ferry_forOwnItems(group, FERRY_DETAIL_OF_ITEM(group, __VA_ARGS__)), ferry_barrier())
#define FERRY_DETAIL_GATHER(group, ...) \
  (ferry_barrier(), ferry_forOwnItems(group, ferry_gather(group, ferry_turn, FERRY_DETAIL_OF_ITEM(group, __VA_ARGS__))))

FERRY_KERNELS_BEGIN

typedef struct {
  int x, y, z;
  int countX, countY;
  int width, height;
  __local void* ferry_scratch;
} Group;

typedef struct {
  int x, y, z;
  int column, row, index;
  int groupX, groupY;
} GroupItem;

FERRY_FUNCTION void ferry_barrier(void) { ferry_waitForGroup(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

FERRY_FUNCTION Group ferry_groupOf(int width, int height, __local void* scratch) {
  const Group group = {(int)get_group_id(0),
                       (int)get_group_id(1),
                       (int)get_group_id(2),
                       (int)get_num_groups(0),
                       (int)get_num_groups(1),
                       width,
                       height,
                       scratch};
  return group;
}

FERRY_FUNCTION GroupItem ferry_itemOf(Group group, int turn) {
  const int column = (int)get_local_id(0) + (ferry_runsAlone ? turn % group.width : 0);
  const int row = (int)get_local_id(1) + (ferry_runsAlone ? turn / group.width : 0);
  const GroupItem item = {group.x * group.width + column,
                          group.y * group.height + row,
                          group.z,
                          column,
                          row,
                          row * group.width + column,
                          group.x,
                          group.y};
  return item;
}

/// An argument of the phase may itself have been combined, and other items may still be reading that.
#define FERRY_DETAIL_GATHERING(T)                                        \
  FERRY_OVERLOAD __local T* ferry_gather(Group group, int turn, T own) { \
    ferry_barrier();                                                     \
    __local T* numbers = (__local T*)group.ferry_scratch;                \
    numbers[ferry_itemOf(group, turn).index] = own;                      \
    return numbers;                                                      \
  }

FERRY_DETAIL_GATHERING(int)
FERRY_DETAIL_GATHERING(uint)
FERRY_DETAIL_GATHERING(long)
FERRY_DETAIL_GATHERING(ulong)
FERRY_DETAIL_GATHERING(float)

FERRY_KERNELS_END
