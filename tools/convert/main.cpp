// ferry-convert: changes the pixel format, the colours and the size of a video or a picture.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include <ferry/ferry.hpp>

#include "command_line.hpp"
#include "convert/colours.hpp"
#include "convert/default_format.hpp"
#include "convert/pipeline.hpp"
#include "convert/scaling.hpp"
#include "io/container.hpp"
#include "io/errors.hpp"
#include "io/video_reader.hpp"
#include "io/video_writer.hpp"

namespace tools {
namespace {

using ferry::ColourModel;
using ferry::FrameSpec;

ferry::PotentialValue<std::optional<FrameSpec>> rawSpecOf(const ConvertOptions& options) {
  if (options.from.empty()) {
    return std::optional<FrameSpec>();
  }
  FrameSpec spec;
  FERRY_TRY_ASSIGN(spec.format, ferry::parsePixelFormat(options.from));
  FERRY_TRY_ASSIGN(std::tie(spec.width, spec.height), parseSize(options.size));
  return std::optional(spec);
}

/// The input as it is stored.
VideoFacts factsOf(VideoReader& input) {
  return input.decoder() != nullptr ? input.decoder()->facts()
                                    : VideoFacts{.stored = input.spec(), .tags = input.tags()};
}

/// A header's word is followed where it can be; the flag's always, so that the library says why not.
ferry::Scan scanFor(const ConvertOptions& options, const VideoFacts& input, ferry::PixelFormat to) {
  const bool inHeader = input.tags.saysInterlaced();
  if (options.interlaced || (inHeader && input.stored.height % 4 == 0)) {
    return ferry::Scan::Interlaced;
  }
  if (inHeader && ferry::describe(input.stored.format).chroma.y != ferry::describe(to).chroma.y) {
    fmt::print(stderr,
               "{}: warning: the video is interlaced, but its height is no multiple of 4, so its chroma is "
               "resampled as if it were not\n",
               kConvertProgram);
  }
  return ferry::Scan::Progressive;
}

ferry::PotentialValue<ferry::ConvertOptions> conversionFor(const ConvertOptions& options, bool resizes) {
  // FFmpeg's files record their siting, so it is followed unless the flag says otherwise.
  const bool hasSiting =
      containerOf(options.output) == Container::Encoded || (options.from.empty() && mayBeEncoded(options.input));
  const bool bilinear = options.chroma.empty() ? hasSiting : options.chroma == "bilinear";
  if (options.rotation && !options.chroma.empty()) {
    return inputError("--chroma", "with --rotate, chroma always follows its siting");
  }
  if (!bilinear && !resizes && !options.rotation && options.siting) {
    return inputError("--siting", "only --chroma bilinear, --resize or --rotate moves chroma to a siting");
  }
  const auto [red, green, blue] = options.whiteBalance;
  return ferry::ConvertOptions{bilinear ? ferry::ChromaFilter::Bilinear : ferry::ChromaFilter::Nearest,
                               {options.demosaic == "malvar" ? ferry::Demosaic::Malvar : ferry::Demosaic::Bilinear,
                                options.blackLevel,
                                {red, green, blue}}};
}

/// Says what a reader of the file will not learn from its header.
void warnOfLostTags(const ConvertOptions& options, const VideoFacts& input, const ConvertJob& job) {
  const FrameSpec& to = job.to;
  const ferry::PixelFormatInfo& info = ferry::describe(to.format);
  const bool toY4m = containerOf(options.output) == Container::Y4m &&
                     std::ranges::count(kY4mFormats, to.format, &Y4mFormat::format) > 0;
  if (toY4m && (job.conversion.chroma == ferry::ChromaFilter::Bilinear || job.resizing || options.rotation) &&
      info.chroma.x == 2 && to.format != ferry::PixelFormat::I420 && to.colour.siting != ferry::ChromaSiting::Left) {
    fmt::print(stderr,
               "{}: warning: Y4M cannot record the siting of {}, and will be read as left-sited; see --siting\n",
               kConvertProgram, info.name);
  }
  if (toY4m && options.interlaced && info.chroma.y == 2 && !input.tags.saysInterlaced()) {
    fmt::print(
        stderr,
        "{}: warning: the order of the fields is not known, so the Y4M header does not say that it is interlaced\n",
        kConvertProgram);
  }
}

ferry::PotentialValue<OutputPlan> outputPlanFor(const ConvertOptions& options, ferry::PixelFormat input) {
  std::optional<ferry::PixelFormat> wanted;
  if (!options.to.empty()) {
    FERRY_TRY_ASSIGN(wanted, ferry::parsePixelFormat(options.to));
  }
  return OutputPlan::of(options.output, input, wanted, {options.codec, options.codecOptions, !options.noSound});
}

ferry::PotentialValue<ferry::FormatName> outputFormatFor(const ConvertOptions& options, const OutputPlan& plan,
                                                         ferry::PixelFormat input) {
  if (!options.to.empty()) {
    return ferry::parseFormatName(options.to);
  }
  const ferry::PixelFormat format = plan.encoding ? plan.encoding->format : defaultFormatFor(options.output, input);
  fmt::print(stderr, "{}: writing {}{}; see --to\n", kConvertProgram, ferry::describe(format).name,
             plan.encoding ? " with " + plan.encoding->choice.codec : "");
  return ferry::FormatName{format};
}

/// Of chroma that is new. Averaging puts it at the centre, and the wide filters where Y4M's readers expect it.
ferry::ChromaSiting usualSitingFor(const ConvertOptions& options, const std::optional<Scaling>& scaling) {
  const bool wide = scaling ? scaling->options.filter > ferry::ResizeFilter::Area : options.rotation.has_value();
  return wide || containerOf(options.output) == Container::Encoded ? ferry::ChromaSiting::Left
                                                                   : ferry::ChromaSiting::Centre;
}

void forgetFields(std::string_view what, ConvertJob& job, Y4mHeader& tags) {
  if (job.from.colour.scan == ferry::Scan::Interlaced || tags.saysInterlaced()) {
    fmt::print(stderr, "{}: warning: the video is interlaced, and {} its fields; deinterlace it first\n",
               kConvertProgram, what);
    job.from.colour.scan = job.to.colour.scan = ferry::Scan::Progressive;
    tags.sayProgressive();
  }
}

/// What the file asks for, and then a turn.
ferry::Orientation turnedOn(ferry::Orientation orientation, ferry::Orientation turn) {
  using enum ferry::Orientation;
  // Each is a quarter turn on from the one before it.
  constexpr std::array kTurns{Upright, Rotate90, Rotate180, Rotate270};
  constexpr std::array kMirrors{FlipHorizontal, Transverse, FlipVertical, Transpose};
  const auto& family = std::ranges::count(kTurns, orientation) > 0 ? kTurns : kMirrors;
  const auto quarters =
      (std::ranges::find(family, orientation) - family.begin()) + (std::ranges::find(kTurns, turn) - kTurns.begin());
  return family[static_cast<std::size_t>(quarters % 4)];
}

void applyOrientation(ferry::Orientation orientation, ConvertJob& job, Y4mHeader& tags) {
  job.orientation = orientation;
  if (orientation != ferry::Orientation::Upright) {
    forgetFields("turning mixes up", job, tags);
  }
  if (orientation >= ferry::Orientation::Transpose) {
    std::swap(job.to.width, job.to.height);
  }
  tags.turn(orientation);
}

/// Resizing takes a frame as one picture, so what it writes has no fields unless its rows stay as they are.
ferry::Status applyScaling(const Scaling& scaling, ConvertJob& job, Y4mHeader& tags) {
  ferry::ResizeOptions& options = job.resizing.emplace(scaling.options);
  options.orientation = job.orientation;
  options.tone = job.conversion.tone;
  const ferry::RectF crop = options.crop.value_or(ferry::RectF{0, 0, float(job.to.width), float(job.to.height)});
  job.to.width = scaling.width;
  job.to.height = scaling.height;
  const auto mapping = ferry::mapPicture(job.from.width, job.from.height, job.to.width, job.to.height, options);
  if (!mapping.ok()) {
    return inputError("--crop", "it reaches more than {} pixels past an edge of the input, or is empty",
                      ferry::kMaxCropOverhang);
  }
  const auto [origin, scale] = mapping.value();
  const bool fitsFields = ferry::describe(job.to.format).chroma.y == 1 || job.to.height % 4 == 0;
  if (scale.y != 1 || std::fmod(origin.y, 4.0F) != 0 || !fitsFields) {
    forgetFields("resizing blends", job, tags);
  }
  if (options.fit == ferry::Fit::Stretch) {
    // The picture keeps its shape on a screen, as with FFmpeg.
    const auto [across, down] = tags.aspect();
    tags.setAspect({across * std::round(double{crop.width}) * static_cast<double>(job.to.height),
                    down * std::round(double{crop.height}) * static_cast<double>(job.to.width)});
  }
  return ferry::Status::OK();
}

ferry::Status convertVideo(const ConvertOptions& options) {
  FERRY_TRY_ASSIGN(const std::optional<Scaling> scaling, scalingFor(options));
  FERRY_TRY_ASSIGN(const ferry::ConvertOptions how, conversionFor(options, scaling.has_value()));
  // A wrong name is told before the input is waited for.
  FERRY_TRY(options.to.empty() ? ferry::Status::OK() : ferry::parseFormatName(options.to).status());
  FERRY_TRY_ASSIGN(const std::optional<FrameSpec> raw, rawSpecOf(options));
  FERRY_TRY_ASSIGN(VideoReader input, VideoReader::open(options.input, raw, options.range));
  const VideoFacts facts = factsOf(input);
  FrameSpec from = facts.stored;
  FERRY_TRY_ASSIGN(const ferry::FormatName fromName,
                   raw ? ferry::parseFormatName(options.from) : ferry::FormatName{from.format});
  FERRY_TRY_ASSIGN(const OutputPlan plan, outputPlanFor(options, from.format));
  FERRY_TRY_ASSIGN(const ferry::FormatName toName, outputFormatFor(options, plan, from.format));
  if (!options.demosaic.empty() && ferry::describe(from.format).model != ColourModel::Bayer) {
    return inputError("--demosaic", "it is for Bayer, and the input is {}", ferry::describe(from.format).name);
  }
  from.colour.siting = options.inputSiting.value_or(from.colour.siting);
  from.colour.scan = scanFor(options, facts, toName.format);
  // As in PNG and in FFmpeg.
  from.colour.alpha = std::max(from.colour.alpha, ferry::AlphaMode::Straight);
  ConvertJob job{from, {toName.format, from.width, from.height, from.colour}, how, {}};
  const bool subsampled = ferry::describe(from.format).chroma.x == 2;
  job.to.colour.siting = options.siting.value_or(subsampled ? from.colour.siting : usualSitingFor(options, scaling));
  const bool rangeInHeader = facts.tags.fullRange.has_value() || facts.namesRange;
  FERRY_TRY(
      tagColours(job, options, {fromName, toName, rangeInHeader, input.decoder() != nullptr ? &facts : nullptr}, plan));
  Y4mHeader tags = facts.tags;
  applyOrientation(turnedOn(facts.orientation, options.rotation.value_or(ferry::Orientation::Upright)), job, tags);
  if (scaling) {
    FERRY_TRY(applyScaling(*scaling, job, tags));
  }
  FERRY_TRY_ASSIGN(VideoWriter output, VideoWriter::create(plan, job.to, tags, {&options.input, 1}, input.decoder()));
  warnOfLostTags(options, facts, job);
  if (facts.hasSound && !options.noSound && !plan.isStill() && !(plan.encoding && plan.encoding->holdsSound)) {
    fmt::print(stderr, "{}: the output holds no sound, so the input's is left out\n", kConvertProgram);
  }
  return convertAll(input, output, job);
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  return tools::exitCode(tools::kConvertProgram, tools::convertVideo(tools::parseConvertOptions(argc, argv)));
} catch (const std::exception& exception) {
  return tools::exitCode(tools::kConvertProgram, exception);
}
