#include "picture/frame/scratch_frames.hpp"

#include <algorithm>

#include <ferry/backend/image.hpp>

#include "picture/frame/frame_memory.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {

FrameRef asRowsWherePossible(FrameRef frame) {
  for (Area& plane : frame.planes) {
    if (isImage(plane)) {
      plane = backend::asRowsIfLinear(plane);
    }
  }
  return frame;
}

bool isOnDeviceOf(const Encoder& encoder, const FrameRef& frame) {
  return std::ranges::all_of(planesOf(frame), [&](const Area& plane) {
    return (backend::kRunsOnHost && plane.memory.kind == MemoryKind::Pinned) ||
           (isOnDevice(plane) && plane.memory.device == encoder.device());
  });
}

bool isReadable(const Encoder& encoder, const FrameRef& frame) {
  return isOnDeviceOf(encoder, frame) && std::ranges::none_of(planesOf(frame), isImage);
}

bool isWritable(const Encoder& encoder, const FrameRef& frame) {
  return isReadable(encoder, frame) && isAlignedForWriting(frame);
}

bool isAlignedForWriting(const FrameRef& frame) {
  return describe(frame.spec.format).packing != Packing::V210 || rowsAreAligned(frame.planes[0], 4);
}

PotentialValue<FrameRef> ScratchFrames::make(const FrameSpec& spec) {
  const PlacedPlanes planes = placePlanes(spec, deviceInfo(encoder_.device()).limits.pitchAlignmentBytes);
  FERRY_TRY_ASSIGN(Scratch scratch, Scratch::allocate(encoder_, MemoryKind::Device, planes.bytes, "frame in passing"));
  return frameIn(memory_.emplace_back(std::move(scratch)).memory(), spec, planes);
}

PotentialValue<FrameRef> ScratchFrames::makeLike(const FrameRef& frame) {
  FERRY_TRY_ASSIGN(FrameRef made, make(frame.spec));
  made.bottomUp = frame.bottomUp;
  return made;
}

PotentialValue<FrameRef> ScratchFrames::fetch(const FrameRef& frame) {
  const FrameRef rows = asRowsWherePossible(frame);
  if (isReadable(encoder_, rows)) {
    return rows;
  }
  FERRY_TRY_ASSIGN(const FrameRef copy, makeLike(frame));
  FERRY_TRY(enqueuePlaneCopies(encoder_, copy, frame));
  return copy;
}

}  // namespace ferry::inline FERRY_ABI::detail
