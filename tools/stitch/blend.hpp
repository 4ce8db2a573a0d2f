#pragma once

#include <ferry/ferry.hpp>

#include "stitch/lens.kernel.h"

namespace tools {

using ferry::kernels::Fisheye;

/// The panorama is pitched RGBA, and the atlas an RGBA surface that holds every camera's picture.
ferry::Status blend(const ferry::Frame& panorama, const ferry::ConstFrame& atlas, ferry::Buffer<const Fisheye> lenses,
                    ferry::Stream stream);

}  // namespace tools
