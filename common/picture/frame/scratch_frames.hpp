#pragma once

#include <vector>

#include "picture/frame/plane_copies.hpp"
#include "runtime/memory/scratch.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The same frame, with those of its surfaces that are linear memory as rows.
FrameRef asRowsWherePossible(FrameRef frame);

/// Whether each plane lies on the stream's device. To a processor all host memory does.
bool isOnDeviceOf(const Encoder& encoder, const FrameRef& frame);

/// Whether a kernel on the stream can take the frame as a FrameIn, or as a FrameOut, where it lies.
bool isReadable(const Encoder& encoder, const FrameRef& frame);
bool isWritable(const Encoder& encoder, const FrameRef& frame);

/// Items share the words of v210, and so those must be aligned. Any other format is written at any address.
bool isAlignedForWriting(const FrameRef& frame);

/// Pooled frames on a stream's device, for the work that is queued during this object's life.
class ScratchFrames {
 public:
  explicit ScratchFrames(Encoder& encoder) : encoder_(encoder) {}

  PotentialValue<FrameRef> make(const FrameSpec& spec);

  /// The frame itself if it is readable, and else a copy.
  PotentialValue<FrameRef> fetch(const FrameRef& frame);

  /// Calls `write` with the frame itself if it is writable, and else with a stand-in that is then copied to it.
  template <typename Write>
  Status writeTo(const FrameRef& frame, const Write& write) {
    const FrameRef rows = asRowsWherePossible(frame);
    if (isWritable(encoder_, rows)) {
      return write(rows);
    }
    FERRY_TRY_ASSIGN(const FrameRef standIn, makeLike(frame));
    FERRY_TRY(write(standIn));
    return enqueuePlaneCopies(encoder_, frame, standIn);
  }

  /// The same for work that keeps some of what the frame holds.
  template <typename Write>
  Status update(const FrameRef& frame, const Write& write) {
    const bool inPlace = isWritable(encoder_, asRowsWherePossible(frame));
    return writeTo(frame, [&](const FrameRef& rows) {
      FERRY_TRY(inPlace ? Status::OK() : enqueuePlaneCopies(encoder_, rows, frame));
      return write(rows);
    });
  }

 private:
  PotentialValue<FrameRef> makeLike(const FrameRef& frame);

  Encoder& encoder_;
  std::vector<Scratch> memory_;
};

}  // namespace ferry::inline FERRY_ABI::detail
