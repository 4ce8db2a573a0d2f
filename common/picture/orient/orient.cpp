#include <ferry/orientation.hpp>

#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/format/components.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/orient/turn_planes.hpp"
#include "picture/resize/resampling.hpp"
#include "picture/resize/turning.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Whether the destination is to hold the source's own samples.
bool onlyMoves(const FrameSpec& dst, const FrameSpec& src, Orientation orientation) {
  const kernels::Turn turn = turnOf(orientation);
  return hasTurnablePlanes(src, turn) && hasTurnablePlanes(dst, turn) &&
         isCopy(dst, orientedSpec(src, orientation), kPlainConversion);
}

Status turnByPlanes(Encoder& encoder, const FrameRef& dst, const FrameRef& src, Orientation orientation) {
  ScratchFrames scratch(encoder);
  FERRY_TRY_ASSIGN(const FrameRef from, scratch.fetch(src));
  return scratch.writeTo(dst, [&](const FrameRef& to) { return turnPlanes(encoder, to, from, turnOf(orientation)); });
}

/// At a ratio of 1 a triangle moves each pixel as it is, and takes chroma from one siting to another.
Status turnByResampling(Encoder& encoder, FrameRef dst, FrameRef src, Orientation orientation,
                        const ToneOptions& tone) {
  const bool subsampled = describe(dst.spec.format).chroma.x == 2 || describe(src.spec.format).chroma.x == 2;
  const ResizeOptions options{
      .filter = subsampled ? ResizeFilter::Triangle : ResizeFilter::Nearest, .orientation = orientation, .tone = tone};
  // As in a conversion, transparent pixels keep their colour.
  if (alphaModeOf(src.spec) == AlphaMode::Straight && alphaModeOf(dst.spec) != AlphaMode::Premultiplied) {
    src.spec.colour.alpha = AlphaMode::Independent;
  }
  FERRY_TRY_ASSIGN(const kernels::Axes axes, axesFor(sizeOf(src.spec), sizeOf(dst.spec), options));
  return resampleInto(encoder, dst, turnOf(orientation),
                      [&](Resampling& resampling) { return resampling.add(src, kindOf(src.spec, options), axes); });
}

Status orientFrame(Submission& submission, const FrameRef& dst, const FrameRef& src, Orientation orientation,
                   const ToneOptions& tone) {
  FERRY_TRY(checkFrames(dst, src));
  FERRY_TRY(checkOrientation(orientation));
  FERRY_TRY(checkTone(tone));
  const FrameSpec turned = orientedSpec(src.spec, orientation);
  const bool isOtherMosaic = describe(dst.spec.format).model == ColourModel::Bayer && dst.spec.format != turned.format;
  if (dst.spec.width != turned.width || dst.spec.height != turned.height || isOtherMosaic) {
    return invalid("the destination is {}, and the source becomes {}", sizeAndFormat(dst.spec), sizeAndFormat(turned));
  }
  const bool moves = onlyMoves(dst.spec, src.spec, orientation);
  if (!moves) {
    FERRY_TRY(checkColourCanBeWritten(dst.spec));
    FERRY_TRY(checkCanBeRead(src.spec));
  }
  if (isEmpty(dst.spec)) {
    return Status::OK();
  }
  submission.writes(planesOf(dst));
  submission.reads(planesOf(src));
  return submission.run([&](Encoder& encoder) {
    if (orientation == Orientation::Upright && checkFields(dst.spec, src.spec).ok()) {
      return enqueueConversion(encoder, dst, src, {.bayer = kPlainConversion.bayer, .tone = tone});
    }
    return moves ? turnByPlanes(encoder, dst, src, orientation)
                 : turnByResampling(encoder, dst, src, orientation, tone);
  });
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

FrameSpec orientedSpec(const FrameSpec& spec, Orientation orientation) {
  const kernels::Turn turn = detail::turnOf(orientation);
  const auto [width, height] = detail::turnedSize(detail::sizeOf(spec), turn);
  FrameSpec turned{spec.format, width, height, spec.colour};
  if (const PixelFormatInfo& info = describe(spec.format); info.model == ColourModel::Bayer) {
    turned.format = detail::shiftedBayer(info, turn.mirrorsAcross != 0 ? spec.width - 1 : 0,
                                         turn.mirrorsDown != 0 ? spec.height - 1 : 0, turn.transposes != 0);
  }
  return turned;
}

Status orient(const Frame& dst, const ConstFrame& src, Orientation orientation, Stream stream,
              const ToneOptions& tone) {
  using detail::Access;
  return detail::Submission::async("orient", stream)
      .perform(detail::orientFrame, Access::ref(dst), Access::ref(src), orientation, tone);
}

}  // namespace ferry::inline FERRY_ABI
