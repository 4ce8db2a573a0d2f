#pragma once

#include "picture/overlay/overlay_launches.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// For a launch over the whole of two frames that are writable and readable where they lie, or of one.
OverlaidFrames overlaidFrames(const FrameRef& dst, const FrameRef& background);

/// From a source's values to the colours of an overlay on the frame, and to the source's own alpha.
kernels::ColourMap overlayColoursOf(const FrameSpec& src, const FrameSpec& frame);

}  // namespace ferry::inline FERRY_ABI::detail
