#pragma once

#include <vector>

#include "frame/frame_copy.hpp"

namespace ferry::inline FERRY_ABI::detail {

enum class Reach : bool { RowsOnly, RowsAndSurfaces };

/// Whether a kernel on the queue can use the frame where it lies.
bool isInReach(const Queue& queue, const FrameRef& frame, Reach reach);

/// Pooled frames on a queue's device, which last until the work that was queued during this object's life is done.
class ScratchFrames {
 public:
  explicit ScratchFrames(Queue& queue) : queue_(queue) {}

  PotentialValue<FrameRef> make(const FrameSpec& spec);
  /// The frame itself if it is in reach, and else a copy.
  PotentialValue<FrameRef> fetch(const FrameRef& frame, Reach reach);

 private:
  Queue& queue_;
  std::vector<UniqueFrame> frames_;
};

}  // namespace ferry::inline FERRY_ABI::detail
