#include <algorithm>
#include <cmath>

#include "flow/field/fields.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "picture/warp/warping.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// With tags under which each sample moves as it is, from the centre of its pixels.
FrameRef asPlainSamples(FrameRef frame) {
  frame.spec.colour = {.siting = ChromaSiting::Centre};
  return frame;
}

Status warpByVectors(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FieldRef& motion, float amount) {
  const float stride = 1 / static_cast<float>(motion.shape.grid);
  Placing placing{{}, motion.cells};
  placing.warp.stride = {stride, stride};
  placing.warp.shift = placing.warp.stride * 0.5F - 0.5F;
  placing.warp.lastEntry = {static_cast<int>(motion.shape.columns()) - 1, static_cast<int>(motion.shape.rows()) - 1};
  placing.warp.dense = int{motion.shape.grid == 1};
  placing.warp.amount = amount;
  placing.warp.placing = kernels::ByMotion;
  return warpInto(encoder, asPlainSamples(dst), {asPlainSamples(src)}, placing, {.border = Border::Clamp});
}

Status warpByField(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FieldRef& motion, float amount) {
  if (motion.kind == CellKind::Vector) {
    return warpByVectors(encoder, dst, src, motion, amount);
  }
  const Layout2D rows{motion.shape.columns() * sizeof(FlowVector), motion.shape.rows()};
  FERRY_TRY_ASSIGN(const Scratch memory,
                   Scratch::allocate(encoder, MemoryKind::Device, payloadBytes(rows), "motion as vectors"));
  const FieldRef vectors{rowsOf(memory.memory(), rows), motion.shape, CellKind::Vector};
  FERRY_TRY(enqueueRegrid(encoder, {vectors}, {motion}, {0, 0, motion.shape.width, motion.shape.height}));
  return warpByVectors(encoder, dst, src, vectors, amount);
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
  return submission.run([&](Encoder& encoder) { return warpByField(encoder, dst, src, motion, amount); });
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
