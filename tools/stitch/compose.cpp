#include "stitch/compose.hpp"

#include <ferry/launch.hpp>

#include "stitch/compose.kernel.h"

namespace tools {

ferry::Status compose(const ferry::Frame& panorama, const Views& views, Pictures uploaded, Gains gains,
                      const std::optional<Bands>& bands, ferry::Stream stream) {
  const BandLayers layers = bands ? bands->layers() : BandLayers{};
  const ferry::kernels::float2 scale{static_cast<float>(layers.width) / static_cast<float>(panorama.width()),
                                     static_cast<float>(layers.height) / static_cast<float>(panorama.height())};
  const auto launch = [&](auto multiband, ferry::Buffer<const FloatColour> corrections) {
    return ferry::launch<ferry::kernels::composeQuads>(
        ferry::quadsOf(panorama).grouped({16, 4}), stream, multiband, panorama, views.cameras(), views.count(),
        uploaded, views.shrunken(), views.columns(), views.rows(), gains, corrections, layers, scale);
  };
  if (bands) {
    return launch(ferry::constant<true>, bands->corrections());
  }
  // A default handle would be refused, so an empty view stands for no corrections.
  return launch(ferry::constant<false>, gains.createSubBuffer(0, 0).as<FloatColour>());
}

}  // namespace tools
