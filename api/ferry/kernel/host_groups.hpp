#pragma once

#include <ferry/kernel/phases.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// On a processor a phase is a loop, and its end is the barrier.
template <typename Work>
FERRY_INLINE void forEachItem(const Group& group, const Work& work) {
  for (int row = 0; row < group.height; ++row) {
    FERRY_DETAIL_INDEPENDENT
    for (int column = 0; column < group.width; ++column) {
      work(itemAt(group, column, row));
    }
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
