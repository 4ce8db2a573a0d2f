#pragma once

#include <ferry/kernel.hpp>

// OpenCL lets a device run groups as small as one item. A kernel that includes this says that it can then *run alone*:
// one item takes the turns of all its group's items, from each barrier to the next. Phases do so by themselves, if
// their arguments have no side effects and run no phases.
namespace ferry::inline FERRY_ABI::kernels {
/// OpenCL's compiler is told another value for such a device.
enum { ferry_runsAlone };
}  // namespace ferry::inline FERRY_ABI::kernels

FERRY_KERNELS_BEGIN

/// For a group of so many items: how many each item stands for, and how many there really are.
FERRY_FUNCTION int turnsOfGroup(int items) { return ferry_runsAlone ? items : 1; }
FERRY_FUNCTION int itemsOfGroup(int items) { return ferry_runsAlone ? 1 : items; }

/// Repeats a statement for each item that this one stands for. `ownItem()` is that item's index in the group.
#define FERRY_FOR_OWN_ITEMS(items) for (int ownTurn = 0; ownTurn < turnsOfGroup(items); ++ownTurn)
#define ownItem() ((int)indexInGroup() + ownTurn)

FERRY_KERNELS_END
