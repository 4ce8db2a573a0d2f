#include "picture/convert/conversion.hpp"
#include "picture/frame/plane_copies.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status enqueueFrameCopy(Encoder& encoder, const FrameRef& dst, const FrameRef& src) {
  if (dst.bottomUp == src.bottomUp) {
    return enqueuePlaneCopies(encoder, dst, src);
  }
  // The conversion kernel turns rows over, and as gray it keeps every byte.
  for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
    const Layout2D& layout = dst.planes[plane].layout;
    const FrameSpec bytes{PixelFormat::Gray8, layout.widthBytes, layout.height};
    FERRY_TRY(convertAnywhere(encoder, {bytes, {dst.planes[plane]}, dst.bottomUp},
                              {bytes, {src.planes[plane]}, src.bottomUp}, kPlainConversion));
  }
  return Status::OK();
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
  return submission.run([&](Encoder& encoder) { return enqueueFrameCopy(encoder, dst, src); });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status memcpyAsync(const Frame& dst, const ConstFrame& src, Stream stream) {
  return Submission::async("memcpyAsync", stream).perform(detail::copyFrame, Access::ref(dst), Access::ref(src));
}

Status memcpyBlocking(const Frame& dst, const ConstFrame& src, std::optional<Stream> stream) {
  return Submission::blocking("memcpyBlocking", stream).perform(detail::copyFrame, Access::ref(dst), Access::ref(src));
}

}  // namespace ferry::inline FERRY_ABI
