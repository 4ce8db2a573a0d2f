#pragma once

#include "picture/frame/frames.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/copy/transfer.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Row for row in the order of memory. The frames are checked, of one format and size, and not empty.
inline Status enqueuePlaneCopies(Encoder& encoder, const FrameRef& dst, const FrameRef& src) {
  for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
    FERRY_TRY(enqueueTransfer(encoder, {dst.planes[plane], src.planes[plane]}));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
