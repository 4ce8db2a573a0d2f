#pragma once

#include "frame/frames.hpp"
#include "stream/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The frames are checked, not empty, and of one format and size.
Status enqueueFrameCopy(Queue& queue, const FrameRef& dst, const FrameRef& src);

}  // namespace ferry::inline FERRY_ABI::detail
