// ferry-mosaic: a multi-camera video wall.

#include <algorithm>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "io/container.hpp"
#include "io/errors.hpp"
#include "io/progress.hpp"
#include "mosaic/wall.hpp"

namespace tools {
namespace {

constexpr const char* kProgram = "ferry-mosaic";

ferry::Status checkMatches(const Y4mReader& input, const Y4mReader& first) {
  const Y4mHeader& header = input.header();
  const Y4mHeader& wanted = first.header();
  if (header.width % header.sampling.chromaStepX != 0 || header.height % header.sampling.chromaStepY != 0) {
    return inputError(input.name(), "its size {}x{} is odd, so its subsampled chroma cannot be tiled", header.width,
                      header.height);
  }
  if (header.width != wanted.width || header.height != wanted.height) {
    return inputError(input.name(), "its size is {}x{}, but that of {} is {}x{}", header.width, header.height,
                      first.name(), wanted.width, wanted.height);
  }
  if (header.sampling != wanted.sampling) {
    return inputError(input.name(), "its format is C{}, but that of {} is C{}", header.colourSpace, first.name(),
                      wanted.colourSpace);
  }
  if (header.fullRange.value_or(false) != wanted.fullRange.value_or(false)) {
    fmt::print(stderr, "{}: warning: {} and {} differ in colour range; the samples are copied as they are\n", kProgram,
               input.name(), first.name());
  }
  if (header.frameRate != wanted.frameRate) {
    fmt::print(stderr, "{}: warning: {} has the frame rate {}; the wall takes {} from {}\n", kProgram, input.name(),
               header.frameRate, wanted.frameRate, first.name());
  }
  return ferry::Status::OK();
}

ferry::PotentialValue<std::vector<Y4mReader>> openInputs(const std::vector<std::string>& paths) {
  if (std::ranges::count(paths, "-") > 1) {
    return inputError("standard input", "it can be only one of the inputs");
  }
  std::vector<Y4mReader> inputs;
  for (const std::string& path : paths) {
    FERRY_TRY_ASSIGN(Y4mReader input, Y4mReader::open(path));
    inputs.push_back(std::move(input));
    FERRY_TRY(checkMatches(inputs.back(), inputs.front()));
  }
  return inputs;
}

/// False once any input has ended.
ferry::PotentialValue<bool> readFrame(std::vector<Y4mReader>& inputs, const Wall& wall, std::size_t slot) {
  ferry::Status damage;
  for (std::size_t camera = 0; camera < inputs.size(); ++camera) {
    const ferry::PotentialValue<bool> read = inputs[camera].readFrame(wall.input(slot, camera));
    if (read.ok() && !read.value()) {
      return false;  // what the others have from here on is never used
    }
    damage = damage.ok() ? read.status() : damage;
  }
  FERRY_TRY(damage);
  return true;
}

ferry::Status makeMosaic(const MosaicOptions& options) {
  FERRY_TRY(checkY4mName(options.output));
  FERRY_TRY_ASSIGN(std::vector<Y4mReader> inputs, openInputs(options.inputs));
  FERRY_TRY_ASSIGN(OutputFile output, OutputFile::create(options.output, options.inputs));
  FERRY_TRY_ASSIGN(Wall wall, Wall::create(inputs.front().header(), inputs.size(), options.columns));
  FERRY_TRY(writeY4mHeader(output, wall.header()));

  Progress progress;
  const auto write = [&](const ferry::FinishedFrame& frame) {
    progress.frameDone();
    return writeY4mFrame(output, wall.output(frame.slot));
  };
  FERRY_TRY(wall.ring().run([&](std::size_t slot) { return readFrame(inputs, wall, slot); }, write));
  FERRY_TRY(output.commit());
  progress.finish();
  return ferry::Status::OK();
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kProgram, tools::makeMosaic(tools::parseMosaicOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kProgram, exception);
}
