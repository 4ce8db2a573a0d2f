#pragma once

#include <vector>

#include "picture/frame/frame_copy.hpp"
#include "runtime/memory/scratch.hpp"

namespace ferry::inline FERRY_ABI::detail {

enum class Reach : bool { RowsOnly, RowsAndSurfaces };

/// Whether a kernel on the stream can use the frame where it lies. To a processor all host memory is pinned.
bool isInReach(const Encoder& encoder, const FrameRef& frame, Reach reach);

/// Pooled frames on a stream's device, for the work that is queued during this object's life.
class ScratchFrames {
 public:
  explicit ScratchFrames(Encoder& encoder) : encoder_(encoder) {}

  PotentialValue<FrameRef> make(const FrameSpec& spec);
  /// The frame itself if it is in reach, and else a copy.
  PotentialValue<FrameRef> fetch(const FrameRef& frame, Reach reach);

 private:
  Encoder& encoder_;
  std::vector<Scratch> memory_;
};

}  // namespace ferry::inline FERRY_ABI::detail
