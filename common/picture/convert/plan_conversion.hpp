#pragma once

#include <ferry/convert.hpp>

#include "picture/convert/chroma_weights.hpp"
#include "picture/convert/convert.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

/// All that follows from a conversion's formats, tags and options, whatever the frames' size and memory.
struct ConversionPlan {
  int reading;
  int writing;
  kernels::Conversion job;
  kernels::FrameShape dst;
  kernels::FrameShape src;

  /// No build changes the light together with some rare steps.
  bool takesTwoPasses() const;
};

/// The result holds until the thread's next call.
const ConversionPlan& planConversion(const FrameSpec& dst, const FrameSpec& src, const ConvertOptions& options,
                                     RowSet rows);

}  // namespace ferry::inline FERRY_ABI::detail
