#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/hazard/checking.hpp"
#include "runtime/hazard/memory_use.hpp"
#include "runtime/hazard/vector_clock.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One public call, as the checker sees it: the application's memory that it uses, and none of Ferry's own.
struct Operation {
  std::string name{};
  std::vector<MemoryUse> uses{};
  /// What it will wait for of its own accord.
  VectorClock awaited{};

  /// These do nothing unless hazards are checked.
  void add(UseMode mode, const Area& area, const PatternPtr& pattern = {}) {
    if (checksHazards() && !isEmpty(area.layout)) {
      uses.push_back({area, mode, pattern});
    }
  }
  void add(UseMode mode, std::span<const Area> areas) {
    for (const Area& area : areas) {
      add(mode, area);
    }
  }
};

}  // namespace ferry::inline FERRY_ABI::detail
