#include "convert/default_format.hpp"

#include <algorithm>

#include "io/container.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using enum ferry::PixelFormat;

ferry::PixelFormat forPng(const ferry::PixelFormatInfo& input) {
  const bool deep = input.bits > 8;
  if (input.model == ColourModel::Gray) {
    return deep ? Gray16 : Gray8;
  }
  if (deep) {
    return RGBA64;
  }
  return input.hasAlpha() ? RGBA : RGB;
}

/// Colour becomes 4:2:0, which every player takes.
ferry::PixelFormat forY4m(const ferry::PixelFormatInfo& input) {
  const bool gray = input.model == ColourModel::Gray;
  const bool keepsSampling = gray || input.model == ColourModel::YUV;
  const ferry::Subsampling chroma = keepsSampling ? input.chroma : ferry::Subsampling{2, 2};
  const int bits = std::min(input.bits, keepsSampling ? 16 : 10);
  return std::ranges::find_if(kY4mFormats,
                              [&](const Y4mFormat& known) {
                                const ferry::PixelFormatInfo& info = ferry::describe(known.format);
                                return (info.model == ColourModel::Gray) == gray && info.chroma == chroma &&
                                       info.bits >= bits;
                              })
      ->format;
}

ferry::PixelFormat forRaw(const std::string& extension, const ferry::PixelFormatInfo& input) {
  if (const std::optional named = formatNamedBy(extension)) {
    return *named;
  }
  if (extension == ".rgb" || extension == ".bgr") {
    return extension == ".rgb" ? RGB : BGR;
  }
  if (extension == ".yuv" && input.model != ColourModel::YUV) {
    return forY4m(input);
  }
  if (input.model == ColourModel::Bayer) {
    return input.bits > 8 ? RGB48 : RGB;
  }
  return input.format;
}

}  // namespace

ferry::PixelFormat defaultFormatFor(const std::string& output, ferry::PixelFormat input) {
  const ferry::PixelFormatInfo& info = ferry::describe(input);
  const Container container = containerOf(output);
  if (container == Container::Png) {
    return forPng(info);
  }
  return container == Container::Y4m ? forY4m(info) : forRaw(extensionOf(output), info);
}

}  // namespace tools
