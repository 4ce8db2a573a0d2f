// Frames as the arguments of applications' kernels.

#include <algorithm>
#include <ranges>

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

int quadLayoutOf(const FrameSpec& spec, const KernelFrame& frame) {
  const PixelFormatInfo& info = describe(spec.format);
  const auto isAlignedTo = [&](std::size_t bytes) { return addressBitsOf(frame) % bytes == 0; };
  const bool ofBytes = frame.shape.cellType == kernels::CellByte;
  if (!std::ranges::all_of(frame.shape.components, [](const auto& own) { return std::in_range<int>(own.pitch); })) {
    return kernels::QuadsOfSamples;
  }
  if (info.model == ColourModel::RGB && ofBytes && info.planes[0].size() == 4 && isAlignedTo(8)) {
    return kernels::QuadsOfPackedBytes;
  }
  if (info.chroma == Subsampling{2, 2} && !info.hasAlpha() && !hasInterlacedChroma(spec) &&
      isAlignedTo(ofBytes ? 2 : 4)) {
    return ofBytes ? kernels::QuadsOf420Bytes : kernels::QuadsOf420Words;
  }
  return kernels::QuadsOfSamples;
}

/// Padding takes byte 4, which the kernel sets.
std::uint32_t selectorFromRgba(std::string_view letters) {
  std::uint32_t selector = 0;
  for (const char letter : letters | std::views::reverse) {
    selector = selector << 4U | static_cast<std::uint32_t>(std::string_view("RGBAX").find(letter));
  }
  return selector;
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
  KernelFrame bound = placed(shape, frame);
  bound.shape.quadLayout = quadLayoutOf(frame.spec, bound);
  // More quads than a large GPU works on at once.
  constexpr int kQuadsAhead = 300'000;
  bound.shape.quadRowsAhead = backend::kRunsOnHost ? shape.height : kQuadsAhead / (shape.width / 2 + 1) + 1;
  if (bound.shape.quadLayout == kernels::QuadsOfPackedBytes) {
    bound.shape.quadSelector = selectorFromRgba(describe(frame.spec.format).planes[0]);
  }
  return bound;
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
