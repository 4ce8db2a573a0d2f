// ferry-flow: the optical flow between two pictures, or along a video.

#include <CLI/CLI.hpp>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <ferry/ferry.hpp>

#include "flow/flow_file.hpp"
#include "io/container.hpp"
#include "io/progress.hpp"
#include "io/video_reader.hpp"

namespace examples {
namespace {

constexpr const char* kFlowProgram = "ferry-flow";

struct FlowOptions {
  std::vector<std::string> inputs;
  std::string output;
  ferry::FlowEngine engine = ferry::FlowEngine::Auto;
  ferry::FlowQuality quality = ferry::FlowQuality::Default;
  std::optional<std::size_t> grid;
  std::optional<float> fullAt;
};

/// Takes pictures one after the other, and gives the flow between the last two at every pixel.
class Tracker {
 public:
  ferry::Status open(const FlowOptions& options, const ferry::FrameSpec& first) {
    FERRY_TRY_ASSIGN(session_, ferry::FlowSession::create({
                                   .width = first.width,
                                   .height = first.height,
                                   .grid = options.grid.value_or(options.quality == ferry::FlowQuality::Fast ? 4 : 1),
                                   .quality = options.quality,
                                   .engine = options.engine,
                                   .temporalHints = options.inputs.size() == 1,
                               }));
    fmt::print(stderr, "{}: using the {} engine\n", kFlowProgram,
               session_.spec().engine == ferry::FlowEngine::Hardware ? "hardware" : "portable");
    FERRY_TRY_ASSIGN(stream_, ferry::UniqueStream::create());
    FERRY_TRY(coarse_.alloc(session_.spec().fieldShape(), "flow on its grid"));
    FERRY_TRY(dense_.alloc(shape(), "flow"));
    return vectors_.alloc(first.width * first.height, "flow to write");
  }

  ferry::FieldShape shape() const { return {session_.spec().width, session_.spec().height}; }

  /// False at the end of the input.
  ferry::PotentialValue<bool> pushFrom(VideoReader& input) {
    FERRY_TRY(stream_->synchronize());
    FERRY_TRY(pixels_.recreate(input.spec().packedBytes(), "input"));
    FERRY_TRY_ASSIGN(const bool read, input.readFrame(pixels_->span()));
    if (read) {
      FERRY_TRY_ASSIGN(const ferry::Frame picture, ferry::Frame::wrap(input.spec(), pixels_));
      FERRY_TRY_ASSIGN(const ferry::Frame gray, session_.nextInput(stream_));
      FERRY_TRY(ferry::convert(gray, picture, stream_));
      FERRY_TRY(session_.push(gray, stream_));
    }
    return read;
  }

  ferry::PotentialValue<std::span<const ferry::FlowVector>> estimate() {
    FERRY_TRY(session_.estimate(coarse_, stream_));
    FERRY_TRY(ferry::convert(dense_, coarse_, stream_));
    FERRY_TRY(ferry::memcpyBlocking(vectors_, dense_->cells(), stream_));
    return std::span<const ferry::FlowVector>(vectors_->span());
  }

 private:
  ferry::FlowSession session_;
  ferry::UniqueStream stream_;
  ferry::UniqueHostBuffer<std::byte> pixels_;
  ferry::UniqueField<ferry::FlowVector> coarse_, dense_;
  ferry::UniqueHostBuffer<ferry::FlowVector> vectors_;
};

ferry::Status writeFlow(const FlowOptions& options, const std::string& path, Tracker& tracker) {
  FERRY_TRY_ASSIGN(OutputFile file, OutputFile::create(path, options.inputs));
  FERRY_TRY_ASSIGN(const std::span<const ferry::FlowVector> vectors, tracker.estimate());
  FERRY_TRY(containerOf(path) == Container::Png
                ? writeColourWheel(file, tracker.shape(), vectors, options.fullAt.value_or(longestOf(vectors)))
                : writeFlo(file, tracker.shape(), vectors));
  return file.commit();
}

ferry::Status flowOfPair(const FlowOptions& options) {
  FERRY_TRY_ASSIGN(VideoReader first, VideoReader::open(options.inputs[0]));
  FERRY_TRY_ASSIGN(VideoReader second, VideoReader::open(options.inputs[1]));
  if (first.spec().width != second.spec().width || first.spec().height != second.spec().height) {
    return inputError(options.inputs[1], "it is {}x{}, and {} is {}x{}", second.spec().width, second.spec().height,
                      options.inputs[0], first.spec().width, first.spec().height);
  }
  Tracker tracker;
  FERRY_TRY(tracker.open(options, first.spec()));
  FERRY_TRY(tracker.pushFrom(first));
  FERRY_TRY(tracker.pushFrom(second));
  return writeFlow(options, options.output, tracker);
}

ferry::Status flowOfVideo(const FlowOptions& options) {
  FERRY_TRY_ASSIGN(VideoReader video, VideoReader::open(options.inputs[0]));
  Tracker tracker;
  FERRY_TRY(tracker.open(options, video.spec()));
  FERRY_TRY_ASSIGN(bool more, tracker.pushFrom(video));
  FERRY_TRY_ASSIGN(more, more ? tracker.pushFrom(video) : false);
  if (!more) {
    return inputError(options.inputs[0], "flow takes two frames, and it has fewer");
  }
  const std::string extension = std::filesystem::path(options.output).extension();
  const std::string stem = options.output.substr(0, options.output.size() - extension.size());
  Progress progress;
  for (std::size_t pair = 0; more; ++pair) {
    // Whether a number is needed is known only once the next frame is, so every name has one.
    FERRY_TRY(writeFlow(options, fmt::format("{}-{:04}{}", stem, pair, extension), tracker));
    progress.frameDone();
    FERRY_TRY_ASSIGN(more, tracker.pushFrom(video));
  }
  progress.finish();
  return ferry::Status::OK();
}

ferry::Status findFlow(const FlowOptions& options) {
  if (const std::string extension = extensionOf(options.output); extension != ".flo" && extension != ".png") {
    return inputError(options.output, "the output must be named .flo or .png");
  }
  const bool pair = options.inputs.size() == 2;
  for (const std::string& input : options.inputs) {
    if (containerOf(input) != (pair ? Container::Png : Container::Y4m)) {
      return inputError(input, "the input must be two .png pictures or one .y4m video");
    }
  }
  return pair ? flowOfPair(options) : flowOfVideo(options);
}

/// An option that takes one of the words, in either case.
template <typename Choice>
void addChoice(CLI::App& app, const std::string& name, Choice& choice, const std::map<std::string, Choice>& words,
               const std::string& help) {
  app.add_option_function<std::string>(
         name, [&choice, words](const std::string& word) { choice = words.at(word); }, help)
      ->transform(CLI::IsMember(words, CLI::ignore_case));
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  using ferry::FlowEngine;
  using ferry::FlowQuality;
  examples::FlowOptions options;
  CLI::App app("Finds the optical flow from one PNG to another, or between the frames of a Y4M video.");
  app.add_option("inputs", options.inputs, "Two PNGs, or one Y4M video; - is standard input")
      ->required()
      ->expected(1, 2);
  app.add_option("-o,--output", options.output,
                 "Middlebury .flo or a colour-wheel .png. For a video, OUT.flo becomes OUT-0000.flo and so on")
      ->required();
  examples::addChoice(
      app, "--engine", options.engine,
      {{"auto", FlowEngine::Auto}, {"hardware", FlowEngine::Hardware}, {"portable", FlowEngine::Portable}},
      "The default is auto");
  examples::addChoice(app, "--quality", options.quality,
                      {{"fast", FlowQuality::Fast}, {"default", FlowQuality::Default}, {"best", FlowQuality::Best}},
                      "The default is default");
  app.add_option("--grid", options.grid, "The engine's, before upsampling; by default 4 for fast, and else 1")
      ->check(CLI::IsMember({1, 2, 4}));
  app.add_option("--full-at", options.fullAt, "The pixels of motion that get full colour; by default the most found")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  return examples::exitCode(examples::kFlowProgram, examples::findFlow(options));
} catch (const std::exception& exception) {
  return examples::exitCode(examples::kFlowProgram, exception);
}
