#include <cmath>

#include "picture/colour/colour_maths.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/frames.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/submit/submission.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The first bytes of each plane of a frame of one colour. They are enough for any format's pattern to repeat.
struct alignas(std::uint32_t) Swatch {
  static constexpr int kPixels = 6;
  std::array<std::array<unsigned char, kPixels * 16>, kMaxPlanes> planes{};
};

/// The writer itself lays the samples out, here on the host.
Swatch swatchOf(const FrameSpec& spec, Rgba colour) {
  const PixelFormatInfo& info = describe(spec.format);
  Swatch swatch;
  kernels::FrameOut frame{shapeOf({spec.format, Swatch::kPixels, 1}), {}};
  std::array<float, 4> levels{};
  for (std::size_t index = 0; const Component& component : componentsOf(info)) {
    const double level = shareOfColour(spec, component.letter, colour) * topLevelOf(info, component.letter);
    levels[index] = static_cast<float>(holdsFloats(info) ? level : std::round(level));
    frame.starts[index++] = swatch.planes[component.plane].data();
  }
  for (int x = 0; x < Swatch::kPixels; ++x) {
    kernels::writeLevels(&frame, x, 0, levels.data());
  }
  return swatch;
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
    const PixelFormatInfo& info = describe(dst.spec.format);
    const Swatch swatch = swatchOf(dst.spec, colour);
    for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
      // Six pixels of v210 are four of its texels.
      const std::size_t bytes = info.texelOf(plane).bytes() * (info.packing == Packing::V210 ? 4 : 1);
      FERRY_TRY(enqueueFill(encoder, dst.planes[plane], std::as_bytes(std::span(swatch.planes[plane])).first(bytes)));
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
