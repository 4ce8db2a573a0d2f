#pragma once

#include "picture/resize/resampling_launch.hpp"

// How a GPU's kernels cut a launch up.
namespace ferry::inline FERRY_ABI::detail {

inline constexpr int kWarpItems = 32;
inline constexpr GroupShape kBlendingGroup{kWarpItems, 4};

/// The rows that an item of a blending kernel takes.
int blendedRowsFor(const ResamplingLaunch& launch, std::int64_t itemsAcross);

/// Fills in the output's tiles for a filtering kernel, and gives its range.
Range tileForFiltering(ResamplingLaunch& launch, int mostBands);

/// The same for tiles whose size is set, with that many items across.
Range coverWithTiles(ResamplingLaunch& launch, std::int64_t itemsAcross, GroupShape group);

/// As `storeLine` takes it.
int storedCellsOf(const KernelFrame& dst);

/// Whether each pixel is four bytes that can move as one.
bool isQuad(const kernels::FrameShape& shape, std::size_t addressBits);

}  // namespace ferry::inline FERRY_ABI::detail
