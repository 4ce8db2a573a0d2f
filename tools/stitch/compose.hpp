#pragma once

#include "stitch/bands.hpp"
#include "stitch/views.hpp"

namespace tools {

/// Blends the views into a panorama of their size: feathered, or else with the corrections that the bands have found.
/// Its chroma is centred, whatever its tags say.
ferry::Status compose(const ferry::Frame& panorama, const Views& views, Pictures uploaded, Gains gains,
                      const std::optional<Bands>& bands, ferry::Stream stream);

}  // namespace tools
