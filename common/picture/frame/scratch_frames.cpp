#include "picture/frame/scratch_frames.hpp"

#include <algorithm>

#include <ferry/backend/image.hpp>

#include "picture/frame/frame_memory.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {

bool isInReach(const Encoder& encoder, const FrameRef& frame, Reach reach) {
  return std::ranges::all_of(planesOf(frame), [&](const Area& plane) {
    if (backend::kRunsOnHost && plane.memory.kind == MemoryKind::Pinned) {
      return true;
    }
    return isOnDevice(plane) && plane.memory.device == encoder.device() &&
           (reach == Reach::RowsAndSurfaces || !isImage(plane));
  });
}

PotentialValue<FrameRef> ScratchFrames::make(const FrameSpec& spec) {
  const PlacedPlanes planes = placePlanes(spec, deviceInfo(encoder_.device()).limits.pitchAlignmentBytes);
  FERRY_TRY_ASSIGN(Scratch scratch, Scratch::allocate(encoder_, MemoryKind::Device, planes.bytes, "frame in passing"));
  return frameIn(memory_.emplace_back(std::move(scratch)).memory(), spec, planes);
}

PotentialValue<FrameRef> ScratchFrames::fetch(const FrameRef& frame, Reach reach) {
  if (isInReach(encoder_, frame, reach)) {
    return frame;
  }
  FERRY_TRY_ASSIGN(const FrameRef copy, make(frame.spec));
  FERRY_TRY(enqueueFrameCopy(encoder_, copy, frame));
  return copy;
}

}  // namespace ferry::inline FERRY_ABI::detail
