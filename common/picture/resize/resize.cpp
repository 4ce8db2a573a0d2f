#include "picture/convert/conversion.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status resampleInto(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ResizeOptions& options) {
  ResampledOutput output{withoutColours(dst), dst.spec};
  const auto [first, second, third, fourth] = output.frame.shape.topLevels;
  output.target.gain = {first, second, third, fourth};
  return enqueueResampling(encoder, output, std::array{Cutout{src, {0, 0, src.spec.width, src.spec.height}}}, options);
}

Status enqueueResize(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const ResizeOptions& options) {
  ScratchFrames scratch(encoder);
  const PixelFormatInfo& info = describe(dst.spec.format);
  if (info.chroma == Subsampling{}) {
    return scratch.writeTo(dst, [&](const FrameRef& to) { return resampleInto(encoder, to, src, options); });
  }
  // Through 16 bits of YUV, so that nothing is rounded twice or clipped to another gamut.
  FrameSpec deep = dst.spec;
  deep.format = info.hasAlpha() ? PixelFormat::I444AP16 : PixelFormat::I444P16;
  FERRY_TRY_ASSIGN(const FrameRef between, scratch.make(deep));
  FERRY_TRY(resampleInto(encoder, between, src, options));
  return enqueueConversion(encoder, dst, between, kPlainConversion);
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
