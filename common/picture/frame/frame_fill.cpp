#include <bit>
#include <cmath>

#include "picture/colour/colour_maths.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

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
  return submission.run([&](Encoder& encoder) {
    for (std::size_t plane = 0; plane < planesOf(dst).size(); ++plane) {
      FERRY_TRY(enqueueFill(encoder, dst.planes[plane], texelOfColour(dst.spec, plane, colour)));
    }
    return Status::OK();
  });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

using detail::Access;
using detail::Submission;

Status fillAsync(const Frame& dst, Rgba colour, Stream stream) {
  return Submission::async("fillAsync", stream).perform(detail::fillFrame, Access::ref(dst), colour);
}

Status fillBlocking(const Frame& dst, Rgba colour, std::optional<Stream> stream) {
  return Submission::blocking("fillBlocking", stream).perform(detail::fillFrame, Access::ref(dst), colour);
}

}  // namespace ferry::inline FERRY_ABI
