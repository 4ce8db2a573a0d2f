#include "stitch/blend.hpp"

#include <ferry/launch.hpp>

namespace tools {

ferry::Status blend(const ferry::Frame& panorama, const ferry::ConstFrame& atlas, ferry::Buffer<const Fisheye> lenses,
                    ferry::Stream stream) {
  return ferry::launch<ferry::kernels::blendViews>({panorama.width(), panorama.height()}, stream,
                                                   panorama.pitchedPlane(0), atlas.surfacePlane(0), lenses,
                                                   static_cast<int>(lenses.numElements()));
}

}  // namespace tools
