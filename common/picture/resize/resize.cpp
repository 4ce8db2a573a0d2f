#include "picture/resize/resampling.hpp"
#include "picture/resize/turning.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

Status resizeFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, const ResizeOptions& options) {
  FERRY_TRY(checkFrames(dst, src));
  FERRY_TRY(checkColourCanBeWritten(dst.spec));
  FERRY_TRY(checkResizeOptions(options, sizeOf(dst.spec)));
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  FERRY_TRY(checkCanBeSampled(src.spec));
  FERRY_TRY_ASSIGN(const kernels::Axes axes, axesFor(sizeOf(src.spec), sizeOf(dst.spec), options));
  submission.writes(planesOf(dst));
  declareRead(submission, src, axes);
  return submission.run([&](Encoder& encoder) {
    return resampleInto(encoder, dst, turnOf(options.orientation),
                        [&](Resampling& resampling) { return resampling.add(src, kindOf(src.spec, options), axes); });
  });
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
