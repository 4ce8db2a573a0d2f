#pragma once

// Sums, minima and maxima over a group, of the numbers that its items have put in its scratch memory. Sixteen items
// each fold every sixteenth number, and then those are folded. Include <ferry/group_kernel.hpp> for it.
FERRY_KERNELS_BEGIN

enum { ferry_Sum, ferry_Min, ferry_Max };
enum { ferry_Folders = 16 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and functions.
#define FERRY_DETAIL_COMBINE(T, Wrapping, least, greatest)                                                   \
  FERRY_FUNCTION T ferry_fold_##T(int how, FERRY_SHARED const T* numbers, int first, int step, int end) {    \
    T result = numbers[first];                                                                               \
    for (int index = first + step; index < end; index += step) {                                             \
      const T extreme = how == ferry_Min ? least(result, numbers[index]) : greatest(result, numbers[index]); \
      result = how == ferry_Sum ? (T)((Wrapping)result + (Wrapping)numbers[index]) : extreme;                \
    }                                                                                                        \
    return result;                                                                                           \
  }                                                                                                          \
  FERRY_FUNCTION void ferry_foldShare_##T(GroupItem item, int how, FERRY_SHARED T* numbers, int count) {     \
    if (item.index < ferry_Folders) {                                                                        \
      numbers[item.index] = ferry_fold_##T(how, numbers, item.index, ferry_Folders, count);                  \
    }                                                                                                        \
  }                                                                                                          \
  FERRY_OVERLOAD T ferry_combine(Group group, int how, FERRY_SHARED T* numbers) {                            \
    const int count = group.width * group.height;                                                            \
    FERRY_PHASE(group, ferry_foldShare_##T, how, numbers, count);                                            \
    return ferry_fold_##T(how, numbers, 0, 1, min(count, (int)ferry_Folders));                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

FERRY_DETAIL_COMBINE(int, uint, min, max)
FERRY_DETAIL_COMBINE(uint, uint, min, max)
FERRY_DETAIL_COMBINE(long, ulong, min, max)
FERRY_DETAIL_COMBINE(ulong, ulong, min, max)
FERRY_DETAIL_COMBINE(float, float, fmin, fmax)

#undef FERRY_DETAIL_COMBINE

FERRY_KERNELS_END
