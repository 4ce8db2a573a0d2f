#include <memory>

#include "flow_driver.hpp"
#include "runtime/seam/flow_engine.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct FlowObject {
  explicit FlowObject(int device) : driver(device) {}

  FlowDriver driver;
  std::array<nvof::Buffer*, kFlowInputs> luma{};
  nvof::Buffer* hints = nullptr;
  nvof::Outputs outputs;
  std::vector<nvof::Region> regions;
};

namespace {

std::uint32_t narrowed(std::size_t value) { return static_cast<std::uint32_t>(value); }
nvof::Flag flagOf(bool on) { return on ? nvof::Flag::On : nvof::Flag::Off; }

/// Turing must be given none.
bool takesDisparityRange(int device) { return majorCapabilityOf(device) >= 8; }

nvof::Settings settingsOf(const FlowSpec& spec, int device) {
  constexpr std::array kLevels{nvof::Level::Fast, nvof::Level::Medium, nvof::Level::Slow};
  const bool stereo = spec.mode == FlowMode::Stereo;
  return {.width = narrowed(spec.width),
          .height = narrowed(spec.height),
          .outputGrid = narrowed(spec.grid),
          .hintGrid = narrowed(spec.hints ? kHintGrid : 0),
          .mode = stereo ? nvof::Mode::Stereo : nvof::Mode::Flow,
          .level = kLevels[static_cast<std::size_t>(spec.quality)],
          .hints = flagOf(spec.hints),
          .cost = flagOf(spec.cost),
          .disparityRange = narrowed(stereo && takesDisparityRange(device) ? spec.maxDisparity : 0),
          .regions = flagOf(!spec.regions.empty())};
}

Status createFlowBuffers(FlowObject& flow, const FlowSpec& spec, FlowBuffers& buffers) {
  using nvof::Format;
  using nvof::Usage;
  const auto create = [&](nvof::Buffer*& handle, Area& area, Usage usage, Format format, std::size_t grid,
                          std::size_t cellBytes) {
    const FieldShape shape{spec.width, spec.height, grid};
    const bool array = usage == Usage::Input && spec.inputStorage == FrameStorage::Surfaces;
    FERRY_TRY_ASSIGN(const FlowDriver::Buffer buffer,
                     flow.driver.createBuffer({narrowed(shape.columns()), narrowed(shape.rows()), usage, format},
                                              cellBytes, array ? nvof::Storage::Array : nvof::Storage::Pointer));
    handle = buffer.handle;
    area = buffer.area;
    return Status::OK();
  };
  for (std::size_t input = 0; input < flow.luma.size(); ++input) {
    FERRY_TRY(create(flow.luma[input], buffers.luma[input], Usage::Input, Format::Gray8, 1, 1));
  }
  if (spec.cost) {
    FERRY_TRY(create(flow.outputs.cost, buffers.cost, Usage::Cost, Format::Cost8, spec.grid, sizeof(FlowCost)));
  }
  if (spec.hints) {
    FERRY_TRY(create(flow.hints, buffers.hints, Usage::Hint, Format::Vector, kHintGrid, sizeof(RawFlowVector)));
  }
  const bool stereo = spec.mode == FlowMode::Stereo;
  return create(flow.outputs.motion, buffers.motion, Usage::Output, stereo ? Format::Disparity : Format::Vector,
                spec.grid, stereo ? sizeof(RawDisparity) : sizeof(RawFlowVector));
}

}  // namespace

PotentialValue<FlowCapabilities> flowCapabilities(int device) {
  using enum nvof::Capability;
  FERRY_ON_DEVICE(device);
  FlowDriver session(device);
  FERRY_TRY(session.open(deviceScope.context()));
  std::array<std::vector<std::size_t>, static_cast<std::size_t>(MaxRegions) + 1> answers;
  for (std::size_t which = 0; which < answers.size(); ++which) {
    FERRY_TRY_ASSIGN(answers[which], session.capability(static_cast<nvof::Capability>(which)));
  }
  const auto value = [&](nvof::Capability which) { return answers[static_cast<std::size_t>(which)].front(); };
  return FlowCapabilities{.grids = answers[static_cast<std::size_t>(OutputGrids)],
                          .minWidth = value(MinWidth),
                          .minHeight = value(MinHeight),
                          .maxWidth = value(MaxWidth),
                          .maxHeight = value(MaxHeight),
                          .hintsInFlow = value(HintsInFlow) != 0,
                          // They would have to be disparities, and those that Ferry is given may be vectors.
                          .hintsInStereo = false,
                          .maxRegions = value(Regions) != 0 ? value(MaxRegions) : 0,
                          .maxDisparities = {128, 256},
                          .alignedRegions = true};
}

PotentialValue<FlowObject*> createFlow(int device, const FlowSpec& spec, FlowBuffers& buffers) {
  FERRY_ON_DEVICE(device);
  auto flow = std::make_unique<FlowObject>(device);
  FERRY_TRY(flow->driver.open(deviceScope.context()));
  FERRY_TRY(flow->driver.initialise(settingsOf(spec, device)));
  FERRY_TRY(createFlowBuffers(*flow, spec, buffers));
  for (const auto& [x, y, width, height] : spec.regions) {
    flow->regions.push_back({narrowed(x), narrowed(y), narrowed(width), narrowed(height)});
  }
  return flow.release();
}

void destroyFlow(FlowObject* flow) { delete flow; }

Status enqueueFlow(StreamObject* stream, FlowObject* flow, const FlowPair& pair) {
  FERRY_ON_STREAM(stream);
  return flow->driver.execute(stream->native,
                              {.first = flow->luma[pair.first],
                               .second = flow->luma[pair.second],
                               .hints = flow->hints,
                               .noTemporalHints = flagOf(!pair.continues),
                               .regionCount = narrowed(flow->regions.size()),
                               .regions = flow->regions.data()},
                              flow->outputs);
}

}  // namespace ferry::inline FERRY_ABI::backend
