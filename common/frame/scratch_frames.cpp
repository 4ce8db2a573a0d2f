#include "frame/scratch_frames.hpp"

#include <algorithm>

namespace ferry::inline FERRY_ABI::detail {

bool isInReach(const Queue& queue, const FrameRef& frame, Reach reach) {
  return std::ranges::all_of(planesOf(frame), [&](const Area& plane) {
    return isOnDevice(plane) && plane.memory.device == queue.device() &&
           (reach == Reach::RowsAndSurfaces || !isImage(plane));
  });
}

PotentialValue<FrameRef> ScratchFrames::make(const FrameSpec& spec) {
  FERRY_TRY_ASSIGN(frames_.emplace_back(),
                   uniqueFrame(spec, "frame in passing", FrameStorage::Pitched, Device(queue_.device())));
  const FrameRef frame = Access::ref(frames_.back().borrow());
  FERRY_TRY(queue_.keep(frame.planes[0].memory));
  return frame;
}

PotentialValue<FrameRef> ScratchFrames::fetch(const FrameRef& frame, Reach reach) {
  if (isInReach(queue_, frame, reach)) {
    return frame;
  }
  FERRY_TRY_ASSIGN(const FrameRef copy, make(frame.spec));
  FERRY_TRY(enqueueFrameCopy(queue_, copy, frame));
  return copy;
}

}  // namespace ferry::inline FERRY_ABI::detail
