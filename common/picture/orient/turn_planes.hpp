#pragma once

#include "picture/frame/frames.hpp"
#include "picture/resize/axes.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// Whether the format's planes can each be turned by itself.
bool hasTurnablePlanes(const FrameSpec& spec, kernels::Turn turn);

/// For frames of one such format, which are not empty, and are writable and readable where they lie.
Status turnPlanes(Encoder& encoder, const FrameRef& dst, const FrameRef& src, kernels::Turn turn);

}  // namespace ferry::inline FERRY_ABI::detail
