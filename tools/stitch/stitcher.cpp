#include "stitch/stitcher.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tools {
namespace {

using ferry::FrameStorage;
using ferry::PixelFormat;

/// 80 degrees, or less where the distortion would fold the picture back on itself before that.
float reachOf(const std::array<float, 4>& k) {
  constexpr float kDegree = std::numbers::pi_v<float> / 180;
  for (int degrees = 1; degrees < 80; ++degrees) {
    const float square = std::pow(static_cast<float>(degrees + 1) * kDegree, 2.0F);
    if (1 + square * (3 * k[0] + square * (5 * k[1] + square * (7 * k[2] + square * 9 * k[3]))) <= 0) {
      return static_cast<float>(degrees) * kDegree;
    }
  }
  return 80 * kDegree;
}

Fisheye lensOf(const Calibration& calibration, const ferry::Rect& cell) {
  const auto& [focal, centre, k, rotation] = calibration;
  const auto row = [](const std::array<float, 3>& axis) {
    return ferry::kernels::float4{axis[0], axis[1], axis[2], 0};
  };
  return {.toX = row(rotation[0]),
          .toY = row(rotation[1]),
          .toZ = row(rotation[2]),
          .distortion = {k[0], k[1], k[2], k[3]},
          .focal = {focal[0], focal[1]},
          .centre = {centre[0], centre[1]},
          .size = {static_cast<float>(cell.width), static_cast<float>(cell.height)},
          .corner = {static_cast<float>(cell.x), static_cast<float>(cell.y)},
          .reach = reachOf(k),
          .leastCosine = std::cos(reachOf(k))};
}

}  // namespace

ferry::PotentialValue<Stitcher> Stitcher::create(std::span<const Camera> cameras, const ferry::FrameSpec& output) {
  Stitcher stitcher;
  FERRY_TRY(stitcher.makeAtlas(cameras));
  FERRY_TRY(stitcher.panorama_.alloc(ferry::FrameSpec{PixelFormat::RGBA, output.width, output.height}, "panorama"));
  for (Slot& slot : stitcher.slots_) {
    for (const Camera& camera : cameras) {
      FERRY_TRY(slot.inputs.emplace_back().alloc(camera.spec, "camera", FrameStorage::Pinned));
      FERRY_TRY(slot.uploaded.emplace_back().alloc(camera.spec, "camera"));
    }
    FERRY_TRY(slot.stitched.alloc(output, "output"));
    FERRY_TRY(slot.output.alloc(output, "output", FrameStorage::Pinned));
  }
  // The ring records each stage here, once for each slot. A frame is then three replays.
  const ferry::FrameRingOptions stages{
      .slots = kSlots,
      .upload = [&](std::size_t slot, ferry::Stream stream) { return stitcher.upload(slot, stream); },
      .work = [&](std::size_t slot, ferry::Stream stream) { return stitcher.stitch(slot, stream); },
      .download =
          [&](std::size_t slot, ferry::Stream stream) {
            return ferry::memcpyAsync(stitcher.output(slot), stitcher.slots_[slot].stitched, stream);
          },
  };
  FERRY_TRY_ASSIGN(stitcher.ring_, ferry::FrameRing::create(stages));
  return stitcher;
}

/// A kernel takes a fixed number of surfaces, so the pictures share one, in rows of about equal length.
ferry::Status Stitcher::makeAtlas(std::span<const Camera> cameras) {
  constexpr std::size_t kAlignment = 16;
  const auto columns = static_cast<std::size_t>(std::ceil(std::sqrt(cameras.size())));
  ferry::FrameSpec atlas{PixelFormat::RGBA};
  ferry::Rect cell;
  std::vector<Fisheye> lenses;
  for (const auto& [spec, calibration] : cameras) {
    const std::size_t beside = (cell.x + cell.width + kAlignment - 1) / kAlignment * kAlignment;
    cell = cells_.size() % columns == 0 ? ferry::Rect{0, atlas.height, spec.width, spec.height}
                                        : ferry::Rect{beside, cell.y, spec.width, spec.height};
    atlas.width = std::max(atlas.width, cell.x + cell.width);
    atlas.height = std::max(atlas.height, cell.y + cell.height);
    cells_.push_back(cell);
    lenses.push_back(lensOf(calibration, cell));
  }
  FERRY_TRY(atlas_.alloc(atlas, "all cameras side by side", FrameStorage::Surfaces));
  FERRY_TRY(ferry::fillBlocking(atlas_, {}));
  FERRY_TRY(lenses_.alloc(lenses.size(), "lenses"));
  return ferry::memcpyBlocking(lenses_, lenses);
}

ferry::Status Stitcher::upload(std::size_t slot, ferry::Stream stream) const {
  for (std::size_t camera = 0; camera < cells_.size(); ++camera) {
    FERRY_TRY(ferry::memcpyAsync(slots_[slot].uploaded[camera], input(slot, camera), stream));
  }
  return ferry::Status::OK();
}

ferry::Status Stitcher::stitch(std::size_t slot, ferry::Stream stream) const {
  for (std::size_t camera = 0; camera < cells_.size(); ++camera) {
    FERRY_TRY(ferry::convert(atlas_->crop(cells_[camera]), slots_[slot].uploaded[camera], stream));
  }
  FERRY_TRY(blend(panorama_, atlas_, lenses_.borrow(), stream));
  return ferry::convert(slots_[slot].stitched, panorama_, stream);
}

}  // namespace tools
