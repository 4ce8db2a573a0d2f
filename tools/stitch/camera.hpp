#pragma once

#include <array>

#include <ferry/frame_spec.hpp>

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

}  // namespace tools
