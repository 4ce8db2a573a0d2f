#pragma once

#include <span>

#include "picture/resize/resampling_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// The constants of one build; see `blendPictures`. Of a filtering build the components, the mapping and the columns do
/// not count, and the cells only in whether they are AnyCell.
struct ResamplingVariant {
  int cells;
  int components;
  int mapping;
  int stored;
  int columns;
  int listing;
  int registers;
  bool relights = false;
};

struct ResamplingBuild {
  ResamplingVariant variant;
  /// `stored` is as `storeLine` takes it.
  Status (*run)(Encoder& encoder, const ResamplingLaunch& launch, const Range& range, int stored);
};

// The first that suits is taken. Each list ends with the general builds.
std::span<const ResamplingBuild> blendingBuilds();
std::span<const ResamplingBuild> filteringBuilds();

}  // namespace ferry::inline FERRY_ABI::detail
