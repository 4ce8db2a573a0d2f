#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hazard/checking.hpp"
#include "hazard/memory_use.hpp"
#include "hazard/past.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One public call, as the checker sees it: the application's memory that it uses, and none of Ferry's own.
struct Operation {
  std::string_view name;
  std::vector<MemoryUse> uses{};
  /// What it will wait for of its own accord.
  Past awaited{};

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
