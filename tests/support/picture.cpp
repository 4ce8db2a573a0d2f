#include "picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace ferry::test {
namespace {

using enum PixelFormat;

bool isAny(PixelFormat format, std::initializer_list<PixelFormat> formats) {
  return std::ranges::count(formats, format) > 0;
}

int bitsOf(PixelFormat format) {
  if (isAny(format, {Gray10, GBRP10, P010, P210, I420P10, I422P10, I444P10})) {
    return 10;
  }
  if (isAny(format, {Gray12, I420P12, I422P12, I444P12})) {
    return 12;
  }
  return isAny(format, {Gray16, GrayF32, RGBA64, GBRP16, P016, P216, I422P16, I444P16}) ? 16 : 8;
}

double topOf(PixelFormat format) { return (1 << bitsOf(format)) - 1; }

/// How far apart the stored values of two levels are.
std::uint32_t levelStepOf(PixelFormat format) { return isAny(format, {P010, P210}) ? 64 : 1; }

std::size_t sampleBytesOf(PixelFormat format) {
  return format == GrayF32 ? 4 : static_cast<std::size_t>(bitsOf(format) + 7) / 8;
}

std::size_t componentCount(PixelFormat format) {
  if (isGray(format) || isBayer(format)) {
    return 1;
  }
  return isAny(format, {RGBA, BGRA, RGBA64}) ? 4 : 3;
}

Subsampling stepOf(PixelFormat format, std::size_t component) {
  return component > 0 ? chromaOf(format) : Subsampling{};
}
std::size_t columnsOf(const FrameSpec& spec, std::size_t component) {
  return (spec.width - 1) / stepOf(spec.format, component).x + 1;
}
std::size_t rowsOf(const FrameSpec& spec, std::size_t component) {
  return (spec.height - 1) / stepOf(spec.format, component).y + 1;
}

/// Counts samples.
std::size_t indexOf(const FrameSpec& spec, std::size_t component, std::size_t x, std::size_t y) {
  const std::size_t pixels = spec.width * spec.height;
  const std::size_t columns = columnsOf(spec, 1);
  const std::size_t at = y * columnsOf(spec, component) + x;
  switch (spec.format) {
    case RGB:
    case RGBA:
    case RGBA64:
      return at * componentCount(spec.format) + component;
    case BGR:
    case BGRA:
      return at * componentCount(spec.format) + (component == 3 ? 3 : 2 - component);
    case GBRP:
    case GBRP10:
    case GBRP16:
      return (component + 2) % 3 * pixels + at;
    case YUY2:
      return y * columns * 4 + (component == 0 ? 2 * x : 4 * x + 2 * component - 1);
    case UYVY:
      return y * columns * 4 + (component == 0 ? 2 * x + 1 : 4 * x + 2 * component - 2);
    default:
      break;
  }
  const std::size_t second = (component == 2) != isAny(spec.format, {NV21, YV12}) ? 1 : 0;
  if (component == 0) {
    return at;
  }
  return pixels + (isAny(spec.format, {NV12, NV21, NV16, P010, P016, P210, P216})
                       ? 2 * at + second
                       : second * columns * rowsOf(spec, 1) + at);
}

std::size_t sizeOf(const FrameSpec& spec) {
  std::size_t samples = isAny(spec.format, {YUY2, UYVY}) ? spec.width % 2 * spec.height : 0;
  for (std::size_t component = 0; component < componentCount(spec.format); ++component) {
    samples += columnsOf(spec, component) * rowsOf(spec, component);
  }
  return samples * sampleBytesOf(spec.format);
}

std::pair<double, double> redAndBlueOf(ColourMatrix matrix) {
  if (matrix == ColourMatrix::BT601) {
    return {0.299, 0.114};
  }
  return matrix == ColourMatrix::BT709 ? std::pair(0.2126, 0.0722) : std::pair(0.2627, 0.0593);
}

/// A level is `first + second * signal`.
std::pair<double, double> scaleOf(const FrameSpec& spec, std::size_t component) {
  const double top = topOf(spec.format);
  const double unit = (top + 1) / 256;
  const bool limited = isYuv(spec.format) && spec.colour.range == ColourRange::Limited;
  if (isYuv(spec.format) && component > 0) {
    return {128 * unit, limited ? 224 * unit : top};
  }
  return {limited ? 16 * unit : 0, limited ? 219 * unit : top};
}

/// The mean of the samples of that colour among the pixel and, if it has another, its eight neighbours.
double demosaic(const Picture& picture, char colour, std::size_t x, std::size_t y) {
  constexpr std::array<std::string_view, 4> kPatterns{"RGGB", "BGGR", "GRBG", "GBRG"};
  const std::string_view pattern =
      kPatterns[static_cast<std::size_t>(picture.spec.format) - static_cast<std::size_t>(BayerRGGB)];
  if (pattern[y % 2 * 2 + x % 2] == colour) {
    return picture.level(0, x, y);
  }
  const auto around = [](std::size_t at, std::size_t size) {
    return std::array{at > 0 ? at - 1 : 1, at, at + 1 < size ? at + 1 : size - 2};
  };
  double sum = 0;
  double count = 0;
  for (const std::size_t row : around(y, picture.spec.height)) {
    for (const std::size_t column : around(x, picture.spec.width)) {
      if (pattern[row % 2 * 2 + column % 2] == colour) {
        sum += picture.level(0, column, row);
        ++count;
      }
    }
  }
  return sum / count;
}

double chromaAt(const Picture& picture, std::size_t component, std::size_t x, std::size_t y, ChromaFilter filter,
                Subsampling keep) {
  const Subsampling step = chromaOf(picture.spec.format);
  const ChromaSiting siting = picture.spec.colour.siting;
  const auto position = [&](std::size_t pixel, std::size_t pixelsPerSample, std::size_t kept, bool centred,
                            std::size_t samples) {
    const std::size_t nearest = pixel / pixelsPerSample;
    const double exact = (static_cast<double>(pixel) - (centred ? 0.5 : 0)) / 2;
    const bool interpolated = filter == ChromaFilter::Bilinear && pixelsPerSample > kept;
    return std::clamp(interpolated ? exact : static_cast<double>(nearest), 0.0, static_cast<double>(samples - 1));
  };
  const double u = position(x, step.x, keep.x, siting == ChromaSiting::Centre, columnsOf(picture.spec, 1));
  const double v = position(y, step.y, keep.y, siting != ChromaSiting::TopLeft, rowsOf(picture.spec, 1));
  const auto inRow = [&](double row) {
    const auto at = [&](double column) {
      return picture.level(component, static_cast<std::size_t>(column), static_cast<std::size_t>(row));
    };
    return std::lerp(at(std::floor(u)), at(std::ceil(u)), u - std::floor(u));
  };
  return std::lerp(inRow(std::floor(v)), inRow(std::ceil(v)), v - std::floor(v));
}

double signalOf(const FrameSpec& spec, std::size_t component, const Pixel& colour, ColourMatrix grayMatrix) {
  if (!isYuv(spec.format)) {
    return isGray(spec.format) ? lumaOf(colour, grayMatrix) : colour[component];
  }
  const auto [red, blue] = redAndBlueOf(spec.colour.matrix);
  const double luma = lumaOf(colour, spec.colour.matrix);
  return std::array{luma, (colour[2] - luma) / (2 - 2 * blue), (colour[0] - luma) / (2 - 2 * red)}[component];
}

double expectedLevel(const FrameSpec& spec, const ColourAt& colourAt, ColourMatrix grayMatrix, std::size_t component,
                     std::size_t x, std::size_t y) {
  const Subsampling step = stepOf(spec.format, component);
  double sum = 0;
  double count = 0;
  for (std::size_t row = y * step.y; row < std::min((y + 1) * step.y, spec.height); ++row) {
    for (std::size_t column = x * step.x; column < std::min((x + 1) * step.x, spec.width); ++column) {
      sum += signalOf(spec, component, colourAt(column, row), grayMatrix);
      ++count;
    }
  }
  const auto [zero, span] = scaleOf(spec, component);
  return std::clamp(zero + span * sum / count, 0.0, topOf(spec.format));
}

}  // namespace

bool isYuv(PixelFormat format) {
  return (format >= NV12 && format <= I444P16) || (format >= NV16 && format <= I422P16);
}
bool isGray(PixelFormat format) { return format <= GrayF32 || format == Gray12; }
bool isBayer(PixelFormat format) { return format >= BayerRGGB && format <= BayerGBRG; }

Subsampling chromaOf(PixelFormat format) {
  if (isAny(format, {NV12, NV21, I420, YV12, P010, P016, I420P10, I420P12})) {
    return {2, 2};
  }
  return {isAny(format, {I422, YUY2, UYVY, NV16, P210, P216, I422P10, I422P12, I422P16}) ? 2U : 1U, 1};
}

double lumaOf(const Pixel& colour, ColourMatrix matrix) {
  const auto [red, blue] = redAndBlueOf(matrix);
  return red * colour[0] + (1 - red - blue) * colour[1] + blue * colour[2];
}

Picture::Picture(const FrameSpec& frameSpec) : spec(frameSpec), bytes(sizeOf(spec)) {}

void Picture::forEachSample(const std::function<void(std::size_t, std::size_t, std::size_t)>& visit,
                            std::size_t rowStep) const {
  for (std::size_t component = 0; component < componentCount(spec.format); ++component) {
    for (std::size_t y = 0; y < rowsOf(spec, component); y += rowStep) {
      for (std::size_t x = 0; x < columnsOf(spec, component); ++x) {
        visit(component, x, y);
      }
    }
  }
}

double Picture::topLevel() const { return topOf(spec.format); }

double Picture::level(std::size_t component, std::size_t x, std::size_t y) const {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &bytes.at(indexOf(spec, component, x, y) * sampleBytesOf(spec.format)),
              sampleBytesOf(spec.format));
  return spec.format == GrayF32 ? double{std::bit_cast<float>(bits)} * 65535
                                : bits / static_cast<double>(levelStepOf(spec.format));
}

void Picture::setLevel(std::size_t component, std::size_t x, std::size_t y, double value) {
  const std::uint32_t bits = spec.format == GrayF32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value / 65535))
                                                    : static_cast<std::uint32_t>(value) * levelStepOf(spec.format);
  std::memcpy(&bytes.at(indexOf(spec, component, x, y) * sampleBytesOf(spec.format)), &bits,
              sampleBytesOf(spec.format));
}

Pixel Picture::colourAt(std::size_t x, std::size_t y, ChromaFilter filter, Subsampling keep) const {
  if (isBayer(spec.format)) {
    return {demosaic(*this, 'R', x, y) / 255, demosaic(*this, 'G', x, y) / 255, demosaic(*this, 'B', x, y) / 255, 1};
  }
  Pixel signals{0, 0, 0, 1};
  for (std::size_t component = 0; component < componentCount(spec.format); ++component) {
    const auto [zero, span] = scaleOf(spec, component);
    const bool isChroma = isYuv(spec.format) && component > 0;
    signals[component] =
        ((isChroma ? chromaAt(*this, component, x, y, filter, keep) : level(component, x, y)) - zero) / span;
  }
  if (!isYuv(spec.format) && !isGray(spec.format)) {
    return signals;
  }
  const auto [redWeight, blueWeight] = redAndBlueOf(spec.colour.matrix);
  const double red = signals[0] + (2 - 2 * redWeight) * signals[2];
  const double blue = signals[0] + (2 - 2 * blueWeight) * signals[1];
  return {red, (signals[0] - redWeight * red - blueWeight * blue) / (1 - redWeight - blueWeight), blue, 1};
}

std::string firstMismatch(const Picture& actual, const ColourAt& colourAt, double tolerance, ColourMatrix grayMatrix,
                          std::size_t rowStep) {
  std::string mismatch;
  const auto compare = [&](std::size_t component, std::size_t x, std::size_t y) {
    const double expected = expectedLevel(actual.spec, colourAt, grayMatrix, component, x, y);
    const double level = actual.level(component, x, y);
    const bool close = std::abs(level - expected) <= tolerance;
    if (!close && mismatch.empty()) {
      mismatch = fmt::format("component {} at ({}, {}) of {}x{} {} is {}, not {}", component, x, y, actual.spec.width,
                             actual.spec.height, describe(actual.spec.format).name, level, expected);
    }
  };
  actual.forEachSample(compare, rowStep);
  return mismatch;
}

std::string firstMismatch(const Picture& actual, const Picture& source, ChromaFilter filter, std::size_t rowStep) {
  const auto colourAt = [&](std::size_t x, std::size_t y) {
    return source.colourAt(x, y, filter, chromaOf(actual.spec.format));
  };
  // Rounding, and the floats' error at 16 bits.
  return firstMismatch(actual, colourAt, 0.53, (isYuv(source.spec.format) ? source : actual).spec.colour.matrix,
                       rowStep);
}

std::vector<PixelFormat> outputFormats() {
  std::vector<PixelFormat> formats;
  for (const PixelFormatInfo& info : pixelFormats()) {
    if (!isBayer(info.format)) {
      formats.push_back(info.format);
    }
  }
  return formats;
}

}  // namespace ferry::test
