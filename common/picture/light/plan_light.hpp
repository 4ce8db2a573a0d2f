#pragma once

#include <ferry/frame_spec.hpp>

#include "picture/light/light.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// Whether the tags ask for another transfer function or gamut.
bool changesLight(const ColourTags& dst, const ColourTags& src);

Status checkTone(const ToneOptions& tone);

/// Red, green and blue as floats, with the frame's other tags, and with alpha if it has that.
FrameSpec signalsOf(const FrameSpec& spec);

/// Whether the frame's signals may lie outside 0 to 1 when its light is changed.
bool holdsUnboundedLight(const FrameSpec& spec);

/// For tags that change the light. Nothing is weighed by alpha. `toFloats` says what the destination really holds.
kernels::Light planLight(const FrameSpec& dst, const FrameSpec& src, const ToneOptions& tone, bool toFloats);

}  // namespace ferry::inline FERRY_ABI::detail
