#include "stitch/views.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tools {
namespace {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

/// 80 degrees, or less where the distortion would fold the picture back on itself before that.
float reachOf(const std::array<float, 4>& k) {
  for (int degrees = 1; degrees < 80; ++degrees) {
    const float square = std::pow(static_cast<float>(degrees + 1) * kDegree, 2.0F);
    if (1 + square * (3 * k[0] + square * (5 * k[1] + square * (7 * k[2] + square * 9 * k[3]))) <= 0) {
      return static_cast<float>(degrees) * kDegree;
    }
  }
  return 80 * kDegree;
}

ferry::kernels::Fisheye lensOf(const PlacedCamera& camera) {
  const auto& [focal, centre, k, rotation] = camera.calibration;
  const auto row = [](const std::array<float, 3>& axis) {
    return ferry::kernels::float4{axis[0], axis[1], axis[2], 0};
  };
  const auto width = static_cast<float>(camera.frame.spec.width);
  const auto height = static_cast<float>(camera.frame.spec.height);
  return {.toX = row(rotation[0]),
          .toY = row(rotation[1]),
          .toZ = row(rotation[2]),
          .distortion = {k[0], k[1], k[2], k[3]},
          .focal = {focal[0], focal[1]},
          .centre = {centre[0], centre[1]},
          .lastPixel = {width - 1, height - 1},
          .rimSlope = 1 / reachOf(k),
          .edgeSlope = 8 / std::min(width, height),
          .leastCosine = std::cos(reachOf(k)),
          .unused = {}};
}

/// A side of the picture as it is sampled. In the middle of the lens, bilinear sampling copes with half an octave more
/// pixels than the panorama has. A shrunken picture keeps a quarter more, since sampling softens it again.
std::size_t sideToSample(std::size_t side, float focal, double radiansPerPixel) {
  const double excess = double{focal} * radiansPerPixel;
  const double shrunken = std::ceil(1.25 * static_cast<double>(side) / excess);
  return excess > std::numbers::sqrt2 ? static_cast<std::size_t>(shrunken) : side;
}

/// The sines and cosines of the middles of equal steps through an angle that is centred on zero.
ferry::Status makeSteps(ferry::UniqueBuffer<ferry::kernels::float2>& table, std::size_t count, double angle) {
  std::vector<ferry::kernels::float2> steps;
  for (std::size_t index = 0; index < count + count % 2; ++index) {
    const double middle = ((static_cast<double>(index) + 0.5) / static_cast<double>(count) - 0.5) * angle;
    steps.push_back({static_cast<float>(std::sin(middle)), static_cast<float>(std::cos(middle))});
  }
  FERRY_TRY(table.alloc(steps.size(), "bearings"));
  return ferry::memcpyBlocking(table, steps);
}

}  // namespace

ferry::PotentialValue<Bearings> Bearings::create(std::size_t width, std::size_t height) {
  Bearings bearings;
  FERRY_TRY(makeSteps(bearings.columns, width, 2 * std::numbers::pi));
  FERRY_TRY(makeSteps(bearings.rows, height, std::numbers::pi));
  return bearings;
}

ferry::PotentialValue<Views> Views::create(std::span<const PlacedCamera> cameras, std::size_t width,
                                           std::size_t height) {
  // A camera may lie on its side, so the panorama's coarser axis counts for both.
  const double radiansPerPixel = 2 * std::numbers::pi / static_cast<double>(std::min(width, 2 * height));
  Views views;
  std::vector<ferry::kernels::CameraView> described;
  std::size_t shrunkenBytes = 0;
  for (const PlacedCamera& camera : cameras) {
    const ferry::FrameSpec& spec = camera.frame.spec;
    const ferry::FrameSpec small{ferry::PixelFormat::RGBA64,
                                 sideToSample(spec.width, camera.calibration.focal[0], radiansPerPixel),
                                 sideToSample(spec.height, camera.calibration.focal[1], radiansPerPixel),
                                 {.alpha = ferry::AlphaMode::Straight}};
    const bool shrinks = small.width < spec.width || small.height < spec.height;
    const PackedFrame sampled = shrinks ? PackedFrame{small, shrunkenBytes} : camera.frame;
    FERRY_TRY_ASSIGN(ferry::kernels::StoredPicture picture, storedPictureOf(sampled, spec));
    if (shrinks) {
      picture.shrunken = 1;
      picture.alphaScale = ferry::describe(spec.format).hasAlpha() ? picture.alphaScale : 0;
      views.shrinkings_.push_back({camera.frame, sampled});
      shrunkenBytes = sampled.endBytes();
    }
    described.push_back({lensOf(camera), picture});
  }
  FERRY_TRY(views.shrunken_.alloc(shrunkenBytes, "shrunken cameras"));
  FERRY_TRY(views.cameras_.alloc(described.size(), "views"));
  FERRY_TRY(ferry::memcpyBlocking(views.cameras_, described));
  FERRY_TRY_ASSIGN(views.bearings_, Bearings::create(width, height));
  return views;
}

ferry::Status Views::shrink(Pictures uploaded, ferry::Stream stream) const {
  for (const Shrinking& shrinking : shrinkings_) {
    FERRY_TRY_ASSIGN(const ferry::ConstFrame from, shrinking.from.in(uploaded));
    FERRY_TRY_ASSIGN(const ferry::Frame to, shrinking.to.in(shrunken_.borrow()));
    ferry::ColourTags tags = from.spec().colour;
    tags.alpha = ferry::AlphaMode::Straight;
    // A filter that rings would let a camera show past the edge of its mask.
    const bool masked = ferry::describe(from.format()).hasAlpha();
    FERRY_TRY(ferry::resize(to, from.tagged(tags), stream,
                            {.filter = masked ? ferry::ResizeFilter::Triangle : ferry::ResizeFilter::Bicubic}));
  }
  return ferry::Status::OK();
}

}  // namespace tools
