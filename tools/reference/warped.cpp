#include "warped.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ferry::test {
namespace {

double cubicOfOpenCv(double distance) {
  constexpr double kA = -0.75;
  const double x = std::abs(distance);
  return x < 1 ? ((kA + 2) * x - (kA + 3)) * x * x + 1 : ((kA * x - 5 * kA) * x + 8 * kA) * x - 4 * kA;
}

double positiveRemainder(double value, double period) { return value - period * std::floor(value / period); }

/// Into the picture, for the borders that repeat it.
double folded(double position, double size, Border border) {
  if (border == Border::Mirror) {
    const double inPair = positiveRemainder(position + 0.5, 2 * size);
    return std::min(inPair, 2 * size - inPair) - 0.5;
  }
  return border == Border::WrapX ? positiveRemainder(position + 0.5, size) - 0.5 : position;
}

/// The samples inside the frame that a position takes along one axis of a plane.
std::vector<std::pair<std::size_t, double>> tapsAround(double position, std::size_t samples, WarpFilter filter,
                                                       Border border) {
  const auto size = static_cast<double>(samples);
  std::vector<std::pair<std::size_t, double>> taps;
  for (int offset = -1; offset <= 2; ++offset) {
    const double sample = std::floor(position) + offset;
    const double distance = sample - position;
    const double narrow = filter == WarpFilter::Nearest ? static_cast<double>(distance > -0.5 && distance <= 0.5)
                                                        : std::max(1 - std::abs(distance), 0.0);
    if (border != Border::Colour || (sample >= 0 && sample < size)) {
      taps.emplace_back(std::clamp(folded(sample, size, border), 0.0, size - 1),
                        filter == WarpFilter::Bicubic ? cubicOfOpenCv(distance) : narrow);
    }
  }
  return taps;
}

class WarpReference {
 public:
  WarpReference(const FrameSpec& result, const Warped& warp)
      : result_(result), warp_(warp), source_(warp.source.spec), options_(warp.options) {}

  /// Of one of the result's components. Empty where it is left alone.
  std::optional<double> signalAt(Position at, std::size_t component) const {
    const auto [width, height] = std::array{static_cast<double>(source_.width), static_cast<double>(source_.height)};
    const bool onPixel = at.x >= -0.5 && at.x <= width - 0.5 && at.y >= -0.5 && at.y <= height - 0.5;
    if (options_.border == Border::Leave && !onPixel) {
      return std::nullopt;
    }
    const auto [red, green, blue, alpha] = options_.colour;
    const Pixel border{red, green, blue, alpha};
    const auto matrix = (isYuv(source_.format) ? source_ : result_).colour.matrix;
    const bool somewhere = std::abs(at.x) <= 0x1p25 && std::abs(at.y) <= 0x1p25;
    if (!somewhere) {
      return signalOf(result_, component, border, result_.colour.matrix);
    }
    at = {folded(at.x, width, options_.border), folded(at.y, height, goingDown(options_.border))};
    // A site of the result's chroma may lie half a pixel outside, and does not ring against the border.
    const bool ofChroma = subsamplingOf(result_.format, component).x == 2;
    const auto inwards = [&](double position, double size) {
      return ofChroma ? std::clamp(std::clamp(position, 0.0, size - 1), position - 0.5, position + 0.5) : position;
    };
    const WarpFilter filter = ofChroma ? std::min(options_.filter, WarpFilter::Bilinear) : options_.filter;
    const double coverage = weighed({inwards(at.x, width), inwards(at.y, height)}, 0, filter, options_.border,
                                    [](std::size_t, std::size_t) { return 1.0; });
    if (coverage == 0) {
      return signalOf(result_, component, border, result_.colour.matrix);
    }
    Pixel colour = colourAt(at, ofChroma, coverage);
    if (isStraight()) {
      colour[3] += (1 - coverage) * border[3];
      for (std::size_t channel = 0; channel < 3; ++channel) {
        colour[channel] = (colour[channel] + (1 - coverage) * border[3] * border[channel]) / colour[3];
      }
      return signalOf(result_, component, colour, matrix);
    }
    colour[3] = componentCount(source_.format) == 4 ? colour[3] : coverage;
    return signalOf(result_, component, colour, matrix) +
           (1 - coverage) * signalOf(result_, component, border, result_.colour.matrix);
  }

 private:
  bool isStraight() const { return source_.colour.alpha == AlphaMode::Straight && componentCount(source_.format) == 4; }
  static Border goingDown(Border border) { return border == Border::WrapX ? Border::Clamp : border; }

  /// Over the samples of a component's plane.
  template <typename ValueAt>
  double weighed(Position at, std::size_t component, WarpFilter filter, Border border, const ValueAt& valueAt) const {
    const Subsampling step = subsamplingOf(source_.format, component);
    const double x = step.x == 2 ? (at.x - warp_.source.siteX) / 2 : at.x;
    const double y = step.y == 2 ? (at.y - warp_.source.siteY) / 2 : at.y;
    double sum = 0;
    for (const auto& [row, down] : tapsAround(y, (source_.height - 1) / step.y + 1, filter, goingDown(border))) {
      for (const auto& [column, across] : tapsAround(x, (source_.width - 1) / step.x + 1, filter, border)) {
        sum += down * across * valueAt(column, row);
      }
    }
    return sum;
  }

  /// Outside the frame it is transparent black. Straight alpha is multiplied in. Chroma fades out with the pixels,
  /// whatever its own taps.
  Pixel colourAt(Position at, bool ofChroma, double coverage) const {
    const Picture& source = warp_.source;
    const bool byPixels = isBayer(source_.format) || isStraight();
    Pixel sums{};
    for (std::size_t component = 0; component < (byPixels ? 4 : componentCount(source_.format)); ++component) {
      const std::size_t plane = byPixels ? 0 : component;
      const bool fades = options_.border == Border::Colour && (ofChroma || subsamplingOf(source_.format, plane).x == 2);
      sums[component] =
          (fades ? coverage : 1) * weighed(at, plane, options_.filter, fades ? Border::Clamp : options_.border,
                                           [&](std::size_t x, std::size_t y) {
                                             if (!byPixels) {
                                               return source.signal(component, x, y);
                                             }
                                             const Pixel pixel = source.colourAt(x, y);
                                             return pixel[component] * (component < 3 ? pixel[3] : 1);
                                           });
    }
    return byPixels ? sums : colourOf(source_, sums);
  }

  const FrameSpec& result_;
  const Warped& warp_;
  const FrameSpec& source_;
  const WarpOptions& options_;
};

}  // namespace

PositionAt positionsOf(Orientation orientation, const FrameSpec& source) {
  const double right = static_cast<double>(source.width) - 1;
  const double bottom = static_cast<double>(source.height) - 1;
  return [=](Position at) {
    const auto [x, y] = at;
    const std::array<Position, 8> byExifNumber{{{x, y},
                                                {right - x, y},
                                                {right - x, bottom - y},
                                                {x, bottom - y},
                                                {y, x},
                                                {y, bottom - x},
                                                {right - y, bottom - x},
                                                {right - y, x}}};
    return byExifNumber.at(static_cast<std::size_t>(orientation) - 1);
  };
}

PositionAt positionsOf(const std::array<double, 9>& rows) {
  return [=](Position at) {
    const auto timesRow = [&](std::size_t row) {
      return rows[3 * row] * at.x + rows[3 * row + 1] * at.y + rows[3 * row + 2];
    };
    return Position{timesRow(0) / timesRow(2), timesRow(1) / timesRow(2)};
  };
}

Picture turned(const Picture& source, Orientation orientation) {
  FrameSpec spec = source.spec;
  if (orientation >= Orientation::Transpose) {
    std::swap(spec.width, spec.height);
  }
  Picture result(spec);
  result.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    const Subsampling step = subsamplingOf(spec.format, component);
    const FrameSpec plane{spec.format, source.spec.width / step.x, source.spec.height / step.y};
    const Position from = positionsOf(orientation, plane)({static_cast<double>(x), static_cast<double>(y)});
    result.setLevel(component, x, y,
                    source.level(component, static_cast<std::size_t>(from.x), static_cast<std::size_t>(from.y)));
  });
  // Within one sample's pixels the site goes the other way round.
  const PositionAt inSample = positionsOf(orientation, {spec.format, 2, 2});
  const Position corner = inSample({0, 0});
  const Position site{std::abs(source.siteX - corner.x), std::abs(source.siteY - corner.y)};
  std::tie(result.siteX, result.siteY) =
      orientation >= Orientation::Transpose ? std::pair(site.y, site.x) : std::pair(site.x, site.y);
  return result;
}

std::string firstWarpMismatch(const Picture& actual, const Warped& expected, std::size_t rowStep) {
  const FrameSpec& spec = actual.spec;
  const WarpReference reference(spec, expected);
  const auto longest =
      static_cast<double>(std::max({spec.width, spec.height, expected.source.spec.width, expected.source.spec.height}));
  std::string mismatch;
  const auto compare = [&](std::size_t component, std::size_t x, std::size_t y) {
    const Subsampling step = subsamplingOf(spec.format, component);
    const Position at = expected.positionAt({static_cast<double>(x * step.x) + (step.x == 2 ? actual.siteX : 0),
                                             static_cast<double>(y * step.y) + (step.y == 2 ? actual.siteY : 0)});
    const double blur = 4e-7 * (longest + std::abs(at.x) + std::abs(at.y));
    const double top = actual.topLevel(component);
    std::vector<double> levels;
    for (const Position by : {Position{0, 0}, {-blur, -blur}, {-blur, blur}, {blur, -blur}, {blur, blur}}) {
      const std::optional<double> signal = reference.signalAt({at.x + by.x, at.y + by.y}, component);
      const double level = signal ? levelOfSignal(spec, component, *signal) : expected.before->level(component, x, y);
      const bool keepsFloats = isFloat(spec.format) && isFloat(expected.source.spec.format);
      levels.push_back(keepsFloats ? level : std::clamp(level, 0.0, top));
    }
    const auto [least, most] = std::ranges::minmax(levels);
    const double rounding = isFloat(spec.format) && bitsOf(spec.format, 0) == 16 ? std::abs(most) / 2048 + 0.5 : 0.5;
    const double tolerance = rounding + 1e-5 * top;
    const double level = actual.level(component, x, y);
    if (const bool close = level >= least - tolerance && level <= most + tolerance; !close && mismatch.empty()) {
      mismatch = fmt::format("component {} at ({}, {}) of {}x{} {} is {}, not {}; it lies at ({}, {})", component, x, y,
                             spec.width, spec.height, describe(spec.format).name, level, levels[0], at.x, at.y);
    }
  };
  actual.forEachSample(compare, rowStep);
  return mismatch;
}

}  // namespace ferry::test
