#pragma once

#include <ferry/ferry.hpp>

namespace examples {

/// Paints plane 0, 1 or 2 of an 8-bit YUV frame.
ferry::Status paint(ferry::Buffer2D plane, int planeIndex, int camera, int frame, ferry::Stream stream);

}  // namespace examples
