#include "resized.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "half.hpp"

namespace ferry::test {
namespace {

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

double wideFilterAt(ResizeFilter filter, double distance) {
  const double x = std::abs(distance);
  if (filter == ResizeFilter::Triangle) {
    return std::max(1 - x, 0.0);
  }
  if (filter == ResizeFilter::Lanczos) {
    return x < 3 ? sinc(x) * sinc(x / 3) : 0;
  }
  const double a = -0.5;
  const double outer = x < 2 ? a * (x * x * x - 5 * x * x + 8 * x - 4) : 0;
  return x < 1 ? (a + 2) * x * x * x - (a + 3) * x * x + 1 : outer;
}

/// The samples along an axis of a plane: how many pixels each stands for, and where it lies from the first of those.
struct Lattice {
  std::size_t perSample = 1;
  double site = 0;
};

/// The samples inside the frame that make an output sample. What their weights lack of 1 is padding.
using Weights = std::map<std::size_t, double>;

struct ResizedAxis {
  std::size_t sourcePixels, outputPixels;
  double cropFrom, cropLength;
  double placeFrom, placeLength;
  double ratio = cropLength / placeLength;

  /// Of an output sample whose centre lies at that coordinate, and which is so many pixels wide.
  void addWeights(Weights& weights, double share, ResizeFilter filter, double centre, double pixels,
                  Lattice from) const {
    const auto perSample = static_cast<double>(from.perSample);
    const double inSource = cropFrom + cropLength / 2 + (centre - placeFrom - placeLength / 2) * ratio;
    const double first = std::floor(std::floor(cropFrom) / perSample);
    const double last = std::floor((std::ceil(cropFrom + cropLength) - 1) / perSample);
    const double width = pixels * ratio / perSample;
    const double margin = filter >= ResizeFilter::Triangle ? 0.5 : 0;
    const double at = std::clamp((inSource - 0.5 - from.site) / perSample, first - margin, last + margin);
    const double reach = 3 * std::max(width, 1.0);
    std::vector<std::pair<double, double>> all;
    double sum = 0;
    for (auto tap = std::lround(std::max(at - reach, first)); tap <= std::lround(std::min(at + reach, last)); ++tap) {
      const auto sample = static_cast<double>(tap);
      double weight = wideFilterAt(filter, (sample - at) / std::max(width, 1.0));
      if (filter == ResizeFilter::Bilinear) {
        weight = std::max(1 - std::abs(sample - at), 0.0);
      } else if (filter == ResizeFilter::Area) {
        weight = std::max(std::min(sample + 0.5, at + width / 2) - std::max(sample - 0.5, at - width / 2), 0.0);
      } else if (filter == ResizeFilter::Nearest) {
        // Exactly between two samples, either may be taken.
        weight = std::abs(std::abs(sample - at) - 0.5) < 1e-5 ? double{NAN} : double(std::abs(sample - at) < 0.5);
      }
      all.emplace_back(sample, weight);
      sum += weight;
    }
    for (const auto& [sample, weight] : all) {
      if (weight != 0 && sample >= 0 && sample * perSample < static_cast<double>(sourcePixels)) {
        weights[static_cast<std::size_t>(sample)] += share * weight / sum;
      }
    }
  }

  /// With `byPixels`, a sample is the mean of what its pixels would get.
  Weights weightsOf(std::size_t index, ResizeFilter filter, Lattice from, Lattice to, bool byPixels) const {
    const std::size_t first = index * to.perSample;
    const std::size_t end = std::min(first + to.perSample, outputPixels);
    Weights weights;
    for (std::size_t pixel = first; pixel < end; ++pixel) {
      const double centre = static_cast<double>(pixel) + 0.5;
      if (centre > placeFrom && centre < placeFrom + placeLength) {
        addWeights(weights, 1 / static_cast<double>(end - first), filter,
                   byPixels ? centre : static_cast<double>(first) + 0.5 + to.site,
                   byPixels ? 1 : static_cast<double>(to.perSample), from);
      }
    }
    return weights;
  }
};

AlphaMode alphaOf(const FrameSpec& spec) {
  return componentCount(spec.format) == 4 ? spec.colour.alpha : AlphaMode::Independent;
}

Pixel scaledColour(Pixel signals, double factor) {
  return {signals[0] * factor, signals[1] * factor, signals[2] * factor, signals[3]};
}

/// It works in the signals of the result's components, in which black is zero.
class Resized {
 public:
  /// `result` needs no bytes.
  Resized(const Picture& source, const Picture& result, const ResizeOptions& options, ColourMatrix grayMatrix,
          bool clamps)
      : source_(source), result_(result), options_(options), grayMatrix_(grayMatrix), clamps_(clamps) {
    const RectF crop = options.crop.value_or(RectF{0, 0, float(source.spec.width), float(source.spec.height)});
    const Rect place = options.place.value_or(Rect{0, 0, result.spec.width, result.spec.height});
    axes_ = {
        ResizedAxis{source.spec.width, result.spec.width, crop.x, crop.width, double(place.x), double(place.width)},
        ResizedAxis{source.spec.height, result.spec.height, crop.y, crop.height, double(place.y),
                    double(place.height)}};
    const auto [least, most] = std::minmax({axes_[0].ratio, axes_[1].ratio});
    for (ResizedAxis& axis : axes_) {
      if (options.fit == Fit::Cover) {
        axis.ratio = least;
      } else if (options.fit != Fit::Stretch) {
        const double length = std::max(std::floor(axis.cropLength / most + 0.5 + 1e-9), 1.0);
        axis.placeFrom += options.fit == Fit::Letterbox ? std::floor((axis.placeLength - length) / 2) : 0;
        axis.placeLength = length;
        axis.ratio = axis.cropLength / length;
      }
    }
  }

  struct Sample {
    /// NaN where there is more than one right answer.
    double signal;
    /// How much a division by alpha has magnified errors.
    double magnification = 1;
  };

  Sample at(std::size_t component, std::size_t x, std::size_t y) const {
    const AlphaMode from = alphaOf(source_.spec);
    const AlphaMode to = alphaOf(result_.spec);
    const bool divides = from == AlphaMode::Straight ? to != AlphaMode::Premultiplied
                                                     : from == AlphaMode::Premultiplied && to == AlphaMode::Straight;
    const auto [red, green, blue, alpha] = options_.padding;
    Pixel padding =
        inResult({red, green, blue, componentCount(result_.spec.format) == 4 ? alpha : 1}, result_.spec.colour.matrix);
    const Pixel plainPadding = to == AlphaMode::Premultiplied ? scaledColour(padding, padding[3]) : padding;
    padding = divides ? scaledColour(padding, padding[3]) : plainPadding;

    const Subsampling step = subsamplingOf(result_.spec.format, component);
    const auto [sums, coverage] = mapsFirst() ? ofPixels(step, x, y) : ofPlanes(step, x, y, divides);
    if (coverage == 0) {
      return {plainPadding[component]};
    }
    const double signal = sums[component] + (1 - coverage) * padding[component];
    if (const double weight = sums[3] + (1 - coverage) * padding[3]; divides && component < 3) {
      return {weight > 0.02 ? signal / weight : double{NAN}, 1 / std::min(weight, 1.0)};
    }
    return {signal};
  }

 private:
  struct Sums {
    Pixel signals;
    double coverage;
  };

  bool mapsFirst() const {
    const bool leavesYuv = isYuv(source_.spec.format) && !isYuv(result_.spec.format);
    return (leavesYuv && options_.filter <= ResizeFilter::Nearest) || isBayer(source_.spec.format) ||
           alphaOf(source_.spec) == AlphaMode::Straight;
  }

  Pixel inResult(const Pixel& colour, ColourMatrix grayMatrix) const {
    const auto of = [&](std::size_t component) { return signalOf(result_.spec, component, colour, grayMatrix); };
    return {of(0), of(1), of(2), colour[3]};
  }

  /// Calls `visit(column, row, weight)` for the source's samples, and gives the sum of the weights.
  template <typename Visit>
  double weigh(Subsampling from, Subsampling to, std::size_t x, std::size_t y, const Visit& visit) const {
    const bool byPixels = !isYuv(source_.spec.format) && options_.filter <= ResizeFilter::Area;
    const auto lattice = [](std::size_t perSample, double site) {
      return Lattice{perSample, perSample == 2 ? site : 0};
    };
    const Weights across =
        axes_[0].weightsOf(x, options_.filter, lattice(from.x, source_.siteX), lattice(to.x, result_.siteX), byPixels);
    const Weights down =
        axes_[1].weightsOf(y, options_.filter, lattice(from.y, source_.siteY), lattice(to.y, result_.siteY), byPixels);
    double coverage = 0;
    for (const auto& [row, ofRow] : down) {
      for (const auto& [column, ofColumn] : across) {
        visit(column, row, ofRow * ofColumn);
        coverage += ofRow * ofColumn;
      }
    }
    return coverage;
  }

  Sums ofPixels(Subsampling to, std::size_t x, std::size_t y) const {
    Pixel sums{};
    const double coverage = weigh({}, to, x, y, [&](std::size_t column, std::size_t row, double weight) {
      Pixel pixel = inResult(source_.colourAt(column, row), grayMatrix_);
      if (clamps_ && !isYuv(result_.spec.format)) {
        std::ranges::transform(pixel, pixel.begin(), [](double signal) { return std::clamp(signal, 0.0, 1.0); });
      }
      pixel = alphaOf(source_.spec) == AlphaMode::Straight ? scaledColour(pixel, pixel[3]) : pixel;
      std::ranges::transform(sums, pixel, sums.begin(),
                             [&](double sum, double signal) { return sum + weight * signal; });
    });
    return {sums, coverage};
  }

  Sums ofPlanes(Subsampling to, std::size_t x, std::size_t y, bool divides) const {
    Pixel signals{};
    Pixel coverages{};
    for (std::size_t component = 0; component < componentCount(source_.spec.format); ++component) {
      coverages[component] = weigh(subsamplingOf(source_.spec.format, component), to, x, y,
                                   [&](std::size_t column, std::size_t row, double weight) {
                                     signals[component] += weight * source_.signal(component, column, row);
                                   });
    }
    const double coverage = coverages[to.x == 2 && isYuv(source_.spec.format) && !divides ? 1 : 0];
    if (isYuv(source_.spec.format)) {
      // Each plane meets the padding at its own edge.
      const auto [red, green, blue, alpha] = options_.padding;
      const Pixel padding =
          scaledColour({red, green, blue, alpha}, alphaOf(source_.spec) == AlphaMode::Premultiplied ? alpha : 1);
      for (std::size_t component = 0; component < 3; ++component) {
        signals[component] +=
            (coverage - coverages[component]) * signalOf(source_.spec, component, padding, source_.spec.colour.matrix);
      }
    }
    signals[3] = componentCount(source_.spec.format) == 4 ? signals[3] : coverage;
    return {inResult(colourOf(source_.spec, signals), grayMatrix_), coverage};
  }

  const Picture& source_;
  const Picture& result_;
  ResizeOptions options_;
  ColourMatrix grayMatrix_;
  bool clamps_;
  std::array<ResizedAxis, 2> axes_{};
};

/// Of floats' arithmetic, as a share of the top level.
constexpr double kArithmeticError = 6e-6;

}  // namespace

std::string firstResizeMismatch(const Picture& actual, const Picture& source, const ResizeOptions& options,
                                std::size_t rowStep) {
  const PixelFormat format = actual.spec.format;
  const bool clamps = !isFloat(format) || !isFloat(source.spec.format);
  const Resized resized(source, actual, options, (isYuv(source.spec.format) ? source : actual).spec.colour.matrix,
                        clamps);
  std::string mismatch;
  const auto compare = [&](std::size_t component, std::size_t x, std::size_t y) {
    const auto [signal, magnification] = resized.at(component, x, y);
    const double top = actual.topLevel(component);
    const double exact = levelOfSignal(actual.spec, component, signal);
    const double expected = clamps ? std::clamp(exact, 0.0, top) : exact;
    const double ofFloat = bitsOf(format, 0) == 16 ? std::abs(expected) / 2048 + 0.002 : 0;
    const double level = actual.level(component, x, y);
    const bool close =
        std::abs(level - expected) <= (isFloat(format) ? ofFloat : 0.5) + kArithmeticError * top * magnification;
    if (!close && !std::isnan(signal) && mismatch.empty()) {
      mismatch = fmt::format("component {} at ({}, {}) of {}x{} {} is {}, not {}", component, x, y, actual.spec.width,
                             actual.spec.height, describe(format).name, level, expected);
    }
  };
  actual.forEachSample(compare, rowStep);
  return mismatch;
}

TensorPicture pictureIn(std::span<const std::uint8_t> elements) {
  return {[=](std::size_t index) { return elements[index]; }, std::nullopt};
}
TensorPicture pictureIn(std::span<const Half> elements) {
  return {[=](std::size_t index) { return halfValue(elements[index].bits); }, 0x1p-11};
}
TensorPicture pictureIn(std::span<const BFloat16> elements) {
  return {[=](std::size_t index) { return bfloatValue(elements[index].bits); }, 0x1p-8};
}
TensorPicture pictureIn(std::span<const float> elements) {
  return {[=](std::size_t index) { return double{elements[index]}; }, 0x1p-24};
}

std::string firstResizeMismatch(const TensorPicture& actual, const Picture& source, const TensorSpec& spec,
                                std::size_t elementStep) {
  const std::size_t channels = spec.channelCount();
  Picture result({std::array{PixelFormat::Gray8, PixelFormat::RGB, PixelFormat::RGBA}[(channels + 1) * 2 / 5], 1, 1});
  result.spec.width = spec.width;
  result.spec.height = spec.height;
  const bool clamps = !actual.precision || !isFloat(source.spec.format);
  const Resized resized(source, result, spec.resize, source.spec.colour.matrix, clamps);
  const bool blueFirst = spec.channels == TensorChannels::BGR || spec.channels == TensorChannels::BGRA;
  const std::size_t pixels = spec.width * spec.height;
  for (std::size_t index = 0; index < pixels * channels; index += elementStep) {
    const bool planar = spec.layout == TensorLayout::NCHW;
    const std::size_t channel = planar ? index / pixels : index % channels;
    const std::size_t pixel = planar ? index % pixels : index / channels;
    const auto [signal, magnification] =
        resized.at(blueFirst && channel < 3 ? 2 - channel : channel, pixel % spec.width, pixel / spec.width);
    const double gain = 255 * double{spec.scale} / double{spec.deviation[channel]};
    const double exact = (clamps ? std::clamp(signal, 0.0, 1.0) : signal) * gain -
                         double{spec.mean[channel]} / double{spec.deviation[channel]};
    const double expected = actual.precision ? exact : std::clamp(exact, 0.0, 255.0);
    const double rounding = actual.precision ? std::abs(expected) * *actual.precision : 0.5;
    const bool close =
        std::abs(actual.elementAt(index) - expected) <= rounding + kArithmeticError * gain * magnification;
    if (!close && !std::isnan(signal)) {
      return fmt::format("element {} from {} is {}, not {}", index, describe(source.spec.format).name,
                         actual.elementAt(index), expected);
    }
  }
  return {};
}

}  // namespace ferry::test
