#include "picture/convert/conversion.hpp"
#include "picture/frame/scratch_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool meanTheSame(const FrameSpec& a, const FrameSpec& b) {
  const bool tagsAgree = a.colour.matrix == b.colour.matrix && a.colour.range == b.colour.range;
  return a.format == b.format && (tagsAgree || describe(a.format).model != ColourModel::YUV);
}

Status convertInReach(Encoder& encoder, const ConversionPlan& plan) {
  FERRY_TRY_ASSIGN(const std::size_t done, backend::convertNatively(encoder, plan));
  return convertByKernel(encoder, plan, done);
}

Status convertFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, ChromaFilter filter) {
  FERRY_TRY(checkFrames(dst, src));
  if (dst.spec.width != src.spec.width || dst.spec.height != src.spec.height) {
    return invalid("the destination is {} and the source {}; use crop or resize", sizeAndFormat(dst.spec),
                   sizeAndFormat(src.spec));
  }
  if (filter > ChromaFilter::Bilinear) {
    return invalid("{} is no ChromaFilter", static_cast<int>(filter));
  }
  if (!meanTheSame(dst.spec, src.spec)) {
    FERRY_TRY(checkColourCanBeWritten(dst.spec));
    FERRY_TRY(checkCanBeRead(src.spec));
  }
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Encoder& encoder) { return enqueueConversion(encoder, dst, src, filter); });
}

}  // namespace

Status checkCanBeRead(const FrameSpec& spec) {
  if (describe(spec.format).model == ColourModel::Bayer && std::min(spec.width, spec.height) == 1) {
    return invalid("{} lacks a colour: a Bayer frame is at least 2x2", sizeAndFormat(spec));
  }
  return Status::OK();
}

Status enqueueConversion(Encoder& encoder, const FrameRef& dst, const FrameRef& src, ChromaFilter filter) {
  if (meanTheSame(dst.spec, src.spec)) {
    return enqueueFrameCopy(encoder, dst, src);
  }
  const bool direct = isInReach(encoder, dst, Reach::RowsAndSurfaces);
  if (direct && isInReach(encoder, src, Reach::RowsAndSurfaces)) {
    return convertInReach(encoder, {dst, src, filter});
  }
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef to, direct ? dst : scratch.make(dst.spec));
  FERRY_TRY_ASSIGN(const FrameRef from, scratch.fetch(src, Reach::RowsAndSurfaces));
  FERRY_TRY(convertInReach(encoder, {to, from, filter}));
  return direct ? Status::OK() : enqueueFrameCopy(encoder, dst, to);
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status convert(const Frame& dst, const ConstFrame& src, Stream stream, ChromaFilter filter) {
  using detail::Access;
  return detail::Submission::async("convert", stream)
      .perform(detail::convertFrame, Access::ref(dst), Access::ref(src), filter);
}

}  // namespace ferry::inline FERRY_ABI
