#pragma once

#include "picture/frame/frames.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The frames are checked, not empty, and of one format and size.
Status enqueueFrameCopy(Encoder& encoder, const FrameRef& dst, const FrameRef& src);

}  // namespace ferry::inline FERRY_ABI::detail
