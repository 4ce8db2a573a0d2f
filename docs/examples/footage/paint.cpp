#include "footage/paint.hpp"

#include <ferry/launch.hpp>

#include "footage/footage.kernel.h"

namespace examples {

ferry::Status paint(ferry::Buffer2D plane, int planeIndex, int camera, int frame, ferry::Stream stream) {
  const float phase = 1.1F * static_cast<float>(camera) + 1.6F * static_cast<float>(planeIndex);
  return ferry::launch<ferry::kernels::paintPlane>(ferry::Range(plane.getWidth(), plane.getHeight()), stream, plane,
                                                   planeIndex == 0, phase, static_cast<float>(frame) / 25);
}

}  // namespace examples
