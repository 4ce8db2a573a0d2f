// ferry-flow: the optical flow between two pictures, or along a video.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <ferry/ferry.hpp>

#include "command_line.hpp"
#include "flow/flow_file.hpp"
#include "io/container.hpp"
#include "io/progress.hpp"
#include "io/video_reader.hpp"

namespace tools {
namespace {

constexpr const char* kProgram = "ferry-flow";

struct FlowSlot {
  ferry::UniqueFrame picture;
  /// From the picture before.
  ferry::UniqueField<ferry::FlowVector> dense;
  ferry::UniqueHostBuffer<ferry::FlowVector> vectors;
};

ferry::Status writeFlow(const FlowOptions& options, std::size_t pair, const ferry::FieldShape& shape,
                        std::span<const ferry::FlowVector> vectors) {
  std::string path = options.output;
  if (options.isVideo()) {
    path.insert(path.size() - extensionOf(path).size(), fmt::format("-{:04}", pair));
  }
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(path, options.inputs));
  FERRY_TRY(containerOf(path) == Container::Png
                ? writeColourWheel(file, shape, vectors, options.fullAt.value_or(longestOf(vectors)))
                : writeFlo(file, shape, vectors));
  return file.commit();
}

/// Pictures take turns in two slots, so each of a pair of PNGs has its own, in its own format.
ferry::Status track(const FlowOptions& options, std::vector<VideoReader>& inputs) {
  const ferry::FieldShape shape{inputs[0].spec().width, inputs[0].spec().height};
  const ferry::FlowSpec spec{.width = shape.width,
                             .height = shape.height,
                             .grid = options.grid.value_or(options.quality == ferry::FlowQuality::Fast ? 4 : 1),
                             .quality = options.quality,
                             .engine = options.engine,
                             .temporalHints = options.isVideo()};
  FERRY_TRY_ASSIGN(ferry::FlowSession session, ferry::FlowSession::create(spec));
  fmt::print(stderr, "{}: using the {} engine\n", kProgram,
             session.spec().engine == ferry::FlowEngine::Hardware ? "hardware" : "portable");
  FERRY_TRY_ASSIGN(const auto coarse, ferry::uniqueField<ferry::FlowVector>(spec.fieldShape(), "flow on its grid"));
  std::array<FlowSlot, 2> slots;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    FERRY_TRY(slots[slot].picture.alloc(inputs[slot % inputs.size()].spec(), "input", ferry::FrameStorage::Pinned));
    FERRY_TRY(slots[slot].dense.alloc(shape, "flow"));
    FERRY_TRY(slots[slot].vectors.alloc(shape.width * shape.height, "flow"));
  }

  std::size_t pushed = 0;
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    FERRY_TRY_ASSIGN(const ferry::Frame gray, session.nextInput(stream));
    FERRY_TRY(ferry::convert(gray, slots[slot].picture, stream));
    ++pushed;
    return session.push(gray, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) {
    FERRY_TRY(pushed < 2 ? ferry::memsetToZeroAsync(coarse->cells(), stream) : session.estimate(coarse, stream));
    return ferry::convert(slots[slot].dense, coarse, stream);
  };
  const auto download = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].vectors, slots[slot].dense->cells(), stream);
  };
  FERRY_TRY_ASSIGN(ferry::FrameRing ring,
                   ferry::FrameRing::create({slots.size(), upload, work, download, /*record=*/false}));

  Progress progress(options.isVideo() ? inputs[0].frameCount() : std::nullopt);
  const auto read = [&](std::size_t slot) { return inputs[slot % inputs.size()].readFrame(slots[slot].picture); };
  const auto write = [&](const ferry::FinishedFrame& frame) {
    progress.frameDone();
    return frame.number == 0 ? ferry::Status::OK()
                             : writeFlow(options, frame.number - 1, shape, slots[frame.slot].vectors->span());
  };
  FERRY_TRY(ring.run(read, write));
  if (pushed < 2) {
    return inputError(options.inputs[0], "flow takes two frames, and it has {}", pushed);
  }
  progress.finish();
  return ferry::Status::OK();
}

ferry::Status findFlow(const FlowOptions& options) {
  if (const std::string extension = extensionOf(options.output); extension != ".flo" && extension != ".png") {
    return inputError(options.output, "the output must be named .flo or .png");
  }
  std::vector<VideoReader> inputs;
  for (const std::string& path : options.inputs) {
    if (!mayBeEncoded(path) && containerOf(path) != (options.isVideo() ? Container::Y4m : Container::Png)) {
      return inputError(path, "the input must be two .png pictures or one .y4m video{}", orEncoded());
    }
    FERRY_TRY_ASSIGN(VideoReader input, VideoReader::open(path));
    if (!options.isVideo() && !input.isStill()) {
      return inputError(path, "it is a video; give one video, or two pictures");
    }
    inputs.push_back(std::move(input));
  }
  const ferry::FrameSpec& first = inputs.front().spec();
  const ferry::FrameSpec& second = inputs.back().spec();
  if (first.width != second.width || first.height != second.height) {
    return inputError(options.inputs[1], "it is {}x{}, and {} is {}x{}", second.width, second.height, options.inputs[0],
                      first.width, first.height);
  }
  return track(options, inputs);
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kProgram, tools::findFlow(tools::parseFlowOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kProgram, exception);
}
