#pragma once

#include <array>
#include <span>
#include <vector>

#include "stitch/blend.hpp"

namespace tools {

/// A ray p of the camera, at the angle t from z, meets the picture at focal * d * (p.x, p.y) / hypot(p.x, p.y) +
/// centre, where d = t (1 + k0 t^2 + k1 t^4 + k2 t^6 + k3 t^8).
struct Calibration {
  std::array<float, 2> focal{};
  std::array<float, 2> centre{};
  std::array<float, 4> k{};
  /// Takes a ray of the rig to one of the camera.
  std::array<std::array<float, 3>, 3> rotation{};
};

struct Camera {
  ferry::FrameSpec spec;
  Calibration calibration;
};

/// Turns the cameras' pictures into an equirectangular panorama, several frames at a time.
class Stitcher {
 public:
  static constexpr std::size_t kSlots = 3;

  static ferry::PotentialValue<Stitcher> create(std::span<const Camera> cameras, const ferry::FrameSpec& output);

  /// Both are packed, in page-locked host memory.
  ferry::Frame input(std::size_t slot, std::size_t camera) const { return slots_[slot].inputs[camera].borrow(); }
  ferry::Frame output(std::size_t slot) const { return slots_[slot].output.borrow(); }
  ferry::FrameRing& ring() { return ring_; }

 private:
  struct Slot {
    std::vector<ferry::UniqueFrame> inputs, uploaded;
    ferry::UniqueFrame stitched, output;
  };

  ferry::Status makeAtlas(std::span<const Camera> cameras);
  ferry::Status upload(std::size_t slot, ferry::Stream stream) const;
  ferry::Status stitch(std::size_t slot, ferry::Stream stream) const;

  std::array<Slot, kSlots> slots_;
  // Only the work stage uses these, one frame after the other, so the slots share them.
  ferry::UniqueFrame atlas_, panorama_;
  ferry::UniqueBuffer<Fisheye> lenses_;
  std::vector<ferry::Rect> cells_;
  ferry::FrameRing ring_;
};

}  // namespace tools
