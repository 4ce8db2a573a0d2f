#include "frame/frame_copy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "convert/colour_maths.hpp"
#include "copy/transfer.hpp"
#include "fill/route_fill.hpp"

namespace ferry::detail {

Status enqueueFrameCopy(Queue& queue, const FrameRef& dst, const FrameRef& src) {
  for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
    FERRY_TRY(enqueueTransfer(queue, {dst.planes[plane], src.planes[plane]}));
  }
  return Status::OK();
}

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

namespace {

Status copyFrame(Submission& submission, const FrameRef& dst, const FrameRef& src) {
  FERRY_TRY(checkFrames(dst, src));
  if (dst.spec.format != src.spec.format || dst.spec.width != src.spec.width || dst.spec.height != src.spec.height) {
    return invalid("the destination is {} and the source {}; a copy neither converts nor resizes",
                   sizeAndFormat(dst.spec), sizeAndFormat(src.spec));
  }
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Queue& queue) { return enqueueFrameCopy(queue, dst, src); });
}

std::vector<std::byte> texelOfColour(const FrameSpec& spec, std::size_t plane, Rgba colour) {
  const PixelFormatInfo& info = describe(spec.format);
  const std::size_t sampleBytes = info.texelOf(plane).channelBytes();
  std::vector<std::byte> texel;
  for (const char component : info.planes[plane]) {
    const double share = shareOfColour(spec, component, colour);
    const std::uint32_t bits = info.sampleType == ChannelType::F32
                                   ? std::bit_cast<std::uint32_t>(static_cast<float>(share))
                                   : static_cast<std::uint32_t>(std::lround(share * topLevel(info)) << info.shift);
    const std::span bytes = std::as_bytes(std::span(&bits, 1)).first(sampleBytes);
    texel.insert(texel.end(), bytes.begin(), bytes.end());
  }
  return texel;
}

Status fillFrame(Submission& submission, const FrameRef& dst, Rgba colour) {
  FERRY_TRY(checkFrame(dst, "the destination"));
  FERRY_TRY(checkColourCanBeWritten(dst.spec));
  FERRY_TRY(checkColour(colour));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  return submission.run([&](Queue& queue) {
    for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
      FERRY_TRY(enqueueFill(queue, dst.planes[plane], texelOfColour(dst.spec, plane, colour)));
    }
    return Status::OK();
  });
}

}  // namespace
}  // namespace ferry::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status memcpyAsync(const Frame& dst, const ConstFrame& src, Stream stream) {
  return Submission::async("memcpyAsync", stream).perform(detail::copyFrame, Access::ref(dst), Access::ref(src));
}

Status memcpyBlocking(const Frame& dst, const ConstFrame& src, std::optional<Stream> stream) {
  return Submission::blocking("memcpyBlocking", stream).perform(detail::copyFrame, Access::ref(dst), Access::ref(src));
}

Status fillAsync(const Frame& dst, Rgba colour, Stream stream) {
  return Submission::async("fillAsync", stream).perform(detail::fillFrame, Access::ref(dst), colour);
}

Status fillBlocking(const Frame& dst, Rgba colour, std::optional<Stream> stream) {
  return Submission::blocking("fillBlocking", stream).perform(detail::fillFrame, Access::ref(dst), colour);
}

}  // namespace ferry::inline FERRY_ABI
