#pragma once

#include <concepts>

#include <ferry/detail/group_types.hpp>
#include <ferry/kernel.hpp>

// Phases, for the backends that compile kernels as C++. Each defines `forEachItem`.

#define FERRY_GROUP_MEMORY(Memory) ::ferry::detail::GroupPointer<Memory>
#define FERRY_DETAIL_PHASE(group, function, ...) ::ferry::detail::Phase<function>::run(group __VA_OPT__(, ) __VA_ARGS__)
/// Runs a phase, and gives the group's scratch memory with what each item returned.
#define FERRY_DETAIL_GATHER(group, function, ...) \
  ::ferry::detail::Phase<function>::gather(group __VA_OPT__(, ) __VA_ARGS__)

namespace ferry::inline FERRY_ABI::kernels {

using detail::Group;

struct GroupItem {
  /// In the range, which is rounded up to whole groups.
  int x, y, z;
  /// In the group. The index counts row by row.
  int column, row, index;
  /// The group's own x and y.
  int groupX, groupY;
};

}  // namespace ferry::inline FERRY_ABI::kernels

namespace ferry::inline FERRY_ABI::detail {

FERRY_DEVICE FERRY_INLINE kernels::GroupItem itemAt(const Group& group, int column, int row) {
  return {group.x * group.width + column,
          group.y * group.height + row,
          group.z,
          column,
          row,
          row * group.width + column,
          group.x,
          group.y};
}

/// Calls `work(GroupItem)` for every item, between two barriers.
template <typename Work>
FERRY_DEVICE FERRY_INLINE void forEachItem(const Group& group, const Work& work);

template <auto Function, typename Signature = decltype(Function)>
struct Phase {
  static_assert(sizeof(Signature) == 0, "a phase's first parameter is a GroupItem");
};

template <auto Function, typename Result, typename... Parameters>
struct Phase<Function, Result (*)(kernels::GroupItem, Parameters...)> {
  static_assert((!std::same_as<std::remove_const_t<std::remove_pointer_t<Parameters>>, Group> && ...),
                "a phase takes no Group, since it cannot run phases; pass it the numbers that it needs");

  static FERRY_DEVICE FERRY_INLINE void run(const Group& group, Parameters... arguments) {
    forEachItem(group, [&](kernels::GroupItem item) __attribute__((always_inline)) { Function(item, arguments...); });
  }

  static FERRY_DEVICE FERRY_INLINE Result* gather(const Group& group, Parameters... arguments) {
    static_assert(std::same_as<Result, float> || (std::integral<Result> && sizeof(Result) >= sizeof(int)),
                  "a group combines int, uint, long, ulong or float");
    auto* numbers = static_cast<Result*>(group.ferry_scratch);
    forEachItem(group, [&](kernels::GroupItem item)
                           __attribute__((always_inline)) { numbers[item.index] = Function(item, arguments...); });
    return numbers;
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
