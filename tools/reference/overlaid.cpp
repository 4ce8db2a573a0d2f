#include "overlaid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ferry::test {
namespace {

/// One component of a pixel, or nothing if it lies under no cover.
std::optional<double> overlaidSignal(const Picture& background, std::span<const Cover> covers, std::size_t component,
                                     std::size_t x, std::size_t y) {
  const FrameSpec& spec = background.spec;
  const Subsampling step = subsamplingOf(spec.format, component);
  const bool hasAlpha = componentCount(spec.format) == 4;
  const bool straight = hasAlpha && spec.colour.alpha == AlphaMode::Straight && component < 3;
  double signal = background.signal(component, x / step.x, y / step.y);
  double alpha = hasAlpha ? background.signal(3, x, y) : 1;
  bool covered = false;
  for (const Cover& cover : covers) {
    const std::optional<Pixel> over = cover(static_cast<long>(x), static_cast<long>(y));
    covered = covered || over;
    if (const double share = over ? (*over)[3] : 0; over && share > 0) {
      const double own = component == 3 ? 1 : signalOf(spec, component, *over, spec.colour.matrix);
      const double total = share + alpha * (1 - share);
      signal = straight ? (own * share + signal * alpha * (1 - share)) / total : own * share + signal * (1 - share);
      alpha = total;
    }
  }
  return covered ? std::optional(signal) : std::nullopt;
}

}  // namespace

Cover coverOf(const Layer& layer, const Picture& picture, const Picture* mask, const FrameSpec& frame) {
  return [=, &picture](long x, long y) -> std::optional<Pixel> {
    const auto width = static_cast<long>(frame.width);
    const auto column =
        static_cast<std::size_t>(layer.wrapsInX ? ((x - layer.x) % width + width) % width : x - layer.x);
    const auto row = static_cast<std::size_t>(y - layer.y);
    if (column >= picture.spec.width || row >= picture.spec.height) {
      return std::nullopt;
    }
    Pixel colour = picture.colourAt(column, row);
    if (isGray(frame.format) && isYuv(picture.spec.format)) {
      colour[0] = colour[1] = colour[2] = picture.signal(0, column, row);
    }
    for (std::size_t channel = 0; channel < 3 && picture.spec.colour.alpha == AlphaMode::Premultiplied; ++channel) {
      colour[channel] /= colour[3];
    }
    colour[3] *= double{layer.opacity} * (mask != nullptr ? mask->signal(0, column, row) : 1);
    return colour;
  };
}

Cover coverOf(const StyledBox& rectangle) {
  return [=](long x, long y) -> std::optional<Pixel> {
    const auto& [box, style] = rectangle;
    const auto rounded = [](float edge) { return std::floor(double{edge} + 0.5); };
    const auto [column, row] = std::array{static_cast<double>(x), static_cast<double>(y)};
    const double depth = std::min({column - rounded(box.x), rounded(box.x + box.width) - 1 - column,
                                   row - rounded(box.y), rounded(box.y + box.height) - 1 - row});
    if (depth < 0 || (style.thickness > 0 && depth >= std::max(rounded(style.thickness), 1.0))) {
      return std::nullopt;
    }
    return Pixel{style.colour.red, style.colour.green, style.colour.blue, style.colour.alpha};
  };
}

std::string firstOverlayMismatch(const Picture& actual, const Picture& background, std::span<const Cover> covers,
                                 std::size_t rowStep) {
  const FrameSpec& spec = actual.spec;
  std::string mismatch;
  const auto compare = [&](std::size_t component, std::size_t x, std::size_t y) {
    const Subsampling step = subsamplingOf(spec.format, component);
    double sum = 0;
    bool covered = false;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const std::optional<double> signal = overlaidSignal(
          background, covers, component, std::min(x * step.x + corner % 2 * (step.x - 1), spec.width - 1),
          std::min(y * step.y + corner / 2 * (step.y - 1), spec.height - 1));
      covered = covered || signal;
      sum += signal.value_or(background.signal(component, x, y));
    }
    const double mixed = levelOfSignal(spec, component, sum / 4);
    const double kept = isFloat(spec.format) ? mixed : std::clamp(mixed, 0.0, actual.topLevel(component));
    const double expected = covered ? kept : background.level(component, x, y);
    const double rounding = isFloat(spec.format) && bitsOf(spec.format, 0) == 16 ? std::abs(expected) / 2048 : 0;
    const double level = actual.level(component, x, y);
    if (const bool close = std::abs(level - expected) <= (covered ? 0.53 + rounding : 0); !close && mismatch.empty()) {
      mismatch = fmt::format("component {} at ({}, {}) of {}x{} {} is {}, not {}", component, x, y, spec.width,
                             spec.height, describe(spec.format).name, level, expected);
    }
  };
  actual.forEachSample(compare, rowStep);
  return mismatch;
}

}  // namespace ferry::test
