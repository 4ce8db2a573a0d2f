#include "picture/filter/separable_kernels.hpp"

#include "base/arithmetic.hpp"
#include "runtime/launch/builds.hpp"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Range tilesOf(const FilterLaunch& launch) {
  const kernels::FrameShape& dst = launch.dst.shape;
  const int across = divideRoundingUp(dst.width / dst.componentCount, launch.filter.tileTexels);
  return Range(std::int64_t{across} * kernels::FilteringItems, divideRoundingUp(dst.height, launch.filter.tileRows))
      .grouped({kernels::FilteringItems, 1});
}

template <int CellType>
struct BandedBuild {
  static bool suits(const FilterLaunch& launch) {
    const kernels::PlaneFilter& filter = launch.filter;
    return !backend::kRunsOnHost && launch.scaling == kernels::KeepsSize && filter.mask.present == 0 &&
           launch.src.shape.cellType == CellType && filter.tileRows == kernels::MostTileRows &&
           std::max(filter.tapsAcross, filter.tapsDown) <= kernels::MostBandedTaps;
  }

  static Status run([[maybe_unused]] Encoder& encoder, [[maybe_unused]] const FilterLaunch& launch) {
    if constexpr (!backend::kRunsOnHost) {
      FERRY_TRY(enqueue<kernels::filterBands>(encoder, tilesOf(launch), constant<CellType>, launch.dst, launch.src,
                                              launch.weights, launch.filter));
    }
    return Status::OK();
  }
};

template <int Scaling, int CellType, bool Masked, bool Wide = false>
struct SeparableBuild {
  static bool suits(const FilterLaunch& launch) {
    return launch.scaling == Scaling && (launch.filter.mask.present != 0) == Masked &&
           (Wide || launch.filter.rowSums * kernels::MostTileRows == kernels::TileSums) &&
           (CellType == kernels::AnyCellType || launch.src.shape.cellType == CellType);
  }

  static Status run(Encoder& encoder, const FilterLaunch& launch) {
    return enqueue<kernels::filterCells>(encoder, tilesOf(launch), constant<Scaling>, constant<CellType>,
                                         constant<Masked>, constant<Wide>, launch.dst, launch.src, launch.mask,
                                         launch.weights, launch.filter);
  }
};

constexpr int kAnyCells = kernels::AnyCellType;

// clang-format off
//                                            scaling             cells              masked wide
using SeparableBuilds = Builds<BandedBuild<kernels::CellByte>, BandedBuild<kernels::CellWord>,
                               BandedBuild<kernels::CellHalf>, BandedBuild<kernels::CellFloat>,
                               SeparableBuild<kernels::KeepsSize, kernels::CellByte, false>,
                               SeparableBuild<kernels::KeepsSize, kAnyCells,         false>,
                               SeparableBuild<kernels::KeepsSize, kAnyCells,         false, true>,
                               SeparableBuild<kernels::KeepsSize, kAnyCells,         true,  true>,
                               SeparableBuild<kernels::Halves,    kAnyCells,         false>,
                               SeparableBuild<kernels::Halves,    kAnyCells,         true>,
                               SeparableBuild<kernels::Doubles,   kAnyCells,         false>,
                               SeparableBuild<kernels::Doubles,   kAnyCells,         true>>;
// clang-format on

}  // namespace

Status enqueuePlaneFilter(Encoder& encoder, const FilterLaunch& launch) {
  return SeparableBuilds::run(encoder, launch);
}

}  // namespace ferry::inline FERRY_ABI::detail
