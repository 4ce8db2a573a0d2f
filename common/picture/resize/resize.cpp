#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/resize/resampling.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The frame has full-size planes that are evenly spaced in one piece of memory.
ResampledOutput outputOver(const FrameRef& frame) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  const TexelFormat texel = info.texelOf(0);
  const auto top = static_cast<float>(topLevel(info));
  const std::size_t start = frame.planes[0].memory.address.offset;
  kernels::Target target{};
  target.gain = {top, top, top, top};
  target.pixelStride = static_cast<long>(texel.bytes());
  target.rowStride = static_cast<long>(frame.planes[0].layout.pitchBytes);
  target.channelStride =
      static_cast<long>(info.planeCount() == 1 ? texel.channelBytes() : frame.planes[1].memory.address.offset - start);
  constexpr std::array kElements{kernels::ElementU8, kernels::ElementU16, kernels::ElementF16, kernels::ElementF32};
  target.element = kElements[static_cast<std::size_t>(texel.type)];
  return {frame.planes[0].memory, frame.spec, target};
}

bool takesResamplingDirectly(const Encoder& encoder, const FrameRef& frame) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  return info.planeCount() == 1 && info.model != ColourModel::YUV && isInReach(encoder, frame, Reach::RowsOnly) &&
         rowsAreAligned(frame.planes[0], info.texelOf(0).channelBytes());
}

Status enqueueResize(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ResizeOptions& options) {
  const std::array whole{Cutout{src, {0, 0, src.spec.width, src.spec.height}}};
  if (takesResamplingDirectly(encoder, dst)) {
    return enqueueResampling(encoder, outputOver(dst), whole, options);
  }
  // Through 16 bits of the destination's own model, so that nothing is rounded twice or clipped to another gamut.
  constexpr std::array kDeepFormats{PixelFormat::Gray16, PixelFormat::RGBA64, PixelFormat::I444P16};
  FrameSpec deep = dst.spec;
  deep.format = kDeepFormats[static_cast<std::size_t>(describe(dst.spec.format).model)];
  deep.format = dst.spec.format == PixelFormat::GrayF32 ? dst.spec.format : deep.format;
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef between, scratch.make(deep));
  FERRY_TRY(enqueueResampling(encoder, outputOver(between), whole, options));
  return enqueueConversion(encoder, dst, between, ChromaFilter::Nearest);
}

Status resizeFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, const ResizeOptions& options) {
  FERRY_TRY(checkFrames(dst, src));
  FERRY_TRY(checkColourCanBeWritten(dst.spec));
  FERRY_TRY(checkResizeOptions(options));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  if (isEmpty(src.spec)) {
    return invalid("the source, {}, is empty, and the destination is not", sizeAndFormat(src.spec));
  }
  FERRY_TRY(checkCanBeRead(src.spec));
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Encoder& encoder) { return enqueueResize(encoder, dst, src, options); });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status resize(const Frame& dst, const ConstFrame& src, Stream stream, const ResizeOptions& options) {
  using detail::Access;
  return detail::Submission::async("resize", stream)
      .perform(detail::resizeFrame, Access::ref(dst), Access::ref(src), options);
}

}  // namespace ferry::inline FERRY_ABI
