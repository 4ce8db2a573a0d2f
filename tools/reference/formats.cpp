#include "formats.hpp"

#include <array>
#include <initializer_list>
#include <stdexcept>

namespace ferry::test {
namespace {

using enum PixelFormat;

enum class Storing : std::uint8_t { Planes, PairedChroma, Interleaved, Packed422, Rgb565, Rgb30, V210, Mosaic };

struct Definition {
  Storing storing;
  /// The order of the planes, or of the samples in memory; for Rgb30 from the low bits up.
  std::string_view order;
  int bits = 8;
  Subsampling chroma{};
  bool inHighBits = false;
  bool isFloat = false;
};

struct Definitions : std::array<Definition, 256> {
  Definitions() : std::array<Definition, 256>{} {
    constexpr Subsampling k422{2, 1};
    constexpr Subsampling k420{2, 2};
    using enum Storing;
    add({Planes, "Y"}, {{Gray8, 8}, {Gray10, 10}, {Gray12, 12}, {Gray16, 16}});
    add({Planes, "GBR"}, {{GBRP, 8}, {GBRP10, 10}, {GBRP16, 16}});
    add({Planes, "YUV"}, {{I444, 8}, {I444P10, 10}, {I444P12, 12}, {I444P16, 16}});
    add({Planes, "YUV", 0, k422}, {{I422, 8}, {I422P10, 10}, {I422P12, 12}, {I422P16, 16}});
    add({Planes, "YUV", 0, k420}, {{I420, 8}, {I420P10, 10}, {I420P12, 12}, {I420P16, 16}});
    add({Planes, "YVU", 0, k420}, {{YV12, 8}});
    add({Planes, "YUVA", 0, k420}, {{I420A, 8}});
    add({Planes, "YUVA"}, {{I444AP16, 16}});
    add({PairedChroma, "YUV"}, {{NV24, 8}});
    add({PairedChroma, "YUV", 0, k422, true}, {{NV16, 8}, {P210, 10}, {P216, 16}});
    add({PairedChroma, "YUV", 0, k420, true}, {{NV12, 8}, {P010, 10}, {P016, 16}});
    add({PairedChroma, "YVU", 0, k420}, {{NV21, 8}});
    add({Packed422, "YUYV", 0, k422, true}, {{YUY2, 8}, {Y210, 10}});
    add({Packed422, "UYVY", 0, k422}, {{UYVY, 8}});
    add({Storing::V210, "UYVY", 0, k422}, {{PixelFormat::V210, 10}});
    add({Interleaved, "RGB"}, {{RGB, 8}, {RGB48, 16}});
    add({Interleaved, "RGBA"}, {{RGBA, 8}, {RGBA64, 16}});
    for (const auto& [format, order] : {std::pair(BGR, "BGR"), std::pair(BGRA, "BGRA"), std::pair(ARGB, "ARGB"),
                                        std::pair(ABGR, "ABGR"), std::pair(RGB0, "RGB0"), std::pair(BGR0, "BGR0")}) {
      add({Interleaved, order}, {{format, 8}});
    }
    add({Rgb565, "RGB"}, {{RGB565, 5}});
    add({Rgb30, "BGR"}, {{X2RGB10, 10}});
    add({Rgb30, "RGB"}, {{X2BGR10, 10}});
    add({.storing = Planes, .order = "Y", .isFloat = true}, {{GrayF32, 32}});
    add({.storing = Planes, .order = "GBR", .isFloat = true}, {{GBRPF32, 32}});
    add({.storing = Interleaved, .order = "RGB", .isFloat = true}, {{RGBF16, 16}, {RGBF32, 32}});
    add({.storing = Interleaved, .order = "RGBA", .isFloat = true}, {{RGBAF16, 16}, {RGBAF32, 32}});
    add({Mosaic, "RGGB"}, {{BayerRGGB, 8}, {BayerRGGB10, 10}, {BayerRGGB12, 12}, {BayerRGGB14, 14}, {BayerRGGB16, 16}});
    add({Mosaic, "BGGR"}, {{BayerBGGR, 8}, {BayerBGGR10, 10}, {BayerBGGR12, 12}, {BayerBGGR14, 14}, {BayerBGGR16, 16}});
    add({Mosaic, "GRBG"}, {{BayerGRBG, 8}, {BayerGRBG10, 10}, {BayerGRBG12, 12}, {BayerGRBG14, 14}, {BayerGRBG16, 16}});
    add({Mosaic, "GBRG"}, {{BayerGBRG, 8}, {BayerGBRG10, 10}, {BayerGBRG12, 12}, {BayerGBRG14, 14}, {BayerGBRG16, 16}});
  }

  void add(Definition family, std::initializer_list<std::pair<PixelFormat, int>> depths) {
    for (const auto& [format, bits] : depths) {
      family.bits = bits;
      (*this)[static_cast<std::size_t>(format)] = family;
    }
  }
};

const Definition& definitionOf(PixelFormat format) {
  static const Definitions kAll;
  const Definition& definition = kAll[static_cast<std::size_t>(format)];
  if (definition.order.empty()) {
    throw std::logic_error("tools/reference/formats.cpp does not define this format");
  }
  return definition;
}

std::size_t storedBitsOf(const Definition& format) { return static_cast<std::size_t>(format.bits + 7) / 8 * 8; }
std::size_t columnsOf(const FrameSpec& spec, Subsampling step) { return (spec.width + step.x - 1) / step.x; }
std::size_t samplesOf(const FrameSpec& spec, Subsampling step) {
  return columnsOf(spec, step) * ((spec.height + step.y - 1) / step.y);
}
std::size_t v210RowBytes(const FrameSpec& spec) { return (spec.width + 47) / 48 * 128; }

/// Where plane `place` starts, in samples.
std::size_t planeStart(const FrameSpec& spec, const Definition& format, std::size_t place) {
  std::size_t samples = 0;
  for (const char letter : format.order.substr(0, place)) {
    samples += samplesOf(spec, letter == 'U' || letter == 'V' ? format.chroma : Subsampling{});
  }
  return samples;
}

}  // namespace

bool isYuv(PixelFormat format) { return definitionOf(format).order.find('U') != std::string_view::npos; }
bool isGray(PixelFormat format) { return definitionOf(format).order.size() == 1; }
bool isBayer(PixelFormat format) { return definitionOf(format).storing == Storing::Mosaic; }
bool isFloat(PixelFormat format) { return definitionOf(format).isFloat; }
Subsampling chromaOf(PixelFormat format) { return definitionOf(format).chroma; }
std::string_view patternOf(PixelFormat bayer) { return definitionOf(bayer).order; }

std::size_t componentCount(PixelFormat format) {
  if (isGray(format) || isBayer(format)) {
    return 1;
  }
  return definitionOf(format).order.find('A') != std::string_view::npos ? 4 : 3;
}

Subsampling subsamplingOf(PixelFormat format, std::size_t component) {
  return component == 1 || component == 2 ? chromaOf(format) : Subsampling{};
}

int bitsOf(PixelFormat format, std::size_t component) {
  return format == RGB565 && component == 1 ? 6 : definitionOf(format).bits;
}

std::size_t sizeOf(const FrameSpec& spec) {
  const Definition& format = definitionOf(spec.format);
  const std::size_t pixels = spec.width * spec.height;
  const std::size_t sampleBytes = storedBitsOf(format) / 8;
  switch (format.storing) {
    case Storing::Interleaved:
      return pixels * format.order.size() * sampleBytes;
    case Storing::Packed422:
      return samplesOf(spec, format.chroma) * 4 * sampleBytes;
    case Storing::Rgb565:
      return pixels * 2;
    case Storing::Rgb30:
      return pixels * 4;
    case Storing::V210:
      return v210RowBytes(spec) * spec.height;
    case Storing::Mosaic:
      return pixels * sampleBytes;
    default:
      return planeStart(spec, format, format.order.size()) * sampleBytes;
  }
}

std::size_t firstBitOf(const FrameSpec& spec, std::size_t component, std::size_t x, std::size_t y) {
  const Definition& format = definitionOf(spec.format);
  const std::size_t place = format.order.find((isYuv(spec.format) || isGray(spec.format) ? "YUVA" : "RGBA")[component]);
  const std::size_t at = y * columnsOf(spec, subsamplingOf(spec.format, component)) + x;
  const std::size_t inPacked422 = place + x * (component == 0 ? 2 : 4);
  std::size_t sample = at;
  switch (format.storing) {
    case Storing::Rgb565:
      return at * 16 + std::array<std::size_t, 3>{11, 5, 0}[component];
    case Storing::Rgb30:
      return at * 32 + place * 10;
    case Storing::V210:
      return y * v210RowBytes(spec) * 8 + inPacked422 / 3 * 32 + inPacked422 % 3 * 10;
    case Storing::Planes:
      sample = planeStart(spec, format, place) + at;
      break;
    case Storing::PairedChroma:
      sample = component == 0 ? at : spec.width * spec.height + 2 * at + place - 1;
      break;
    case Storing::Interleaved:
      sample = at * format.order.size() + place;
      break;
    case Storing::Packed422:
      sample = y * columnsOf(spec, format.chroma) * 4 + inPacked422;
      break;
    case Storing::Mosaic:
      break;
  }
  const std::size_t stored = storedBitsOf(format);
  return sample * stored + (format.inHighBits ? stored - static_cast<std::size_t>(format.bits) : 0);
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
