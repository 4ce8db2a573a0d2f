#include "picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "half.hpp"

namespace ferry::test {
namespace {

constexpr double kLevelsOfAFloat = 65535;

double topOf(PixelFormat format, std::size_t component) {
  return isFloat(format) ? kLevelsOfAFloat : (1 << bitsOf(format, component)) - 1;
}

bool isHalf(PixelFormat format) { return isFloat(format) && bitsOf(format, 0) == 16; }

std::size_t columnsOf(const FrameSpec& spec, std::size_t component) {
  return (spec.width - 1) / subsamplingOf(spec.format, component).x + 1;
}
std::size_t rowsOf(const FrameSpec& spec, std::size_t component) {
  return (spec.height - 1) / subsamplingOf(spec.format, component).y + 1;
}

std::pair<double, double> redAndBlueOf(ColourMatrix matrix) {
  if (matrix == ColourMatrix::BT601) {
    return {0.299, 0.114};
  }
  return matrix == ColourMatrix::BT709 ? std::pair(0.2126, 0.0722) : std::pair(0.2627, 0.0593);
}

/// A level is `first + second * signal`.
std::pair<double, double> scaleOf(const FrameSpec& spec, std::size_t component) {
  const double top = topOf(spec.format, component);
  const double unit = (top + 1) / 256;
  if (!isYuv(spec.format) || component == 3) {
    return {0, top};
  }
  const bool limited = spec.colour.range == ColourRange::Limited;
  if (component > 0) {
    return {128 * unit, limited ? 224 * unit : top};
  }
  return {limited ? 16 * unit : 0, limited ? 219 * unit : top};
}

/// A quarter of a symmetric filter, in eighths: by the distance down, and then across.
using MosaicFilter = std::array<std::array<double, 3>, 3>;

/// Green at red or blue; a colour at a green that has it on both sides; and red at blue or blue at red.
constexpr std::array<MosaicFilter, 3> kBilinearFilters{
    {{{{0, 2, 0}, {2, 0, 0}, {0, 0, 0}}}, {{{0, 4, 0}, {0, 0, 0}, {0, 0, 0}}}, {{{0, 0, 0}, {0, 2, 0}, {0, 0, 0}}}}};
/// Figure 2 of Malvar, He and Cutler (2004).
constexpr std::array<MosaicFilter, 3> kMalvarFilters{{{{{4, 2, -1}, {2, 0, 0}, {-1, 0, 0}}},
                                                      {{{5, 4, -1}, {0, -1, 0}, {0.5, 0, 0}}},
                                                      {{{6, 0, -1.5}, {0, 2, 0}, {-1.5, 0, 0}}}}};

std::size_t reflected(std::size_t at, int by, std::size_t size) {
  const auto period = static_cast<long>(2 * (size - 1));
  const long folded = ((static_cast<long>(at) + by) % period + period) % period;
  return static_cast<std::size_t>(std::min(folded, period - folded));
}

/// One colour of a pixel of a mosaic, from 0 to 1.
double demosaic(const Picture& picture, char colour, std::size_t x, std::size_t y, const BayerOptions& options) {
  const std::string_view pattern = patternOf(picture.spec.format);
  const auto colourOf = [&](std::size_t column, std::size_t row) { return pattern[row % 2 * 2 + column % 2]; };
  const auto signalAt = [&](std::size_t column, std::size_t row) {
    const auto [red, green, blue] = options.whiteBalance;
    const auto factor = double{std::array{red, green, blue}[std::string_view("RGB").find(colourOf(column, row))]};
    const auto black = double{options.blackLevel};
    return std::clamp((picture.level(0, column, row) - black) / (picture.topLevel() - black) * factor, 0.0, 1.0);
  };
  if (colourOf(x, y) == colour) {
    return signalAt(x, y);
  }
  const bool atGreen = colourOf(x, y) == 'G';
  const std::size_t kind = static_cast<std::size_t>(colour != 'G') * (atGreen ? 1 : 2);
  const MosaicFilter& filter = (options.demosaic == Demosaic::Malvar ? kMalvarFilters : kBilinearFilters)[kind];
  const bool transposed = atGreen && colourOf(x + 1, y) != colour;
  double sum = 0;
  for (int tap = 0; tap < 25; ++tap) {
    const auto across = static_cast<std::size_t>(std::abs(tap % 5 - 2));
    const auto down = static_cast<std::size_t>(std::abs(tap / 5 - 2));
    if (const double weight = transposed ? filter[across][down] : filter[down][across]; weight != 0) {
      sum += weight *
             signalAt(reflected(x, tap % 5 - 2, picture.spec.width), reflected(y, tap / 5 - 2, picture.spec.height));
    }
  }
  return std::clamp(sum / 8, 0.0, 1.0);
}

/// Places along an axis, and their weights.
struct Taps {
  void add(std::size_t place, double weight) {
    if (weight > 0) {
      all.at(count++) = {place, weight};
    }
  }

  std::array<std::pair<std::size_t, double>, 4> all{};
  std::size_t count = 0;
};

/// A triangle of that radius around a position. Past an edge the last place repeats.
Taps triangleAt(double position, double radius, std::size_t size) {
  Taps taps;
  for (int offset = -1; offset <= 2; ++offset) {
    const double place = std::floor(position) + offset;
    taps.add(static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(size - 1))),
             (radius - std::abs(place - position)) / (radius * radius));
  }
  return taps;
}

Taps meanOf(std::size_t first, std::size_t end) {
  Taps taps;
  for (std::size_t place = first; place < end; ++place) {
    taps.add(place, 1 / static_cast<double>(end - first));
  }
  return taps;
}

template <typename ValueAt>
double filtered(const Taps& across, const Taps& down, const ValueAt& valueAt) {
  double sum = 0;
  for (const auto& [y, ofRow] : std::span(down.all).first(down.count)) {
    for (const auto& [x, ofColumn] : std::span(across.all).first(across.count)) {
      sum += ofRow * ofColumn * valueAt(x, y);
    }
  }
  return sum;
}

double chromaAt(const Picture& picture, std::size_t component, std::size_t x, std::size_t y, ChromaFilter filter,
                Subsampling keep) {
  const Subsampling step = chromaOf(picture.spec.format);
  const auto along = [&](std::size_t pixel, std::size_t perSample, std::size_t kept, double site, std::size_t samples) {
    return filter == ChromaFilter::Bilinear && perSample > kept
               ? triangleAt((static_cast<double>(pixel) - site) / 2, 1, samples)
               : meanOf(pixel / perSample, pixel / perSample + 1);
  };
  return filtered(along(x, step.x, keep.x, picture.siteX, columnsOf(picture.spec, 1)),
                  along(y, step.y, keep.y, picture.siteY, rowsOf(picture.spec, 1)),
                  [&](std::size_t column, std::size_t row) { return picture.level(component, column, row); });
}

/// One axis of a source or a result.
struct ChromaAxis {
  std::size_t pixels, perSample;
  double site;
};

/// The pixels that make a sample of the result. Without a source they are those that it covers.
Taps pixelsOf(std::size_t sample, ChromaAxis to, std::optional<ChromaAxis> from) {
  if (!from || to.perSample == 1) {
    return meanOf(sample * to.perSample, std::min((sample + 1) * to.perSample, to.pixels));
  }
  const double position = 2 * static_cast<double>(sample) + to.site;
  if (from->perSample == 1) {
    return triangleAt(position, 2, to.pixels);
  }
  // A sample of the source stands for both its pixels. Of a neighbour, the nearer one is enough.
  Taps taps;
  for (const auto& [place, weight] : triangleAt((position - from->site) / 2, 1, (to.pixels + 1) / 2).all) {
    const double inFirst = place == sample ? weight / 2 : weight * static_cast<double>(place > sample);
    taps.add(2 * place, inFirst);
    taps.add(std::min(2 * place + 1, to.pixels - 1), weight - inFirst);
  }
  return taps;
}

struct Expectation {
  ColourAt colourAt;
  double tolerance;
  ColourMatrix grayMatrix;
  /// Where chroma follows the sitings.
  const Picture* sitedSource = nullptr;
};

double expectedLevel(const Picture& actual, const Expectation& expected, std::size_t component, std::size_t x,
                     std::size_t y) {
  const FrameSpec& spec = actual.spec;
  const Subsampling step = subsamplingOf(spec.format, component);
  std::optional<ChromaAxis> fromX;
  std::optional<ChromaAxis> fromY;
  if (const Picture* const source = expected.sitedSource) {
    fromX = {spec.width, chromaOf(source->spec.format).x, source->siteX};
    fromY = {spec.height, chromaOf(source->spec.format).y, source->siteY};
  }
  const double signal =
      filtered(pixelsOf(x, {spec.width, step.x, actual.siteX}, fromX),
               pixelsOf(y, {spec.height, step.y, actual.siteY}, fromY), [&](std::size_t column, std::size_t row) {
                 return signalOf(spec, component, expected.colourAt(column, row), expected.grayMatrix);
               });
  return std::clamp(levelOfSignal(spec, component, signal), 0.0, topOf(spec.format, component));
}

std::string firstUnexpected(const Picture& actual, const Expectation& expectation, std::size_t rowStep) {
  std::string mismatch;
  const auto compare = [&](std::size_t component, std::size_t x, std::size_t y) {
    const double expected = expectedLevel(actual, expectation, component, x, y);
    const double level = actual.level(component, x, y);
    const double rounding = isHalf(actual.spec.format) ? expected / 2048 : 0;
    const bool close = std::abs(level - expected) <= expectation.tolerance + rounding;
    if (!close && mismatch.empty()) {
      mismatch = fmt::format("component {} at ({}, {}) of {}x{} {} is {}, not {}", component, x, y, actual.spec.width,
                             actual.spec.height, describe(actual.spec.format).name, level, expected);
    }
  };
  actual.forEachSample(compare, rowStep);
  return mismatch;
}

Pixel inAlphaMode(Pixel colour, const FrameSpec& from, const FrameSpec& to) {
  const std::pair modes(from.colour.alpha, to.colour.alpha);
  for (std::size_t index = 0; index < 3 && componentCount(from.format) == 4 && componentCount(to.format) == 4;
       ++index) {
    if (modes == std::pair(AlphaMode::Straight, AlphaMode::Premultiplied)) {
      colour[index] *= colour[3];
    } else if (modes == std::pair(AlphaMode::Premultiplied, AlphaMode::Straight)) {
      colour[index] = colour[3] > 0 ? colour[index] / colour[3] : 0;
    }
  }
  return colour;
}

bool hasChromaByFields(const FrameSpec& spec) {
  return spec.colour.scan == Scan::Interlaced && chromaOf(spec.format).y == 2;
}

/// The eight bytes from the one that holds a bit, or as many as there are.
std::uint64_t bitsAround(const std::vector<std::uint8_t>& bytes, std::size_t bit) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes.at(bit / 8), std::min<std::size_t>(8, bytes.size() - bit / 8));
  return bits;
}

}  // namespace

double lumaOf(const Pixel& colour, ColourMatrix matrix) {
  const auto [red, blue] = redAndBlueOf(matrix);
  return red * colour[0] + (1 - red - blue) * colour[1] + blue * colour[2];
}

double signalOf(const FrameSpec& spec, std::size_t component, const Pixel& colour, ColourMatrix grayMatrix) {
  if (!isYuv(spec.format)) {
    return isGray(spec.format) ? lumaOf(colour, grayMatrix) : colour[component];
  }
  const auto [red, blue] = redAndBlueOf(spec.colour.matrix);
  const double luma = lumaOf(colour, spec.colour.matrix);
  return std::array{luma, (colour[2] - luma) / (2 - 2 * blue), (colour[0] - luma) / (2 - 2 * red),
                    colour[3]}[component];
}

Pixel colourOf(const FrameSpec& spec, const Pixel& signals) {
  if (!isYuv(spec.format) && !isGray(spec.format)) {
    return signals;
  }
  const auto [redWeight, blueWeight] = redAndBlueOf(spec.colour.matrix);
  const double red = signals[0] + (2 - 2 * redWeight) * signals[2];
  const double blue = signals[0] + (2 - 2 * blueWeight) * signals[1];
  return {red, (signals[0] - redWeight * red - blueWeight * blue) / (1 - redWeight - blueWeight), blue, signals[3]};
}

double levelOfSignal(const FrameSpec& spec, std::size_t component, double signal) {
  const auto [zero, span] = scaleOf(spec, component);
  return zero + span * signal;
}

Picture::Picture(const FrameSpec& frameSpec)
    : spec(frameSpec),
      bytes(sizeOf(spec)),
      siteX(spec.colour.siting == ChromaSiting::Centre ? 0.5 : 0),
      siteY(spec.colour.siting == ChromaSiting::TopLeft ? 0 : 0.5) {}

void Picture::forEachSample(const std::function<void(std::size_t, std::size_t, std::size_t)>& visit,
                            std::size_t rowStep) const {
  const std::size_t columnStep = rowStep > 1 ? 37 : 1;
  for (std::size_t component = 0; component < componentCount(spec.format); ++component) {
    for (std::size_t y = 0; y < rowsOf(spec, component); y += rowStep) {
      for (std::size_t x = 0; x < columnsOf(spec, component); x += columnStep) {
        visit(component, x, y);
      }
    }
  }
}

double Picture::topLevel(std::size_t component) const { return topOf(spec.format, component); }

double Picture::level(std::size_t component, std::size_t x, std::size_t y) const {
  const std::size_t bit = firstBitOf(spec, component, x, y);
  const std::uint64_t stored = bitsAround(bytes, bit) >> bit % 8 & ((1ULL << bitsOf(spec.format, component)) - 1);
  if (isHalf(spec.format)) {
    return halfValue(static_cast<std::uint16_t>(stored)) * kLevelsOfAFloat;
  }
  return isFloat(spec.format) ? double{std::bit_cast<float>(static_cast<std::uint32_t>(stored))} * kLevelsOfAFloat
                              : static_cast<double>(stored);
}

void Picture::setLevel(std::size_t component, std::size_t x, std::size_t y, double value) {
  auto stored = static_cast<std::uint64_t>(value);
  if (isHalf(spec.format)) {
    stored = halfAtOrAbove(value / kLevelsOfAFloat);
  } else if (isFloat(spec.format)) {
    stored = std::bit_cast<std::uint32_t>(static_cast<float>(value / kLevelsOfAFloat));
  }
  const std::size_t bit = firstBitOf(spec, component, x, y);
  const std::uint64_t mask = ((1ULL << bitsOf(spec.format, component)) - 1) << bit % 8;
  const std::uint64_t bits = (bitsAround(bytes, bit) & ~mask) | stored << bit % 8;
  std::memcpy(&bytes[bit / 8], &bits, std::min<std::size_t>(8, bytes.size() - bit / 8));
}

Pixel Picture::colourAt(std::size_t x, std::size_t y, const ConvertOptions& options, Subsampling keep) const {
  if (isBayer(spec.format)) {
    const auto of = [&](char colour) { return demosaic(*this, colour, x, y, options.bayer); };
    return {of('R'), of('G'), of('B'), 1};
  }
  Pixel signals{0, 0, 0, 1};
  for (std::size_t component = 0; component < componentCount(spec.format); ++component) {
    const auto [zero, span] = scaleOf(spec, component);
    const bool subsampled = subsamplingOf(spec.format, component).x == 2;
    signals[component] =
        ((subsampled ? chromaAt(*this, component, x, y, options.chroma, keep) : level(component, x, y)) - zero) / span;
  }
  return colourOf(spec, signals);
}

double Picture::signal(std::size_t component, std::size_t x, std::size_t y) const {
  const auto [zero, span] = scaleOf(spec, component);
  return (level(component, x, y) - zero) / span;
}

Picture Picture::field(std::size_t parity) const {
  Picture rows({spec.format, spec.width, spec.height / 2, spec.colour});
  rows.spec.colour.scan = Scan::Progressive;
  // Chroma row `parity` lies at 2 * parity + siteY in the frame, and the field's rows at parity, parity + 2 and so on.
  rows.siteY = (static_cast<double>(parity) + siteY) / 2;
  rows.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    rows.setLevel(component, x, y, level(component, x, 2 * y + parity));
  });
  return rows;
}

std::string firstMismatch(const Picture& actual, const ColourAt& colourAt, double tolerance, ColourMatrix grayMatrix,
                          std::size_t rowStep) {
  return firstUnexpected(actual, {colourAt, tolerance, grayMatrix}, rowStep);
}

std::string firstMismatch(const Picture& actual, const Picture& source, const ConvertOptions& options,
                          std::size_t rowStep) {
  if (hasChromaByFields(actual.spec) || hasChromaByFields(source.spec)) {
    return firstMismatch(actual.field(0), source.field(0), options, rowStep) +
           firstMismatch(actual.field(1), source.field(1), options, rowStep);
  }
  const auto colourAt = [&](std::size_t x, std::size_t y) {
    return inAlphaMode(source.colourAt(x, y, options, chromaOf(actual.spec.format)), source.spec, actual.spec);
  };
  // Rounding, and the floats' error at 16 bits.
  return firstUnexpected(actual,
                         {colourAt, 0.53, (isYuv(source.spec.format) ? source : actual).spec.colour.matrix,
                          options.chroma == ChromaFilter::Bilinear ? &source : nullptr},
                         rowStep);
}

}  // namespace ferry::test
