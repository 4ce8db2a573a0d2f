// What each engine can do, and whether a spec asks for no more.

#include <algorithm>
#include <mutex>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/seam/flow_engine.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Asking the driver takes a session, so the answer is kept.
class HardwareCapabilities {
 public:
  explicit HardwareCapabilities(int device) : device_(device) {}

  PotentialValue<FlowCapabilities> get() {
    const std::lock_guard lock(mutex_);
    if (!known_) {
      FERRY_TRY(checkMayUseDevice());
      FERRY_TRY_ASSIGN(known_, backend::flowCapabilities(device_));
    }
    return *known_;
  }

 private:
  int device_;
  std::mutex mutex_;
  std::optional<FlowCapabilities> known_;
};

PotentialValue<FlowCapabilities> capabilitiesOf(FlowEngine engine, Device device) {
  FERRY_TRY_ASSIGN(const int index, device.index());
  if (engine > FlowEngine::Portable) {
    return invalid("{} is no FlowEngine: Auto, Hardware or Portable", static_cast<int>(engine));
  }
  if (engine == FlowEngine::Hardware) {
    return named("there is no hardware flow engine, so use Portable or Auto",
                 perDevice<HardwareCapabilities>(index).get());
  }
  return FlowCapabilities{.grids = {1, 2, 4},
                          .minWidth = 8,
                          .minHeight = 8,
                          .maxWidth = 16384,
                          .maxHeight = 16384,
                          .hintsInFlow = true,
                          .hintsInStereo = true,
                          .maxRegions = 32,
                          .maxDisparities = {16, 32, 64, 128, 256, 512, 1024}};
}

std::string listed(const std::vector<std::size_t>& values) {
  std::string list;
  for (const std::size_t value : values) {
    list += fmt::format("{}{}", list.empty() ? "" : ", ", value);
  }
  return list;
}

Status checkChoices(const FlowSpec& spec) {
  if (spec.format != PixelFormat::Gray8 && spec.format != PixelFormat::NV12 && spec.format != PixelFormat::RGBA) {
    return invalid("the format is {}, and must be gray, nv12 or rgba", describe(spec.format).name);
  }
  if (spec.quality > FlowQuality::Best) {
    return invalid("{} is no FlowQuality: Fast, Default or Best", static_cast<int>(spec.quality));
  }
  if (spec.mode > FlowMode::Stereo) {
    return invalid("{} is no FlowMode: Flow or Stereo", static_cast<int>(spec.mode));
  }
  if (spec.inputStorage != FrameStorage::Pitched && spec.inputStorage != FrameStorage::Surfaces) {
    return invalid("the input storage must be Pitched or Surfaces");
  }
  if (spec.mode == FlowMode::Stereo && spec.temporalHints) {
    return invalid("temporal hints are for flow, where each frame is in two pairs, and not for stereo");
  }
  return Status::OK();
}

Status checkFlowRegion(const FlowSpec& spec, const Rect& region, bool aligned) {
  const auto [x, y, width, height] = region;
  const std::string words = fmt::format("the region of {}x{} at ({}, {})", width, height, x, y);
  if (width == 0 || height == 0 || !fits(x, width, spec.width) || !fits(y, height, spec.height)) {
    return invalid("{} is empty, or does not fit in {}x{}", words, spec.width, spec.height);
  }
  const std::size_t across = 32 * spec.grid;
  const std::size_t down = 8 * spec.grid;
  const std::size_t top = std::max<std::size_t>(down, 16);
  if (aligned && (x % across != 0 || width % across != 0 || y % top != 0 || height % down != 0 || height < 16)) {
    return invalid(
        "{} needs an x and a width that are multiples of {}, a y that is one of {}, and a height of at least 16 "
        "that is one of {}",
        words, across, top, down);
  }
  return Status::OK();
}

Status checkWithin(const FlowSpec& spec, const FlowCapabilities& can) {
  if (spec.width < can.minWidth || spec.width > can.maxWidth || spec.height < can.minHeight ||
      spec.height > can.maxHeight) {
    return invalid("the size is {}x{}, and must be from {}x{} to {}x{}", spec.width, spec.height, can.minWidth,
                   can.minHeight, can.maxWidth, can.maxHeight);
  }
  if (std::ranges::count(can.grids, spec.grid) == 0) {
    return invalid("the grid is {}, and must be one of {}", spec.grid, listed(can.grids));
  }
  const bool stereo = spec.mode == FlowMode::Stereo;
  if (stereo && std::ranges::count(can.maxDisparities, spec.maxDisparity) == 0) {
    return invalid("the greatest disparity is {}, and must be one of {}", spec.maxDisparity,
                   listed(can.maxDisparities));
  }
  if (spec.hints && !(stereo ? can.hintsInStereo : can.hintsInFlow)) {
    return failure(ErrType::UnsupportedAction, "it takes no hints for {}", stereo ? "stereo" : "flow");
  }
  if (spec.regions.size() > can.maxRegions) {
    return invalid("there are {} regions, and it takes {} at most", spec.regions.size(), can.maxRegions);
  }
  for (const Rect& region : spec.regions) {
    FERRY_TRY(checkFlowRegion(spec, region, can.alignedRegions));
  }
  return Status::OK();
}

Status checkEngineTakes(FlowEngine engine, const FlowSpec& spec) {
  FERRY_TRY_ASSIGN(const FlowCapabilities can, capabilitiesOf(engine, spec.device));
  return named(engine == FlowEngine::Hardware ? "the hardware engine" : "the portable engine", checkWithin(spec, can));
}

}  // namespace

bool turnsToPortable(const Status& hardware) {
  return !hardware.ok() && hardware.getType() != ErrType::OutOfResources && hardware.getType() != ErrType::DeviceLost;
}

PotentialValue<FlowSpec> settle(FlowSpec spec) {
  FERRY_TRY_ASSIGN(const int index, spec.device.index());
  spec.device = Device(index);
  FERRY_TRY(checkChoices(spec));
  if (spec.engine == FlowEngine::Auto) {
    const bool hardware = spec.quality == FlowQuality::Fast && spec.grid == 4 &&
                          !turnsToPortable(checkEngineTakes(FlowEngine::Hardware, spec));
    spec.engine = hardware ? FlowEngine::Hardware : FlowEngine::Portable;
  }
  FERRY_TRY(checkEngineTakes(spec.engine, spec));
  return spec;
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<FlowCapabilities> flowCapabilities(FlowEngine engine, Device device) {
  return detail::named("flowCapabilities", detail::capabilitiesOf(engine, device));
}

}  // namespace ferry::inline FERRY_ABI
