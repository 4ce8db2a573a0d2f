#include "picture/filter/separable_kernels.hpp"

#include <numeric>

#include "runtime/launch/builds.hpp"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// As many rows as leave most of each for outputs. Tiles are whole runs, and on a GPU whole sectors of memory.
void chooseFilterTile(FilterLaunch& launch) {
  kernels::PlaneFilter& filter = launch.filter;
  const int period = launch.src.shape.componentCount;
  const int taps = kernels::tapCountOf(launch.scaling, filter.tapsAcross);
  int lines = kernels::MostTileRows;
  const int layers = filter.mask.present != 0 ? 2 : 1;
  while (lines > layers && 2 * taps * period > kernels::TileSums / lines) {
    lines /= 2;
  }
  filter.tileRows = lines / layers;
  filter.rowSums = kernels::TileSums / lines;
  const int beyondFirst = filter.rowSums / period - taps;
  const int fitting = launch.scaling == kernels::Doubles ? 2 * beyondFirst + 2
                                                         : beyondFirst / kernels::scaledOffset(launch.scaling, 1) + 1;
  const int multiple = std::lcm(std::max<int>(kernels::CellsOfRun, 32), period) / period;
  filter.tileTexels = fitting / multiple * multiple;
}

template <int Scaling, int CellType, bool Masked>
struct SeparableBuild {
  static bool suits(const FilterLaunch& launch) {
    return launch.scaling == Scaling && (launch.filter.mask.present != 0) == Masked &&
           (CellType == kernels::AnyCellType || launch.src.shape.cellType == CellType);
  }

  static Status run(Encoder& encoder, const FilterLaunch& launch) {
    const kernels::FrameShape& dst = launch.dst.shape;
    const int across = divideRoundingUp(dst.width / dst.componentCount, launch.filter.tileTexels);
    const Range range(std::int64_t{across} * kernels::FilteringItems,
                      divideRoundingUp(dst.height, launch.filter.tileRows));
    return enqueue<kernels::filterCells>(encoder, range.grouped({kernels::FilteringItems, 1}), constant<Scaling>,
                                         constant<CellType>, constant<Masked>, launch.dst, launch.src, launch.mask,
                                         launch.weights, launch.filter);
  }
};

template <int Scaling, bool Masked>
using BuildForAnyCells = SeparableBuild<Scaling, kernels::AnyCellType, Masked>;

using SeparableBuilds = Builds<SeparableBuild<kernels::KeepsSize, kernels::CellByte, false>,  //
                               BuildForAnyCells<kernels::KeepsSize, false>, BuildForAnyCells<kernels::KeepsSize, true>,
                               BuildForAnyCells<kernels::Halves, false>, BuildForAnyCells<kernels::Halves, true>,
                               BuildForAnyCells<kernels::Doubles, false>, BuildForAnyCells<kernels::Doubles, true>>;

}  // namespace

Status enqueuePlaneFilter(Encoder& encoder, FilterLaunch launch) {
  chooseFilterTile(launch);
  return SeparableBuilds::run(encoder, launch);
}

}  // namespace ferry::inline FERRY_ABI::detail
