#pragma once

#include <string_view>

#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Names the calling thread's work in the vendor's profiler, for its lifetime.
class ProfilerRange {
 public:
  explicit ProfilerRange(std::string_view name) { backend::beginRange(name); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { backend::endRange(); }
};

}  // namespace ferry::inline FERRY_ABI::detail
