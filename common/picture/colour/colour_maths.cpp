#include "picture/colour/colour_maths.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "picture/format/components.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using Affine = std::array<AffineRow, 3>;

/// `outer` applied to the results of `inner`.
AffineRow after(const AffineRow& outer, const Affine& inner) {
  AffineRow row{0, 0, 0, outer[3]};
  for (std::size_t column = 0; column < row.size(); ++column) {
    for (std::size_t input = 0; input < inner.size(); ++input) {
      row[column] += outer[input] * inner[input][column];
    }
    // What cancels in theory must cancel here, so that luma never leaks into chroma or the reverse.
    row[column] = std::abs(row[column]) < 1e-14 ? 0 : row[column];
  }
  return row;
}

struct LumaWeights {
  double red, green, blue;
};

LumaWeights weightsOf(ColourMatrix matrix) {
  constexpr std::array<LumaWeights, 3> kWeights{
      {{0.299, 0.587, 0.114}, {0.2126, 0.7152, 0.0722}, {0.2627, 0.678, 0.0593}}};
  return kWeights[static_cast<std::size_t>(matrix)];
}

/// A level is `zero + span * signal`, where the signal runs from 0 to 1, or for chroma from -0.5 to 0.5.
struct Levels {
  double zero, span;
};

Levels levelsOf(const FrameSpec& spec, char component) {
  const PixelFormatInfo& info = describe(spec.format);
  const bool limited = info.model == ColourModel::YUV && spec.colour.range == ColourRange::Limited;
  const double step = std::ldexp(1, info.bits - 8);
  const double top = topLevelOf(info, component);
  if (component == 'U' || component == 'V') {
    return {128 * step, limited ? 224 * step : top};
  }
  return limited ? Levels{16 * step, 219 * step} : Levels{0, top};
}

/// To the signals Y, U and V, or R, G and B; gray counts as YUV.
Affine signalsFromSamples(const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(spec.format);
  const std::string components = colourOrderOf(info);
  Affine signals{};
  for (std::size_t input = 0; input < components.size(); ++input) {
    const auto [zero, span] = levelsOf(spec, components[input]);
    AffineRow& row = signals[std::string_view("YUVRGB").find(components[input]) % 3];
    row[input] = std::ldexp(1 / span, -componentFor(info, components[input]).lowBit);
    row[3] = -zero / span;
  }
  return signals;
}

Affine rgbFromSamples(const FrameSpec& spec) {
  const Affine signals = signalsFromSamples(spec);
  if (const ColourModel model = describe(spec.format).model; model == ColourModel::RGB || model == ColourModel::Bayer) {
    return signals;
  }
  const auto [red, green, blue] = weightsOf(spec.colour.matrix);
  return {after({1, 0, 2 * (1 - red), 0}, signals),
          after({1, -2 * (1 - blue) * blue / green, -2 * (1 - red) * red / green, 0}, signals),
          after({1, 2 * (1 - blue), 0, 0}, signals)};
}

AffineRow signalFromRgb(ColourMatrix matrix, char component) {
  const auto [red, green, blue] = weightsOf(matrix);
  switch (component) {
    case 'Y':
      return {red, green, blue, 0};
    case 'U':
      return {-red / (2 * (1 - blue)), -green / (2 * (1 - blue)), 0.5, 0};
    case 'V':
      return {0.5, -green / (2 * (1 - red)), -blue / (2 * (1 - red)), 0};
    default:
      return {component == 'R' ? 1.0 : 0.0, component == 'G' ? 1.0 : 0.0, component == 'B' ? 1.0 : 0.0, 0};
  }
}

AffineRow shareFromRgb(const FrameSpec& spec, ColourMatrix matrix, char component) {
  const auto [zero, span] = levelsOf(spec, component);
  const double top = topLevelOf(describe(spec.format), component);
  return after({span / top, 0, 0, zero / top}, {signalFromRgb(matrix, component)});
}

}  // namespace

AlphaMode alphaModeOf(const FrameSpec& spec) {
  return describe(spec.format).hasAlpha() ? spec.colour.alpha : AlphaMode::Independent;
}

AffineRow componentFrom(const FrameSpec& src, const FrameSpec& dst, char component) {
  // Gray from YUV is its luma, whatever matrix made that.
  const bool keepsLuma =
      describe(dst.format).model == ColourModel::Gray && describe(src.format).model == ColourModel::YUV;
  return after(shareFromRgb(dst, (keepsLuma ? src : dst).colour.matrix, component), rgbFromSamples(src));
}

double valueOfBlack(const FrameSpec& spec, char component) {
  return std::ldexp(levelsOf(spec, component).zero, componentFor(describe(spec.format), component).lowBit);
}

double shareOfColour(const FrameSpec& spec, char component, Rgba colour) {
  if (component == 'A' || component == 'X') {
    return component == 'A' ? static_cast<double>(colour.alpha) : 1;
  }
  const double weight = alphaModeOf(spec) == AlphaMode::Premultiplied ? static_cast<double>(colour.alpha) : 1;
  const Affine constant{{{0, 0, 0, weight * static_cast<double>(colour.red)},
                         {0, 0, 0, weight * static_cast<double>(colour.green)},
                         {0, 0, 0, weight * static_cast<double>(colour.blue)}}};
  return std::clamp(after(shareFromRgb(spec, spec.colour.matrix, component), constant)[3], 0.0, 1.0);
}

Status checkColour(Rgba colour) {
  const auto [red, green, blue, alpha] = colour;
  if (!std::ranges::all_of(std::array{red, green, blue, alpha}, [](float value) { return value >= 0 && value <= 1; })) {
    return invalid("the colour is ({}, {}, {}, {}), and each must be from 0 to 1", red, green, blue, alpha);
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
