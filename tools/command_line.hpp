#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ferry/flow.hpp>
#include <ferry/resize.hpp>

#include "stitch/settings.hpp"

// Every program's arguments. CLI11 takes longer to compile than any of the programs, so only command_line.cpp includes
// it. A parser ends the process after --help, --version or a mistake, with a message, and touches no device.
namespace tools {

/// A word that was not given is empty.
struct ConvertOptions {
  std::string input, output, from, to, size, chroma, demosaic, resize, crop;
  std::optional<ferry::ChromaSiting> inputSiting, siting;
  std::optional<ferry::ColourMatrix> matrix, outMatrix;
  std::optional<ferry::ColourRange> range, outRange;
  std::optional<ferry::TransferFunction> transfer, outTransfer;
  std::optional<ferry::ColourPrimaries> primaries, outPrimaries;
  std::optional<ferry::ToneMap> toneMap;
  std::optional<float> whiteNits, peakNits;
  std::optional<ferry::Orientation> rotation;
  std::optional<ferry::ResizeFilter> filter;
  std::optional<ferry::Fit> fit;
  std::string codec;
  std::vector<std::string> codecOptions;
  bool noSound = false;
  bool interlaced = false;
  float blackLevel = 0;
  std::array<float, 3> whiteBalance{1, 1, 1};
};
ConvertOptions parseConvertOptions(int argc, char** argv);

struct FlowOptions {
  std::vector<std::string> inputs;
  std::string output;
  ferry::FlowEngine engine = ferry::FlowEngine::Auto;
  ferry::FlowQuality quality = ferry::FlowQuality::Default;
  std::optional<std::size_t> grid;
  std::optional<float> fullAt;

  bool isVideo() const { return inputs.size() == 1; }
};
FlowOptions parseFlowOptions(int argc, char** argv);

struct InfoOptions {
  bool json = false;
  bool quick = false;
  bool selfTest = false;
};
InfoOptions parseInfoOptions(int argc, char** argv);

struct MosaicOptions {
  std::vector<std::string> inputs;
  std::size_t columns = 0;
  std::string output;
};
MosaicOptions parseMosaicOptions(int argc, char** argv);

struct SceneOptions {
  /// Whether to film into the folder at `path`, or else to compare the panorama there.
  bool film = false;
  std::string path;
  std::size_t side = 800;
};
SceneOptions parseSceneOptions(int argc, char** argv);

struct StitchOptions {
  std::string rig, output, size;
  std::optional<std::size_t> frames;
  StitchSettings settings;
};
StitchOptions parseStitchOptions(int argc, char** argv);

struct TourOptions {
  std::string input, output;
  std::optional<std::size_t> frame;
};
TourOptions parseTourOptions(int argc, char** argv);

struct VulkanOptions {
  std::uint32_t width = 1920;
  std::uint32_t height = 1080;
  std::size_t frames = 1000;
};
VulkanOptions parseVulkanOptions(int argc, char** argv);

}  // namespace tools
