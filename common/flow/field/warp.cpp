#include <algorithm>
#include <cmath>

#include "flow/field/fields.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status warpAnywhere(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FieldRef& motion, float amount) {
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef from, scratch.fetch(src));
  return scratch.writeTo(dst, [&](const FrameRef& to) { return enqueueWarp(encoder, to, from, motion, amount); });
}

Status warpFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, const FieldRef& motion,
                 float amount) {
  FERRY_TRY(checkFrames(dst, src));
  const FrameSpec& spec = dst.spec;
  if (spec.format != src.spec.format || spec.width != src.spec.width || spec.height != src.spec.height) {
    return invalid("the destination is {} and the source {}; a warp neither converts nor resizes", sizeAndFormat(spec),
                   sizeAndFormat(src.spec));
  }
  const PixelFormatInfo& info = describe(spec.format);
  if (info.model == ColourModel::Bayer) {
    return failure(ErrType::UnsupportedAction, "neighbouring samples of {} differ in kind; convert it first",
                   info.name);
  }
  if (hasInterlacedChroma(spec) || hasInterlacedChroma(src.spec)) {
    return failure(ErrType::UnsupportedAction,
                   "neighbouring chroma rows of interlaced {} belong to different fields; convert it first", info.name);
  }
  FERRY_TRY(checkMotion(motion, "the motion", submission.device(), spec.width, spec.height));
  if (std::ranges::any_of(planesOf(dst), [&](const Area& plane) { return shareBytes(plane, motion.cells); })) {
    return invalid("the destination and the motion {} overlap", nameOf(motion.cells.memory));
  }
  if (!std::isfinite(amount)) {
    return invalid("the amount is {}", amount);
  }
  if (isEmpty(spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  submission.reads(motion.cells);
  return submission.run([&](Encoder& encoder) { return warpAnywhere(encoder, dst, src, motion, amount); });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

Status warp(const Frame& dst, const ConstFrame& src, FieldSource motion, Stream stream, float amount) {
  using detail::Access;
  return detail::Submission::async("warp", stream)
      .perform(detail::warpFrame, Access::ref(dst), Access::ref(src), Access::ref(motion), amount);
}

}  // namespace ferry::inline FERRY_ABI
