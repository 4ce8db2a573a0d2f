#pragma once

#include <span>

#include <ferry/blend.hpp>

#include "picture/overlay/overlay.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// What shows of a layer. One that wraps may have two.
struct ShownLayer {
  const Layer* layer;
  /// Of its top left corner.
  int x, y;
  kernels::Bounds bounds;
};

/// In order. The layers are checked.
std::vector<ShownLayer> whatShows(std::span<const Layer> layers, const FrameSpec& frame);

/// The frames are of one spec, and writable and readable where they lie. They may be one frame. Something shows.
Status enqueueShownLayers(Encoder& encoder, const FrameRef& dst, const FrameRef& background,
                          std::span<const ShownLayer> shown, const ToneOptions& tone);

}  // namespace ferry::inline FERRY_ABI::detail
