#pragma once

#include <vector>

#include "flow/engine/engine.hpp"
#include "flow/portable/search.kernel.h"

// The portable engine's memory, and the launches over it.
namespace ferry::inline FERRY_ABI::detail {

/// Each is half the size of the one before it, rounding up.
struct PyramidLevel {
  kernels::int2 size{};
  Area brightness{};
  Area signatures{};
  Area looks{};
};

using Pyramid = std::vector<PyramidLevel>;

/// How far down the pyramid each step goes, where level 0 is the picture itself.
struct FlowEffort {
  std::size_t lastSearched = 0;
  std::size_t lastRefined = 0;
  /// Counted from the bottom.
  std::size_t levelsRefinedTwice = 0;
  int searchPasses = 0;
  int relaxations = 0;
};

/// It serves each level in turn.
struct FlowScratch {
  Area field{};
  Area spareField{};
  Area votes{};
  Area terms{};
  Area links{};
  Area cost{};
  Area hints{};
};

struct FlowSearch {
  FlowEffort effort{};
  FlowScratch scratch{};
  /// Set for stereo.
  std::optional<std::size_t> maxDisparity{};
  /// For flow, in pixels, however few levels there are.
  std::size_t leastReach = 0;
  int hintFields = 0;
  bool wantsCost = false;
};

/// From the brightness of level 0.
Status enqueuePyramid(Encoder& encoder, const Pyramid& pyramid, const FlowEffort& effort);

/// Gives the field, of the last level refined. The cost is that of the last level searched.
PotentialValue<Area> enqueueSearch(Encoder& encoder, const FlowSearch& search, const Pyramid& first,
                                   const Pyramid& second);

}  // namespace ferry::inline FERRY_ABI::detail
