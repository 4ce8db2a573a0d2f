#pragma once

#include <array>
#include <functional>

#include <ferry/filter.hpp>

#include "picture/filter/taps.kernel.h"
#include "runtime/submit/submission.hpp"

// What blurs and the steps of pyramids share: checking their frames, and taking each plane through the kernel.
namespace ferry::inline FERRY_ABI::detail {

struct Filtering {
  int scaling = kernels::KeepsSize;
  /// For a filter that keeps the size: its checked weights for a plane with that subsampling.
  std::function<SeparableFilter(Subsampling)> weightsFor{};
  /// As in PlaneFilter.
  float addedTimes = 0;
};

Status submitFiltering(Submission& submission, const FrameRef& dst, const FrameRef& src, const Filtering& filtering,
                       const FilterOptions& options);

}  // namespace ferry::inline FERRY_ABI::detail
