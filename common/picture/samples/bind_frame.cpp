// Frames as the arguments of applications' kernels.

#include <algorithm>

#include "base/errors.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// What such kernels work in.
constexpr FrameSpec kFloatRgba{PixelFormat::RGBAF32};

Status checkForKernel(const FrameRef& frame, bool written) {
  FERRY_TRY(checkFrame(frame, "the frame"));
  const auto name = [&] { return fmt::format("the frame {}", nameOf(frame.planes[0].memory)); };
  if (!std::ranges::all_of(planesOf(frame),
                           [](const Area& plane) { return plane.memory.kind == MemoryKind::Device; })) {
    return invalid("{} is in host memory or a Surface, and a kernel takes one in device buffers; copy it first",
                   name());
  }
  if (!written) {
    return isEmpty(frame.spec) ? invalid("{} has no pixels to read", name()) : checkCanBeRead(frame.spec);
  }
  if (hasInterlacedChroma(frame.spec)) {
    return invalid("{} is interlaced 4:2:0, so the rows of a Quad do not share chroma; write 4:2:2 and convert",
                   name());
  }
  if (!isAlignedForWriting(frame)) {
    return invalid("the start and the pitch of {} must be multiples of 4 for a kernel to write v210", name());
  }
  return checkColourCanBeWritten(frame.spec);
}

}  // namespace

KernelFrame bindFrame(const FrameRef& frame, bool written) {
  if (const Status checked = checkForKernel(frame, written); !checked.ok()) {
    KernelFrame rejected{};
    rejected.planes.fill({invalidView(MemoryKind::Device, checked.toString())});
    return rejected;
  }
  kernels::FrameShape shape = shapeOf(frame.spec);
  shape.colours = written ? colourMapOf(kFloatRgba, frame.spec, MapResults::Unclamped)
                          : colourMapOf(frame.spec, kFloatRgba, MapResults::Unclamped);
  return placed(shape, frame);
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Range quadsOf(const ConstFrame& frame) {
  if (!detail::checkSpec(frame.spec()).ok()) {
    return {0, 0};
  }
  const auto width = static_cast<std::size_t>(detail::shapeOf(frame.spec()).paddedWidth);
  return {detail::divideRoundingUp<std::size_t>(width, 2), detail::divideRoundingUp<std::size_t>(frame.height(), 2)};
}

}  // namespace ferry::inline FERRY_ABI
