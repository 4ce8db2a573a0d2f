#pragma once

#include <ferry/group_kernel.hpp>

FERRY_KERNELS_BEGIN

typedef struct {
  int values[9];
} RacedValues;

FERRY_FUNCTION void setOwnValue(GroupItem item, FERRY_SHARED RacedValues* shared) {
  shared->values[item.index] = item.x;
}

/// Each item reads what its neighbour writes.
FERRY_FUNCTION void takeNextValue(GroupItem item, FERRY_SHARED RacedValues* shared, FERRY_GLOBAL int* results) {
  shared->values[item.index] = shared->values[item.index + 1];
  results[item.x] = shared->values[item.index];
}

FERRY_KERNEL void shiftLeft(Group group, FERRY_GROUP_MEMORY(RacedValues) shared, FERRY_GLOBAL int* results) {
  FERRY_PHASE(group, setOwnValue, shared);
  FERRY_PHASE(group, takeNextValue, shared, results);
}

FERRY_KERNELS_END
