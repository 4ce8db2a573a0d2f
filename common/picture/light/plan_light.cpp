#include "picture/light/plan_light.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "picture/light/gamuts.hpp"
#include "picture/light/tone_curve.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::CurveBt1886 == int(TransferFunction::BT709) &&
              kernels::CurveSrgb == int(TransferFunction::SRGB) && kernels::CurvePq == int(TransferFunction::PQ) &&
              kernels::CurveHlg == int(TransferFunction::HLG));

constexpr Nits kTopOfHlg{1000};

bool changesGamut(const ColourTags& dst, const ColourTags& src) {
  return dst.primaries != src.primaries && dst.primaries != ColourPrimaries::Unspecified &&
         src.primaries != ColourPrimaries::Unspecified;
}

/// The light at the top of a curve.
Nits topOf(TransferFunction transfer, const ToneOptions& tone) {
  if (transfer == TransferFunction::PQ) {
    return kTopOfPq;
  }
  return transfer == TransferFunction::HLG ? kTopOfHlg : Nits{double{tone.whiteNits}};
}

}  // namespace

bool changesLight(const ColourTags& dst, const ColourTags& src) {
  return dst.transfer != TransferFunction::Unspecified && src.transfer != TransferFunction::Unspecified &&
         (dst.transfer != src.transfer || changesGamut(dst, src));
}

Status checkTone(const ToneOptions& tone) {
  if (tone.map > ToneMap::Clip) {
    return invalid("{} is no ToneMap", static_cast<int>(tone.map));
  }
  const auto inRange = [](float nits) { return nits >= kLeastNits && nits <= kMostNits; };
  if (!inRange(tone.peakNits) || !inRange(tone.whiteNits)) {
    return invalid("the peak is {} nits and the white {}, and each must be from {} to {}", tone.peakNits,
                   tone.whiteNits, kLeastNits, kMostNits);
  }
  return Status::OK();
}

FrameSpec signalsOf(const FrameSpec& spec) {
  return {describe(spec.format).hasAlpha() ? PixelFormat::RGBAF32 : PixelFormat::RGBF32, spec.width, spec.height,
          spec.colour};
}

kernels::Light planLight(const FrameSpec& dst, const FrameSpec& src, const ToneOptions& tone, FloatSides floats) {
  const TransferFunction from = src.colour.transfer;
  const TransferFunction to = dst.colour.transfer;
  kernels::Light light{};
  light.after = colourMapOf(signalsOf(dst), dst, MapResults::Unclamped);
  light.from = static_cast<int>(from);
  light.to = static_cast<int>(to);
  light.fromUnbounded = int{from == TransferFunction::Linear && floats.source};
  light.toUnbounded = int{to == TransferFunction::Linear && floats.destination};

  const Matrix3 gamut =
      changesGamut(dst.colour, src.colour) ? gamutMap(dst.colour.primaries, src.colour.primaries) : kIdentity;
  const double gain = topOf(from, tone).value / topOf(to, tone).value;
  std::ranges::transform(gamut, light.gamut, [&](const Matrix3::value_type& row) {
    return kernels::float4{static_cast<float>(row[0] * gain), static_cast<float>(row[1] * gain),
                           static_cast<float>(row[2] * gain), 0};
  });

  const Nits peak = from == TransferFunction::PQ ? Nits{double{tone.peakNits}} : kTopOfHlg;
  const bool mapsTones = from >= TransferFunction::PQ && tone.map == ToneMap::BT2390 && light.toUnbounded == 0;
  light.tones = toneCurveOf(peak, mapsTones ? topOf(to, tone) : peak, topOf(from, tone));
  return light;
}

}  // namespace ferry::inline FERRY_ABI::detail
