#pragma once

#include <ferry/convert.hpp>

#include "picture/frame/frames.hpp"

// Conversion, for Ferry's other operations. The frames are checked, of one size and not empty, and may lie anywhere.
namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// What `convert` does when it is given no options.
inline constexpr ConvertOptions kPlainConversion{ChromaFilter::Nearest, {Demosaic::Bilinear}};

inline bool correctsSensor(const BayerOptions& options) {
  return options.blackLevel != 0 || options.whiteBalance != WhiteBalance{};
}

/// Whether the conversion changes no byte.
bool isCopy(const FrameSpec& dst, const FrameSpec& src, const ConvertOptions& options);

/// Refuses the fields that no conversion can keep apart.
Status checkFields(const FrameSpec& dst, const FrameSpec& src);

/// Copies if that is all it takes.
Status enqueueConversion(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options);

/// Always through the kernel.
Status convertAnywhere(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ConvertOptions& options);

/// For frames of one format. Either may lie bottom-up.
Status enqueueFrameCopy(Encoder& encoder, const FrameRef& dst, const FrameRef& src);

}  // namespace ferry::inline FERRY_ABI::detail
