// ferry-convert: changes the pixel format of raw video, Y4M or PNG.

#include <CLI/CLI.hpp>
#include <array>
#include <map>
#include <optional>
#include <string>

#include <ferry/ferry.hpp>

#include "io/progress.hpp"
#include "io/video_reader.hpp"
#include "io/video_writer.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::FrameSpec;

constexpr const char* kProgram = "ferry-convert";

/// A word that was not given is empty.
struct Options {
  std::string input, output, from, to, size, matrix, range, chroma;
};

ferry::PotentialValue<std::optional<FrameSpec>> rawSpecOf(const Options& options) {
  if (options.from.empty()) {
    return std::optional<FrameSpec>();
  }
  FrameSpec spec;
  FERRY_TRY_ASSIGN(spec.format, ferry::parsePixelFormat(options.from));
  FERRY_TRY_ASSIGN(std::tie(spec.width, spec.height), parseSize(options.size));
  return std::optional(spec);
}

std::optional<ferry::ColourRange> rangeOf(const Options& options) {
  if (options.range.empty()) {
    return std::nullopt;
  }
  return options.range == "full" ? ferry::ColourRange::Full : ferry::ColourRange::Limited;
}

/// The tags of the YUV side: from the flags, else the header, else the defaults, which are then named.
ferry::ColourTags colourFor(const Options& options, const VideoReader& input, ferry::PixelFormat to) {
  const std::map<std::string, ferry::ColourMatrix> matrices{{"bt601", ferry::ColourMatrix::BT601},
                                                            {"bt709", ferry::ColourMatrix::BT709},
                                                            {"bt2020", ferry::ColourMatrix::BT2020}};
  const ColourModel source = ferry::describe(input.spec().format).model;
  const ColourModel result = ferry::describe(to).model;
  ferry::ColourTags colour = input.spec().colour;

  const bool isColourSource = source == ColourModel::RGB || source == ColourModel::Bayer;
  if (!options.matrix.empty()) {
    colour.matrix = matrices.at(options.matrix);
  } else if (isColourSource ? result != ColourModel::RGB : source == ColourModel::YUV && result == ColourModel::RGB) {
    fmt::print(stderr, "{}: using the default matrix, bt709; see --matrix\n", kProgram);
  }
  if (const std::optional range = rangeOf(options)) {
    colour.range = *range;
  } else if (source == ColourModel::YUV ? !input.tags().fullRange : result == ColourModel::YUV) {
    fmt::print(stderr, "{}: using the default range, limited; see --range\n", kProgram);
  }
  return colour;
}

/// One frame on its way.
struct Slot {
  ferry::UniqueFrame in, uploaded, converted, out;
};

ferry::Status convertAll(VideoReader& input, const FrameSpec& from, VideoWriter& output, const FrameSpec& to,
                         ferry::ChromaFilter filter) {
  std::array<Slot, 2> slots;
  for (Slot& slot : slots) {
    FERRY_TRY(slot.in.alloc(from, "input", ferry::FrameStorage::Pinned));
    FERRY_TRY(slot.uploaded.alloc(from, "input"));
    FERRY_TRY(slot.converted.alloc(to, "output"));
    FERRY_TRY(slot.out.alloc(to, "output", ferry::FrameStorage::Pinned));
  }
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].uploaded, slots[slot].in, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::convert(slots[slot].converted, slots[slot].uploaded, stream, filter);
  };
  const auto download = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].out, slots[slot].converted, stream);
  };
  FERRY_TRY_ASSIGN(ferry::FrameRing ring, ferry::FrameRing::create({slots.size(), upload, work, download}));

  Progress progress;
  const auto read = [&](std::size_t slot) { return output.isFull() ? false : input.readFrame(slots[slot].in); };
  const auto write = [&](const ferry::FinishedFrame& frame) {
    if (output.isFull()) {
      fmt::print(stderr, "{}: a PNG holds one picture, so only the first frame is written\n", kProgram);
      return ferry::Status::OK();
    }
    progress.frameDone();
    return output.writeFrame(slots[frame.slot].out);
  };
  FERRY_TRY(ring.run(read, write));
  FERRY_TRY(output.commit());
  progress.finish();
  return ferry::Status::OK();
}

ferry::Status convertVideo(const Options& options) {
  FERRY_TRY_ASSIGN(const ferry::PixelFormat format, ferry::parsePixelFormat(options.to));
  FERRY_TRY_ASSIGN(const std::optional<FrameSpec> raw, rawSpecOf(options));
  FERRY_TRY_ASSIGN(VideoReader input, VideoReader::open(options.input, raw, rangeOf(options)));
  FrameSpec from = input.spec();
  from.colour = colourFor(options, input, format);
  FrameSpec to{format, from.width, from.height, from.colour};
  const ferry::Subsampling before = ferry::describe(from.format).chroma;
  if (before.x == 1) {
    to.colour.siting = ferry::ChromaSiting::Centre;  // where averaging puts it
  }
  const std::string& scan = input.tags().scanTags;
  if (before.y != ferry::describe(format).chroma.y &&
      (scan.find(" It") != std::string::npos || scan.find(" Ib") != std::string::npos)) {
    fmt::print(stderr, "{}: warning: the video is interlaced, and its chroma is resampled as if it were not\n",
               kProgram);
  }
  FERRY_TRY_ASSIGN(VideoWriter output, VideoWriter::create(options.output, to, input.tags(), {&options.input, 1}));
  return convertAll(input, from, output, to,
                    options.chroma == "bilinear" ? ferry::ChromaFilter::Bilinear : ferry::ChromaFilter::Nearest);
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  tools::Options options;
  const auto oneOf = [](const std::vector<std::string>& words) { return CLI::IsMember(words, CLI::ignore_case); };
  CLI::App app("Changes the pixel format of raw video, Y4M or PNG, which it tells by their extensions.");
  app.add_option("input", options.input, "The file to read; - is standard input")->required();
  app.add_option("-o,--output", options.output, "The file to write; - is standard output")->required();
  app.add_option("--to", options.to, "The output's format, by FFmpeg's name, such as nv12 or rgb24")->required();
  CLI::Option* const from = app.add_option("--from", options.from, "The format of raw input");
  from->needs(app.add_option("--size", options.size, "The size of raw input, such as 1920x1080")->needs(from));
  app.add_option("--matrix", options.matrix, "Of the YUV side; the default is bt709")
      ->transform(oneOf({"bt601", "bt709", "bt2020"}));
  app.add_option("--range", options.range, "Of the YUV side; the default is the Y4M header's, or else limited")
      ->transform(oneOf({"limited", "full"}));
  app.add_option("--chroma", options.chroma, "How chroma is upsampled; the default is nearest")
      ->transform(oneOf({"nearest", "bilinear"}));
  CLI11_PARSE(app, argc, argv);
  return tools::exitCode(tools::kProgram, tools::convertVideo(options));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kProgram, exception);
}
