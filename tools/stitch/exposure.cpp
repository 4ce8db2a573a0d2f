#include "stitch/exposure.hpp"

#include <ferry/launch.hpp>

#include "stitch/exposure.kernel.h"

namespace tools {
namespace {

constexpr int kProbeColumns = 256;
constexpr int kProbeRows = 128;
constexpr int kProbeDirections = kProbeColumns * kProbeRows;

}  // namespace

ferry::PotentialValue<Exposure> Exposure::create(std::size_t cameras) {
  Exposure exposure;
  FERRY_TRY_ASSIGN(exposure.bearings_, Bearings::create(kProbeColumns, kProbeRows));
  FERRY_TRY(exposure.probes_.alloc(cameras * kProbeDirections, "probes of exposure"));
  FERRY_TRY(exposure.overlaps_.alloc(cameras * cameras, "overlaps"));
  FERRY_TRY(exposure.histories_.alloc(cameras, "gains so far"));
  FERRY_TRY(ferry::memsetToZeroBlocking(exposure.histories_));
  return exposure;
}

ferry::Status Exposure::update(ferry::Buffer<float> gains, const Views& views, Pictures uploaded,
                               ferry::Stream stream) const {
  namespace kernels = ferry::kernels;
  constexpr int kBins = kernels::RatioBins;
  constexpr int kMostCameras = kernels::MostCameras;
  const int count = views.count();
  FERRY_TRY(ferry::launch<kernels::probeViews>({kProbeColumns, kProbeRows, count}, stream, probes_,
                                               kernels::int2{kProbeColumns, kProbeRows}, views.cameras(), uploaded,
                                               views.shrunken(), bearings_.columns, bearings_.rows));
  FERRY_TRY(ferry::launch<kernels::compareCameras>(ferry::Range(count * kBins, count).grouped({kBins, 1}), stream,
                                                   overlaps_, probes_, kProbeDirections));
  return ferry::launch<kernels::solveGains>(ferry::Range(kMostCameras).grouped({kMostCameras, 1}), stream, gains,
                                            histories_, overlaps_, count);
}

}  // namespace tools
