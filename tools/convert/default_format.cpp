#include "convert/default_format.hpp"

#include "io/container.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using enum ferry::PixelFormat;

ferry::PixelFormat forRaw(const std::string& extension, const ferry::PixelFormatInfo& input) {
  if (const std::optional named = formatNamedBy(extension)) {
    return *named;
  }
  if (extension == ".rgb" || extension == ".bgr") {
    return extension == ".rgb" ? RGB : BGR;
  }
  if (extension == ".yuv" && input.model != ColourModel::YUV) {
    return nearestY4mFormat(input);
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
    return nearestPngFormat(info);
  }
  return container == Container::Y4m ? nearestY4mFormat(info) : forRaw(extensionOf(output), info);
}

}  // namespace tools
