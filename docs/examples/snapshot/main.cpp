// ferry-snapshot: the first frame of a video as a picture, for the demo.

#include <png.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <vector>

#include "io/errors.hpp"
#include "io/y4m.hpp"

namespace examples {
namespace {

/// By BT.709.
std::vector<std::uint8_t> toRgb(const Y4mHeader& header, const std::vector<std::uint8_t>& frame) {
  const Y4mSampling& sampling = header.sampling;
  const std::vector<ferry::Layout2D> planes = header.planes();
  const auto sample = [&](std::size_t plane, std::size_t x, std::size_t y) {
    std::size_t at = y * planes[plane].widthBytes + x * sampling.sampleBytes();
    for (std::size_t earlier = 0; earlier < plane; ++earlier) {
      at += planes[earlier].widthBytes * planes[earlier].height;
    }
    return std::ldexp(frame[at] + (sampling.bits > 8 ? frame[at + 1] * 256 : 0), 8 - sampling.bits);
  };
  const bool full = header.fullRange.value_or(false);
  std::vector<std::uint8_t> rgb;
  for (std::size_t y = 0; y < header.height; ++y) {
    for (std::size_t x = 0; x < header.width; ++x) {
      const auto chroma = [&](std::size_t plane) {
        const double level =
            sampling.hasChroma ? sample(plane, x / sampling.chromaStepX, y / sampling.chromaStepY) : 128;
        return (level - 128) * (full ? 1 : 255.0 / 224);
      };
      const double luma = full ? sample(0, x, y) : (sample(0, x, y) - 16) * 255 / 219;
      for (const double tint : {1.5748 * chroma(2), -0.1873 * chroma(1) - 0.4681 * chroma(2), 1.8556 * chroma(1)}) {
        rgb.push_back(static_cast<std::uint8_t>(std::lround(std::clamp(luma + tint, 0.0, 255.0))));
      }
    }
  }
  return rgb;
}

ferry::Status snapshot(const std::string& input, const std::string& path) {
  FERRY_TRY_ASSIGN(Y4mReader video, Y4mReader::open(input));
  std::vector<std::uint8_t> frame(video.header().frameBytes());
  FERRY_TRY(video.readFrame(std::as_writable_bytes(std::span(frame))));
  FERRY_TRY_ASSIGN(OutputFile output, OutputFile::create(path, {&input, 1}));
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(video.header().width);
  image.height = static_cast<png_uint_32>(video.header().height);
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_stdio(&image, output.stream(), 0, toRgb(video.header(), frame).data(), 0, nullptr) == 0) {
    return {ferry::Origin::Output, ferry::ErrType::RuntimeError, path + ": " + image.message};
  }
  return output.commit();
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  std::string input;
  std::string output;
  CLI::App app("Writes the first frame of a Y4M video as a PNG.");
  app.add_option("input", input, "The video")->required();
  app.add_option("-o,--output", output, "The picture")->required();
  CLI11_PARSE(app, argc, argv);
  return examples::exitCode("ferry-snapshot", examples::snapshot(input, output));
} catch (const std::exception& exception) {
  return examples::exitCode("ferry-snapshot", exception);
}
