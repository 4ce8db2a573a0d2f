#pragma once

#include <ferry/frame_spec.hpp>

#include "picture/light/light.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// Whether the tags ask for another transfer function or gamut.
bool changesLight(const ColourTags& dst, const ColourTags& src);

Status checkTone(const ToneOptions& tone);

/// Red, green and blue as floats, with the frame's other tags, and with alpha if it has that.
FrameSpec signalsOf(const FrameSpec& spec);

/// Which sides hold floats. A tensor's spec does not say.
struct FloatSides {
  bool destination, source;
};

/// For tags that change the light. Nothing is weighed by alpha.
kernels::Light planLight(const FrameSpec& dst, const FrameSpec& src, const ToneOptions& tone, FloatSides floats);

}  // namespace ferry::inline FERRY_ABI::detail
