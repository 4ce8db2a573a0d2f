#pragma once

// Kernels whose items cooperate in groups, through shared memory; see docs/groups.md.
//
// Such a kernel takes a Group in place of the Item, and then, if it wants any, `FERRY_GROUP_MEMORY(Type) name`. Its
// body is the group's plan: it works out values that are the same for all items, and runs *phases*. A phase is a
// function whose first parameter is a GroupItem. It is called for every item, between two barriers. Only phases may
// write memory, since a GPU runs the body in every item and a processor runs it once.

#include <ferry/backend/groups.hpp>

/// Calls `function(item, ...)` for every item of the group.
#define FERRY_PHASE(group, function, ...) FERRY_DETAIL_PHASE(group, function __VA_OPT__(, ) __VA_ARGS__)

/// These run a phase that returns an int, a uint, a long, a ulong or a float, and combine what it returns. Floats are
/// summed in one order on every backend, and a NaN is no minimum or maximum unless all are NaN.
#define FERRY_GROUP_SUM(group, ...) ferry_combine(group, ferry_Sum, FERRY_DETAIL_GATHER(group, __VA_ARGS__))
#define FERRY_GROUP_MIN(group, ...) ferry_combine(group, ferry_Min, FERRY_DETAIL_GATHER(group, __VA_ARGS__))
#define FERRY_GROUP_MAX(group, ...) ferry_combine(group, ferry_Max, FERRY_DETAIL_GATHER(group, __VA_ARGS__))

#include <ferry/kernel/combine.kernel.h>
