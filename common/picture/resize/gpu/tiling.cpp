#include "picture/resize/gpu/tiling.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "picture/resize/gpu/tile.kernel.h"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The most output samples whose source fits the group memory in one piece.
long widestTileOf(const kernels::Pass& pass, const kernels::Input& input) {
  // The samples at its sides would give a full tile's sums down one more turn of 32 items.
  long widest = kernels::FilterItems - 8;
  for (const bool apart : {false, true}) {
    const kernels::Grid grid = kernels::gridOf(&pass, &input, apart);
    if (grid.components != 0) {
      const kernels::Lanes lanes = kernels::lanesOf(&input.shape, grid.components, kernels::readsByPixels(&input));
      // Up to three samples go to alignment.
      const long room = (kernels::samplesOfLane(lanes.count) - 4) * FERRY_ONE_SAMPLE -
                        2 * kernels::profileOf(grid.axes.across, pass.filter, pass.ofPixels).radius;
      widest = std::min(widest, 1 + room / std::max(kernels::strideOf(grid.axes.across), 1L));
    }
  }
  return widest;
}

/// Tiles of one size, with as few items left over as can be.
int tileWidthFor(const ResamplingLaunch& launch) {
  // Narrower tiles would read the samples at their sides too often.
  constexpr long kNarrowest = 8;
  const kernels::Pass main = launch.pass(false);
  long widest = widestTileOf(main, launch.inputs.front());
  if (launch.hasChromaPass()) {
    widest = std::min(widest, widestTileOf(launch.pass(true), launch.inputs.front()));
  }
  const int tiles = divideRoundingUp(main.width, static_cast<int>(std::max(widest, kNarrowest)));
  return divideRoundingUp(main.width, tiles);
}

/// Of both passes and every picture.
std::int64_t outputRowsOf(const ResamplingLaunch& launch) {
  const int rows = launch.pass(false).height + (launch.hasChromaPass() ? launch.pass(true).height : 0);
  return rows * static_cast<std::int64_t>(launch.count);
}

/// Larger shares of the work spread their set-up further, as long as there are enough of them to fill a large GPU.
int shareOf(std::int64_t units, std::int64_t enough, int most) {
  return static_cast<int>(std::clamp<std::int64_t>(divideRoundingUp(units, enough), 1, most));
}

}  // namespace

int blendedRowsFor(const ResamplingLaunch& launch, std::int64_t itemsAcross) {
  // Where the picture shrinks, all that the items prefetch must still fit the cache.
  const long step = launch.picture.axes.down.step;
  const std::int64_t rows = itemsAcross * outputRowsOf(launch);
  if (step > 3 * FERRY_ONE_SAMPLE / 2) {
    return shareOf(rows, 400'000, 6);
  }
  // The crops of a batch have other steps than its first, and share their sources.
  return step > FERRY_ONE_SAMPLE && launch.count == 1 ? shareOf(rows, 400'000, 3) : shareOf(rows, 200'000, 16);
}

Range tileForFiltering(ResamplingLaunch& launch, int mostBands) {
  constexpr std::int64_t kEnoughGroups = 2250;
  launch.output.tileWidth = tileWidthFor(launch);
  const std::int64_t tiles = divideRoundingUp(launch.dst.shape.paddedWidth, launch.output.tileWidth);
  launch.output.tileHeight =
      kernels::BandRows * shareOf(tiles * outputRowsOf(launch) / kernels::BandRows, kEnoughGroups, mostBands);
  return coverWithTiles(launch, tiles * kernels::FilterItems, {kernels::FilterItems, 1});
}

Range coverWithTiles(ResamplingLaunch& launch, std::int64_t itemsAcross, GroupShape group) {
  const auto tileRowsOf = [&](bool chroma) {
    return divideRoundingUp(launch.pass(chroma).height, launch.output.tileHeight);
  };
  launch.output.chromaItemRow = tileRowsOf(false);
  return Range(itemsAcross, tileRowsOf(false) + (launch.hasChromaPass() ? tileRowsOf(true) : 0), launch.count)
      .grouped(group);
}

bool isQuad(const kernels::FrameShape& shape, std::size_t addressBits) {
  const bool packed = shape.components[0].first != shape.components[3].first;
  return shape.cellType == kernels::CellByte && shape.componentCount == 4 && packed &&
         shape.components[0].step % 4 == 0 && addressBits % 4 == 0;
}

int storedCellsOf(const KernelFrame& dst) {
  const bool rowsFitInts = std::ranges::all_of(dst.shape.components, [&](const kernels::ComponentShape& component) {
    return std::in_range<int>(long{component.step} * kernels::bytesOfCell(dst.shape.cellType) * dst.shape.width);
  });
  if (!kernels::hasCellForEachSample(&dst.shape) || dst.shape.aligned == 0 || !pitchesFitRuns(dst) || !rowsFitInts) {
    return kernels::AnyCell;
  }
  const std::size_t addressBits =
      dst.planes[0].memory.address.offset | static_cast<std::size_t>(dst.shape.components[0].pitch);
  return isQuad(dst.shape, addressBits) ? kernels::CellQuad : dst.shape.cellType;
}

}  // namespace ferry::inline FERRY_ABI::detail
