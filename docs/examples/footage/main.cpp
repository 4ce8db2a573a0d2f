// ferry-footage: makes up a camera's video for the demo, with a kernel of its own.

#include <CLI/CLI.hpp>
#include <vector>

#include "footage/paint.hpp"
#include "io/errors.hpp"
#include "io/y4m.hpp"

namespace examples {
namespace {

ferry::Status film(const std::string& path, int camera, int frames) {
  const Y4mHeader header{.width = 640, .height = 360, .scanTags = " Ip A1:1"};
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY_ASSIGN(const auto picture, ferry::uniqueBuffer<std::byte>(header.frameBytes(), "picture"));
  std::vector<std::byte> bytes(header.frameBytes());
  FERRY_TRY_ASSIGN(OutputFile output, OutputFile::create(path));
  FERRY_TRY(writeY4mHeader(output, header));
  for (int frame = 0; frame < frames; ++frame) {
    int index = 0;
    for (const ferry::Buffer2D& plane : header.planesIn(picture.borrow())) {
      FERRY_TRY(paint(plane, index++, camera, frame, stream));
    }
    FERRY_TRY(ferry::memcpyBlocking(bytes, picture, stream));
    FERRY_TRY(writeY4mFrame(output, bytes));
  }
  return output.commit();
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  std::string output;
  int camera = 0;
  int frames = 100;
  CLI::App app("Makes up a 640x360 Y4M video.");
  app.add_option("-o,--output", output, "The video to write; - is standard output")->required();
  app.add_option("--camera", camera, "Each number gives another colour and path");
  app.add_option("--frames", frames, "The length")->check(CLI::PositiveNumber)->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  return examples::exitCode("ferry-footage", examples::film(output, camera, frames));
} catch (const std::exception& exception) {
  return examples::exitCode("ferry-footage", exception);
}
