#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>

#include <ferry/version.hpp>

namespace tools {
namespace {

/// CLI11's parser, with what all the programs share.
class CommandLine : public CLI::App {
 public:
  CommandLine(const std::string& program, const std::string& purpose) : App(purpose) {
    set_version_flag("--version", program + " " FERRY_VERSION_STRING " (" + ferry::kBackendName + ")",
                     "Print the version and the backend, and exit");
  }

  /// An option that takes one of the words, in either case.
  template <typename Choice>
  CLI::Option* addChoice(const std::string& name, Choice& choice, const std::map<std::string, Choice>& words,
                         const std::string& help) {
    const auto choose = [&choice, words](const std::string& word) { choice = words.at(word); };
    return add_option_function<std::string>(name, choose, help)->transform(CLI::IsMember(words, CLI::ignore_case));
  }

  void parseOrExit(int argc, char** argv) {
    try {
      parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      std::exit(App::exit(error));
    }
  }
};

CLI::Validator oneOf(const std::vector<std::string>& words) { return CLI::IsMember(words, CLI::ignore_case); }

/// CLI11's PositiveNumber lets NaN pass, and also the doubles that become infinity or zero as a float.
CLI::Validator positiveFloat() {
  const auto complaint = [](const std::string& text) {
    const float number = std::strtof(text.c_str(), nullptr);
    return std::isfinite(number) && number > 0 ? "" : "'" + text + "' is not a finite, positive 32-bit float";
  };
  return {complaint, "POSITIVE"};
}

void addColourOptions(CommandLine& app, ConvertOptions& options) {
  using Matrix = ferry::ColourMatrix;
  const std::map<std::string, std::optional<Matrix>> matrices{{"bt601", Matrix::BT601},   {"smpte170m", Matrix::BT601},
                                                              {"bt470bg", Matrix::BT601}, {"bt709", Matrix::BT709},
                                                              {"bt2020", Matrix::BT2020}, {"bt2020nc", Matrix::BT2020}};
  app.addChoice("--matrix", options.matrix, matrices, "Of the YUV side; the default is the file's, or else bt709");
  app.addChoice("--out-matrix", options.outMatrix, matrices, "Of the output, where it differs");
  using Range = ferry::ColourRange;
  const std::map<std::string, std::optional<Range>> ranges{
      {"limited", Range::Limited}, {"tv", Range::Limited}, {"full", Range::Full}, {"pc", Range::Full}};
  app.addChoice("--range", options.range, ranges, "Of the YUV side; the default is the file's, or else limited");
  app.addChoice("--out-range", options.outRange, ranges, "Of the output, where it differs");

  using Transfer = ferry::TransferFunction;
  const std::map<std::string, std::optional<Transfer>> transfers{
      {"bt709", Transfer::BT709},     {"smpte170m", Transfer::BT709}, {"bt2020-10", Transfer::BT709},
      {"bt2020-12", Transfer::BT709}, {"srgb", Transfer::SRGB},       {"iec61966-2-1", Transfer::SRGB},
      {"linear", Transfer::Linear},   {"pq", Transfer::PQ},           {"smpte2084", Transfer::PQ},
      {"hlg", Transfer::HLG},         {"arib-std-b67", Transfer::HLG}};
  app.addChoice("--transfer", options.transfer, transfers,
                "The input's transfer function, in place of any that it names");
  app.addChoice("--out-transfer", options.outTransfer, transfers, "The output's; the default is the input's");
  using Primaries = ferry::ColourPrimaries;
  const std::map<std::string, std::optional<Primaries>> gamuts{
      {"bt709", Primaries::BT709},         {"bt601-625", Primaries::BT601_625},  {"bt470bg", Primaries::BT601_625},
      {"bt601-525", Primaries::BT601_525}, {"smpte170m", Primaries::BT601_525},  {"bt2020", Primaries::BT2020},
      {"p3", Primaries::DisplayP3},        {"display-p3", Primaries::DisplayP3}, {"smpte432", Primaries::DisplayP3},
      {"smpte240m", Primaries::BT601_525}};
  app.addChoice("--primaries", options.primaries, gamuts, "The input's primaries");
  app.addChoice("--out-primaries", options.outPrimaries, gamuts, "The output's; the default is the input's");
  app.addChoice("--tone-map", options.toneMap, {{"clip", ferry::ToneMap::Clip}, {"bt2390", ferry::ToneMap::BT2390}},
                "From HDR to less; the default is bt2390");
  const CLI::Validator nits = positiveFloat() & CLI::Range(ferry::kLeastNits, ferry::kMostNits);
  app.add_option("--white", options.whiteNits, "The nits of SDR's white in HDR; the default is 203")->check(nits);
  app.add_option("--peak", options.peakNits,
                 "The nits of a PQ input's brightest light; the default is the file's, or else 1000")
      ->check(nits);
}

}  // namespace

ConvertOptions parseConvertOptions(int argc, char** argv) {
  ConvertOptions options;
  CommandLine app("ferry-convert",
                  "Changes the pixel format, the colours and the size of raw video, Y4M, PNG or, if it was built with "
                  "FFmpeg, any video or picture. It tells them by their extensions.");
  app.add_option("input", options.input, "The file to read; - is standard input")->required();
  app.add_option("-o,--output", options.output, "The file to write; - is standard output")->required();
  app.add_option(
      "--to", options.to,
      "The output's format, by FFmpeg's name, such as nv12 or rgb24; the default suits the input and the output");
  const auto notEmpty = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  app.add_option("--resize", options.resize, "The output's size, such as 1280x720")->check(notEmpty);
  app.add_option("--crop", options.crop, "The part of the input to take, such as 640x480+10+20; outside it is black")
      ->check(notEmpty);
  using enum ferry::ResizeFilter;
  app.addChoice("--filter", options.filter,
                {{"nearest", Nearest},
                 {"bilinear", Bilinear},
                 {"area", Area},
                 {"triangle", Triangle},
                 {"bicubic", Bicubic},
                 {"lanczos", Lanczos}},
                "For resizing; the default is bicubic");
  using enum ferry::Fit;
  app.addChoice(
      "--fit", options.fit,
      {{"stretch", Stretch}, {"letterbox", Letterbox}, {"letterbox-top-left", LetterboxTopLeft}, {"cover", Cover}},
      "Where the aspect ratios differ; the default is stretch");
  CLI::Option* const from = app.add_option("--from", options.from, "The format of raw input");
  from->needs(app.add_option("--size", options.size, "The size of raw input, such as 1920x1080")->needs(from));
  app.addChoice("--rotate", options.rotation,
                {{"90", ferry::Orientation::Rotate90},
                 {"180", ferry::Orientation::Rotate180},
                 {"270", ferry::Orientation::Rotate270}},
                "Degrees clockwise, before any crop or resizing");
  addColourOptions(app, options);
  app.add_option(
         "--chroma", options.chroma,
         "How chroma is resampled; the default is nearest, which ignores siting, or bilinear with a file of FFmpeg's")
      ->transform(oneOf({"nearest", "bilinear"}));
  using Siting = ferry::ChromaSiting;
  const std::map<std::string, std::optional<Siting>> sitings{
      {"left", Siting::Left}, {"centre", Siting::Centre}, {"center", Siting::Centre}, {"topleft", Siting::TopLeft}};
  app.addChoice("--input-siting", options.inputSiting, sitings,
                "Of the input's chroma; the default is the file's, or else left");
  app.addChoice("--siting", options.siting, sitings,
                "Of the output's chroma; the default is the input's, or else where the filter puts it");
  app.add_flag("--interlaced", options.interlaced, "Converts 4:2:0 field by field, as a Y4M header's It or Ib does");
  app.add_option("--demosaic", options.demosaic, "For Bayer input; the default is bilinear")
      ->transform(oneOf({"bilinear", "malvar"}));
  app.add_option("--black-level", options.blackLevel, "For Bayer input, at its own depth");
  app.add_option("--white-balance", options.whiteBalance,
                 "For Bayer input: factors for red, green and blue, such as 2,1,1.5")
      ->delimiter(',');
  app.add_option("--codec", options.codec, "FFmpeg's encoder, such as libx265 or ffv1; the default suits the output")
      ->check(notEmpty);
  app.add_option("--codec-option", options.codecOptions,
                 "One of the encoder's options, such as crf=18; it may be repeated")
      ->allow_extra_args(false);
  app.add_flag("--no-sound", options.noSound, "Leaves the input's sound out");
  app.parseOrExit(argc, argv);
  return options;
}

FlowOptions parseFlowOptions(int argc, char** argv) {
  using ferry::FlowEngine;
  using ferry::FlowQuality;
  FlowOptions options;
  CommandLine app("ferry-flow",
                  "Finds the optical flow from one picture to another, or between the frames of a video.");
  app.add_option("inputs", options.inputs, "Two pictures, or one video; - is Y4M on standard input")
      ->required()
      ->expected(1, 2);
  app.add_option("-o,--output", options.output,
                 "Middlebury .flo or a colour-wheel .png. For a video, OUT.flo becomes OUT-0000.flo and so on")
      ->required();
  app.addChoice("--engine", options.engine,
                {{"auto", FlowEngine::Auto}, {"hardware", FlowEngine::Hardware}, {"portable", FlowEngine::Portable}},
                "The default is auto");
  app.addChoice("--quality", options.quality,
                {{"fast", FlowQuality::Fast}, {"default", FlowQuality::Default}, {"best", FlowQuality::Best}},
                "The default is default");
  app.add_option("--grid", options.grid, "The engine's, before upsampling; by default 4 for fast, and else 1")
      ->check(CLI::IsMember({1, 2, 4}));
  app.add_option("--full-at", options.fullAt, "The pixels of motion that get full colour; by default the most found")
      ->check(positiveFloat());
  app.parseOrExit(argc, argv);
  return options;
}

InfoOptions parseInfoOptions(int argc, char** argv) {
  InfoOptions options;
  CommandLine app("ferry-info", "Lists the devices with their limits, capabilities and measured copy speeds.");
  app.add_flag("--json", options.json, "Print JSON instead of a table");
  app.add_flag("--quick", options.quick, "Measure nothing");
  app.add_flag("--self-test", options.selfTest, "Check each operation on the default device against its formula")
      ->excludes("--json");
  app.parseOrExit(argc, argv);
  return options;
}

MosaicOptions parseMosaicOptions(int argc, char** argv) {
  MosaicOptions options;
  CommandLine app("ferry-mosaic", "Tiles videos of one size into a video wall. The shortest input ends it.");
  app.add_option("inputs", options.inputs, "In reading order; - is Y4M on standard input")->required();
  app.add_option("--columns", options.columns, "Tiles in a row; spare cells are black")
      ->required()
      ->check(CLI::Range(1, 65536));
  app.add_option("-o,--output", options.output, "Y4M or, with FFmpeg, such a file as .mp4; - is standard output")
      ->required();
  app.parseOrExit(argc, argv);
  return options;
}

SceneOptions parseSceneOptions(int argc, char** argv) {
  SceneOptions options;
  CommandLine app("ferry-scene", "A made-up landscape to try ferry-stitch on.");
  CLI::App* const film = app.add_subcommand("film", "Writes six fisheye pictures of it, and their rig.json");
  film->add_option("folder", options.path)->required();
  film->add_option("--side", options.side, "Of each picture")->check(CLI::Range(16, 8192))->capture_default_str();
  CLI::App* const compare = app.add_subcommand("compare", "Prints a panorama's error against it");
  compare->add_option("panorama", options.path)->required();
  app.require_subcommand(1);
  app.parseOrExit(argc, argv);
  options.film = film->parsed();
  return options;
}

StitchOptions parseStitchOptions(int argc, char** argv) {
  StitchOptions options;
  CommandLine app("ferry-stitch",
                  "Stitches the pictures or videos of a rig of fisheye cameras into an equirectangular panorama.");
  app.add_option("rig", options.rig, "The rig's JSON file")->required();
  app.add_option("-o,--output", options.output,
                 "A .png or .y4m file or, with FFmpeg, such a one as .jpg or .mp4; - is standard output")
      ->required();
  app.add_option("--size", options.size, "Of the panorama, such as 4096x2048")->required();
  app.add_option("--frames", options.frames, "Stop after this many. Stills repeat, and a picture takes the first")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()));
  app.add_flag("--exposure", options.settings.evensExposure, "Even out the cameras' gains, from their overlaps");
  app.addChoice("--blend", options.settings.blending,
                {{"feather", Blending::Feather}, {"multiband", Blending::Multiband}},
                "How overlaps are joined; the default is feather");
  app.parseOrExit(argc, argv);
  return options;
}

TourOptions parseTourOptions(int argc, char** argv) {
  TourOptions options;
  CommandLine app("ferry-tour",
                  "Does a dozen things with one frame of a video, and draws the results and their times on a sheet.");
  app.add_option("input", options.input, "Y4M, PNG or, with FFmpeg, any video or picture")->required();
  app.add_option("-o,--output", options.output, "The contact sheet, a .png")->required();
  app.add_option("--frame", options.frame, "Counted from 0; the default is the middle one, or 100 if that is earlier")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()));
  app.parseOrExit(argc, argv);
  return options;
}

VulkanOptions parseVulkanOptions(int argc, char** argv) {
  VulkanOptions options;
  CommandLine app(
      "ferry-vulkan",
      "Vulkan writes NV12 frames, and Ferry turns their luma into grey RGBA images: in place, and through the host.");
  app.add_option("--width", options.width)->check(CLI::Range(2, 16384))->capture_default_str();
  app.add_option("--height", options.height)->check(CLI::Range(2, 16384))->capture_default_str();
  app.add_option("--frames", options.frames)->check(CLI::Range(1, 100'000))->capture_default_str();
  app.parseOrExit(argc, argv);
  return options;
}

}  // namespace tools
