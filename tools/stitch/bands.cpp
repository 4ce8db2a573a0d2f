#include "stitch/bands.hpp"

#include <algorithm>
#include <bit>

#include <ferry/launch.hpp>

#include "stitch/bands.kernel.h"

namespace tools {
namespace {

constexpr std::size_t kFinestBandWidth = 512;
/// One empty row above and two below are as far as the filters reach, so no camera's layer touches the next.
constexpr BandLayers kCoarsestBand{.width = 16, .height = 8, .top = 1, .period = 11};
constexpr ferry::FilterOptions kAroundPanorama{.edges = ferry::FilterEdges::WrapX};

}  // namespace

template <typename Sample>
ferry::Status Bands::Stack<Sample>::alloc(ferry::PixelFormat format, const BandLayers& layers, int count) {
  const ferry::FrameSpec spec{format, static_cast<std::size_t>(layers.width),
                              static_cast<std::size_t>(layers.period * count)};
  FERRY_TRY(samples.alloc(spec.width * spec.height, "bands"));
  FERRY_TRY_ASSIGN(frame, ferry::Frame::wrap(spec, samples));
  return ferry::memsetToZeroBlocking(samples);
}

ferry::PotentialValue<Bands> Bands::create(std::span<const PlacedCamera> cameras, std::size_t width) {
  const std::size_t finest =
      std::clamp(std::bit_floor(width / 2), static_cast<std::size_t>(kCoarsestBand.width), kFinestBandWidth);
  Bands bands;
  FERRY_TRY_ASSIGN(bands.views_, Views::create(cameras, finest, finest / 2));
  const int count = bands.views_.count();
  for (int zoom = static_cast<int>(finest) / kCoarsestBand.width; zoom > 0; zoom /= 2) {
    Level& level = bands.levels_.emplace_back();
    level.layers = {kCoarsestBand.width * zoom, kCoarsestBand.height * zoom, kCoarsestBand.top * zoom,
                    kCoarsestBand.period * zoom};
    FERRY_TRY(level.differences.alloc(ferry::PixelFormat::RGBAF32, level.layers, count));
    FERRY_TRY(level.seams.alloc(ferry::PixelFormat::GrayF32, level.layers, count));
    FERRY_TRY(level.rebuilt.alloc(ferry::PixelFormat::RGBAF32, level.layers, count + 1));
  }
  return bands;
}

ferry::Status Bands::update(Pictures uploaded, Gains gains, ferry::Stream stream) const {
  FERRY_TRY(analyse(uploaded, gains, stream));
  FERRY_TRY(rebuild(stream));
  const Level& finest = levels_.front();
  return ferry::launch<ferry::kernels::findCorrections>({finest.layers.width, finest.layers.height, views_.count()},
                                                        stream, finest.rebuilt.samples, finest.seams.samples,
                                                        finest.layers, views_.count());
}

ferry::Status Bands::analyse(Pictures uploaded, Gains gains, ferry::Stream stream) const {
  const Level& finest = levels_.front();
  FERRY_TRY(views_.shrink(uploaded, stream));
  FERRY_TRY(ferry::launch<ferry::kernels::findDifferences>({finest.layers.width, finest.layers.height}, stream,
                                                           finest.differences.samples, finest.seams.samples,
                                                           finest.layers, views_.cameras(), views_.count(), uploaded,
                                                           views_.shrunken(), views_.columns(), views_.rows(), gains));
  for (std::size_t index = 1; index < levels_.size(); ++index) {
    const Level& finer = levels_[index - 1];
    FERRY_TRY(ferry::halveFrame(levels_[index].differences.frame, finer.differences.frame, stream, kAroundPanorama));
    FERRY_TRY(ferry::halveFrame(levels_[index].seams.frame, finer.seams.frame, stream, kAroundPanorama));
  }
  return ferry::Status::OK();
}

ferry::Status Bands::rebuild(ferry::Stream stream) const {
  FERRY_TRY(ferry::memsetToZeroAsync(levels_.back().rebuilt.samples, stream));
  for (std::size_t index = levels_.size(); index-- > 0;) {
    const Level& level = levels_[index];
    if (index + 1 < levels_.size()) {
      FERRY_TRY(ferry::doubleFrame(level.rebuilt.frame, levels_[index + 1].rebuilt.frame, stream, kAroundPanorama));
    }
    FERRY_TRY(ferry::launch<ferry::kernels::addBands>({level.layers.width, level.layers.period}, stream,
                                                      level.rebuilt.samples, level.differences.samples,
                                                      level.seams.samples, level.layers, views_.count()));
  }
  return ferry::Status::OK();
}

}  // namespace tools
