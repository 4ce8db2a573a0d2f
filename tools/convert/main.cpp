// ferry-convert: changes the pixel format of raw video, Y4M or PNG.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>

#include <ferry/ferry.hpp>

#include "command_line.hpp"
#include "io/container.hpp"
#include "io/errors.hpp"
#include "io/progress.hpp"
#include "io/video_reader.hpp"
#include "io/video_writer.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::FrameSpec;

constexpr const char* kProgram = "ferry-convert";

ferry::PotentialValue<std::optional<FrameSpec>> rawSpecOf(const ConvertOptions& options) {
  if (options.from.empty()) {
    return std::optional<FrameSpec>();
  }
  FrameSpec spec;
  FERRY_TRY_ASSIGN(spec.format, ferry::parsePixelFormat(options.from));
  FERRY_TRY_ASSIGN(std::tie(spec.width, spec.height), parseSize(options.size));
  return std::optional(spec);
}

std::optional<ferry::ColourRange> rangeOf(const ConvertOptions& options) {
  if (options.range.empty()) {
    return std::nullopt;
  }
  return options.range == "full" ? ferry::ColourRange::Full : ferry::ColourRange::Limited;
}

ferry::ColourMatrix matrixFor(const ConvertOptions& options, const FrameSpec& input, ferry::PixelFormat to) {
  const std::map<std::string, ferry::ColourMatrix> matrices{{"bt601", ferry::ColourMatrix::BT601},
                                                            {"bt709", ferry::ColourMatrix::BT709},
                                                            {"bt2020", ferry::ColourMatrix::BT2020}};
  if (!options.matrix.empty()) {
    return matrices.at(options.matrix);
  }
  const ColourModel source = ferry::describe(input.format).model;
  const ColourModel result = ferry::describe(to).model;
  const bool isColourSource = source == ColourModel::RGB || source == ColourModel::Bayer;
  if (isColourSource ? result != ColourModel::RGB : source == ColourModel::YUV && result == ColourModel::RGB) {
    fmt::print(stderr, "{}: using the default matrix, bt709; see --matrix\n", kProgram);
  }
  return input.colour.matrix;
}

/// For the YUV sides whose names give none: from the flag, else the header, else the default, which is then named.
ferry::PotentialValue<ferry::ColourRange> openRangeFor(const ConvertOptions& options, const VideoReader& input,
                                                       const ferry::FormatName& from, const ferry::FormatName& to) {
  const auto isOpen = [](const ferry::FormatName& side) {
    return ferry::describe(side.format).model == ColourModel::YUV && !side.range;
  };
  const std::optional flag = rangeOf(options);
  if (flag == ferry::ColourRange::Limited && (from.range || to.range) && !isOpen(from) && !isOpen(to)) {
    return inputError("--range", "it is limited, but {} is full range", from.range ? options.from : options.to);
  }
  if (!flag && (isOpen(from) ? !input.tags().fullRange : isOpen(to))) {
    fmt::print(stderr, "{}: using the default range, limited; see --range\n", kProgram);
  }
  return flag.value_or(input.spec().colour.range);
}

ferry::ChromaSiting sitingOr(const std::string& flag, ferry::ChromaSiting otherwise) {
  const std::map<std::string, ferry::ChromaSiting> sitings{{"left", ferry::ChromaSiting::Left},
                                                           {"centre", ferry::ChromaSiting::Centre},
                                                           {"topleft", ferry::ChromaSiting::TopLeft}};
  return flag.empty() ? otherwise : sitings.at(flag);
}

bool saysInterlaced(const VideoReader& input) {
  const std::string& tags = input.tags().scanTags;
  return tags.find(" It") != std::string::npos || tags.find(" Ib") != std::string::npos;
}

/// A header's word is followed where it can be; the flag's always, so that the library says why not.
ferry::Scan scanFor(const ConvertOptions& options, const VideoReader& input, ferry::PixelFormat to) {
  const bool inHeader = saysInterlaced(input);
  if (options.interlaced || (inHeader && input.spec().height % 4 == 0)) {
    return ferry::Scan::Interlaced;
  }
  if (inHeader && ferry::describe(input.spec().format).chroma.y != ferry::describe(to).chroma.y) {
    fmt::print(stderr,
               "{}: warning: the video is interlaced, but its height is no multiple of 4, so its chroma is "
               "resampled as if it were not\n",
               kProgram);
  }
  return ferry::Scan::Progressive;
}

ferry::PotentialValue<ferry::ConvertOptions> conversionFor(const ConvertOptions& options) {
  const bool bilinear = options.chroma == "bilinear";
  if (!bilinear && !options.siting.empty()) {
    return inputError("--siting", "only --chroma bilinear moves chroma to a siting");
  }
  const auto [red, green, blue] = options.whiteBalance;
  return ferry::ConvertOptions{bilinear ? ferry::ChromaFilter::Bilinear : ferry::ChromaFilter::Nearest,
                               {options.demosaic == "malvar" ? ferry::Demosaic::Malvar : ferry::Demosaic::Bilinear,
                                options.blackLevel,
                                {red, green, blue}}};
}

/// Says what a reader of the file will not learn from its header.
void warnOfLostTags(const ConvertOptions& options, const VideoReader& input, const FrameSpec& to) {
  const ferry::PixelFormatInfo& info = ferry::describe(to.format);
  const bool toY4m = containerOf(options.output) == Container::Y4m &&
                     std::ranges::count(kY4mFormats, to.format, &Y4mFormat::format) > 0;
  if (toY4m && options.chroma == "bilinear" && info.chroma.x == 2 && to.format != ferry::PixelFormat::I420 &&
      to.colour.siting != ferry::ChromaSiting::Left) {
    fmt::print(stderr,
               "{}: warning: Y4M cannot record the siting of {}, and will be read as left-sited; see --siting\n",
               kProgram, info.name);
  }
  if (toY4m && options.interlaced && info.chroma.y == 2 && !saysInterlaced(input)) {
    fmt::print(
        stderr,
        "{}: warning: the order of the fields is not known, so the Y4M header does not say that it is interlaced\n",
        kProgram);
  }
}

/// One frame on its way.
struct Slot {
  ferry::UniqueFrame in, uploaded, converted, out;
};

ferry::Status convertAll(VideoReader& input, const FrameSpec& from, VideoWriter& output, const FrameSpec& to,
                         const ferry::ConvertOptions& how) {
  std::array<Slot, 2> slots;
  for (Slot& slot : slots) {
    FERRY_TRY(slot.in.alloc(from, "input", ferry::FrameStorage::Pinned));
    FERRY_TRY(slot.uploaded.alloc(from, "input"));
    FERRY_TRY(slot.converted.alloc(to, "output"));
    FERRY_TRY(slot.out.alloc(to, "output", ferry::FrameStorage::Pinned));
  }
  // Outside the ring, a refusal says only what is wrong.
  FERRY_TRY(
      ferry::convert(slots[0].converted->crop({}), slots[0].uploaded->crop({}), ferry::Stream::getDefault(), how));
  const auto upload = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::memcpyAsync(slots[slot].uploaded, slots[slot].in, stream);
  };
  const auto work = [&](std::size_t slot, ferry::Stream stream) {
    return ferry::convert(slots[slot].converted, slots[slot].uploaded, stream, how);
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

ferry::Status convertVideo(const ConvertOptions& options) {
  FERRY_TRY_ASSIGN(const ferry::FormatName toName, ferry::parseFormatName(options.to));
  FERRY_TRY_ASSIGN(const ferry::ConvertOptions how, conversionFor(options));
  FERRY_TRY_ASSIGN(const std::optional<FrameSpec> raw, rawSpecOf(options));
  FERRY_TRY_ASSIGN(VideoReader input, VideoReader::open(options.input, raw, rangeOf(options)));
  FrameSpec from = input.spec();
  FERRY_TRY_ASSIGN(const ferry::FormatName fromName,
                   raw ? ferry::parseFormatName(options.from) : ferry::FormatName{from.format});
  from.colour.matrix = matrixFor(options, from, toName.format);
  FERRY_TRY_ASSIGN(const ferry::ColourRange range, openRangeFor(options, input, fromName, toName));
  if (!options.demosaic.empty() && ferry::describe(from.format).model != ColourModel::Bayer) {
    return inputError("--demosaic", "it is for Bayer, and the input is {}", ferry::describe(from.format).name);
  }
  from.colour.siting = sitingOr(options.inputSiting, from.colour.siting);
  from.colour.scan = scanFor(options, input, toName.format);
  FrameSpec to{toName.format, from.width, from.height, from.colour};
  from.colour.range = fromName.range.value_or(range);
  to.colour.range = toName.range.value_or(range);
  // Averaging puts new chroma at the centre.
  const bool subsampled = ferry::describe(from.format).chroma.x == 2;
  to.colour.siting = sitingOr(options.siting, subsampled ? from.colour.siting : ferry::ChromaSiting::Centre);
  FERRY_TRY_ASSIGN(VideoWriter output, VideoWriter::create(options.output, to, input.tags(), {&options.input, 1}));
  warnOfLostTags(options, input, to);
  return convertAll(input, from, output, to, how);
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kProgram, tools::convertVideo(tools::parseConvertOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kProgram, exception);
}
