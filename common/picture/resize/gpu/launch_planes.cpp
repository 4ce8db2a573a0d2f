#include "picture/resize/gpu/launch_planes.hpp"

#include <algorithm>
#include <limits>

#include "base/arithmetic.hpp"
#include "picture/resize/gpu/plane_builds.hpp"
#include "picture/resize/gpu/tiling.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

kernels::Axes sourceAxesOf(const ResamplingLaunch& launch, bool chroma) {
  const kernels::Pass pass = launch.pass(chroma);
  return kernels::gridOf(&pass, launch.inputs.data(), chroma).axes;
}

/// Whether it is one picture without padding, in which each component becomes the output's of the same number.
bool keepsComponents(const ResamplingLaunch& launch) {
  const kernels::Input& input = launch.inputs.front();
  const auto fillsOutput = [](const kernels::Axis& axis) { return kernels::isAllPicture(axis, 0, axis.outputPixels); };
  return launch.source != nullptr && launch.output.normalises == 0 && launch.pitchesFitInts && input.relights == 0 &&
         input.mapping == kernels::MapEach && input.dividesAlpha == 0 && fillsOutput(launch.picture.axes.across) &&
         fillsOutput(launch.picture.axes.down) && input.mainInputs == launch.pass(false).outputs;
}

const PlaneBuild* buildForSource(const ResamplingLaunch& launch) {
  const kernels::Input& input = launch.inputs.front();
  const kernels::FrameShape& shape = input.shape;
  const int step = shape.components[0].step;
  const bool aligned = launch.addressBits % static_cast<std::size_t>(kernels::bytesOfCell(shape.cellType)) == 0;
  return aligned && input.mainInputs == (1 << step) - 1
             ? planeBuildFor({isQuad(shape, launch.addressBits) ? int{kernels::CellQuad} : shape.cellType, step,
                              launch.hasChromaPass() ? shape.components[1].step : 0})
             : nullptr;
}

// Blending

kernels::PlaneGrid planeGridOf(const ResamplingLaunch& launch, bool chroma) {
  const kernels::Pass pass = launch.pass(chroma);
  kernels::PlaneGrid grid{sourceAxesOf(launch, chroma), {}, {}, 0, pass.height};
  for (auto [axis, ramp] : {std::pair(&grid.axes.across, &grid.across), std::pair(&grid.axes.down, &grid.down)}) {
    *ramp = kernels::rampOf(*axis, pass.filter);
    axis->origin += ramp->offset;
    axis->step = kernels::strideOf(*axis);
    axis->outputShift = 0;
  }
  grid.rowCells = pass.width * launch.dst.shape.components[chroma ? 1 : 0].step;
  return grid;
}

/// For the plane that starts with that component of the output. Empty unless the source's is laid out alike, and all
/// their components have one map.
std::optional<kernels::PlanePair> planePairOf(const PlaneFrames& frames, int lead) {
  const kernels::FrameShape& from = frames.src.shape;
  const kernels::FrameShape& to = frames.dst.shape;
  const auto mapOf = [&](int component) {
    const kernels::float4 weights = from.colours.weights[component];
    return std::pair(kernels::elementOf(weights, component % 3), weights.w);
  };
  const int step = to.components[lead].step;
  kernels::PlanePair plane{from.components[lead].topRow,
                           to.components[lead].topRow,
                           static_cast<int>(from.components[lead].pitch),
                           static_cast<int>(to.components[lead].pitch),
                           mapOf(lead).first,
                           mapOf(lead).second,
                           0,
                           0};
  if (from.components[lead].step != step || lead + step > to.componentCount) {
    return std::nullopt;
  }
  for (int component = lead; component < lead + step; ++component) {
    if (mapOf(component) != mapOf(lead)) {
      return std::nullopt;
    }
    plane.order |= static_cast<unsigned>(from.components[component].first << (4 * to.components[component].first));
  }
  return plane;
}

/// The cells that an item of `halve` takes.
int halvedCellsOf(const PlaneForm& form) {
  return kernels::halvedWordsOf(form.step) * (form.type == kernels::CellWord ? 2 : 4);
}

bool canHalve(const PlaneFrames& frames, const kernels::PlaneBlending& job, const PlaneForm& form) {
  const auto halvesAxis = [](const kernels::Axis& axis, int outputs) {
    return axis.step == 2 * FERRY_ONE_SAMPLE && kernels::floorOfPosition(axis.origin) == 0 && axis.first == 0 &&
           axis.last >= 2 * outputs - 1;
  };
  const auto halvesGrid = [&](const kernels::PlaneGrid& grid, int step) {
    return halvesAxis(grid.axes.across, grid.rowCells / step) && halvesAxis(grid.axes.down, grid.rows) &&
           grid.rowCells % halvedCellsOf(form) == 0;
  };
  const auto& from = frames.src.shape.components;
  const auto& to = frames.dst.shape.components;
  const std::size_t storedBytes = form.step == 3 ? 4 : 8;
  const auto count = static_cast<std::size_t>(frames.dst.shape.componentCount);
  return halvesGrid(job.main, to[0].step) && halvesGrid(job.chroma, to[count > 1 ? 1 : 0].step) &&
         addressBitsOf(frames.src) % (2 * storedBytes) == 0 && addressBitsOf(frames.dst) % storedBytes == 0 &&
         std::ranges::equal(std::span(from, count), std::span(to, count), {}, &kernels::ComponentShape::first,
                            &kernels::ComponentShape::first);
}

PotentialValue<bool> blendByPlanes(Encoder& encoder, const ResamplingLaunch& launch, const PlaneBuild& build) {
  const PlaneFrames frames{launch.dst, *launch.source};
  const kernels::FrameShape& to = launch.dst.shape;
  kernels::PlaneBlending job{};
  job.main = planeGridOf(launch, false);
  job.chroma = launch.hasChromaPass() ? planeGridOf(launch, true) : job.main;
  const auto hasPairs = [](const kernels::PlaneGrid& grid) { return grid.axes.across.last > grid.axes.across.first; };
  if (to.cellType != frames.src.shape.cellType || !hasPairs(job.main) || !hasPairs(job.chroma)) {
    return false;
  }
  const bool halves = canHalve(frames, job, build.form);
  const int itemCells = halves ? halvedCellsOf(build.form) : build.itemCells;
  Range range =
      Range(divideRoundingUp(std::max(job.main.rowCells, job.chroma.rowCells), itemCells), 0).grouped(kBlendingGroup);
  job.itemHeight = halves ? 1 : blendedRowsFor(launch, range.x);
  job.chromaItemRow = divideRoundingUp(job.main.rows, job.itemHeight);
  for (kernels::PlanePair& plane : job.planes) {
    plane.itemRow = std::numeric_limits<int>::max();
  }
  for (int lead = 0; lead < to.componentCount; lead += to.components[lead].step) {
    const std::optional<kernels::PlanePair> plane = planePairOf(frames, lead);
    if (!plane) {
      return false;
    }
    job.planes[lead] = *plane;
    job.planes[lead].itemRow = static_cast<int>(range.y);
    range.y += divideRoundingUp(lead == 0 ? job.main.rows : job.chroma.rows, job.itemHeight);
  }
  FERRY_TRY((halves ? build.halve : build.blend)(encoder, range, frames, job));
  return true;
}

// Filtering

/// The most samples in the footprints of that many outputs side by side.
int samplesOfOutputs(const kernels::Axis& axis, const kernels::Profile& profile, int outputs) {
  const long reach = (outputs - 1) * kernels::strideOf(axis) + 2 * profile.radius;
  // At a whole ratio every footprint is like the first.
  const long start =
      kernels::strideOf(axis) % FERRY_ONE_SAMPLE == 0 ? kernels::positionOf(axis, 0) - profile.radius : -1;
  const long most = ((start + reach - 1) >> 32) - (start >> 32);
  // Moving a position into the crop can add one, but then the crop cuts the footprint short.
  return static_cast<int>(std::clamp(most, 2L, long{kernels::KeptRows} * 2));
}

kernels::KeptPass keptPassOf(const ResamplingLaunch& launch, bool chroma) {
  const kernels::Pass pass = launch.pass(chroma);
  const kernels::Axes axes = sourceAxesOf(launch, chroma);
  const kernels::Profile across = kernels::profileOf(axes.across, pass.filter, false);
  const kernels::Profile down = kernels::profileOf(axes.down, pass.filter, false);
  return {axes,
          across,
          down,
          pass.width,
          pass.height,
          pass.lastColumn,
          roundUp(samplesOfOutputs(axes.down, down, kernels::BandRows), 2),
          samplesOfOutputs(axes.across, across, 1),
          0};
}

PotentialValue<bool> filterByPlanes(Encoder& encoder, ResamplingLaunch& launch, const PlaneBuild& build, int stored) {
  KeptFiltering job{
      stored, {}, launch.inputs.front(), keptPassOf(launch, false), keptPassOf(launch, launch.hasChromaPass())};
  const int mostBands = kernels::KeptRows / std::max(job.main.bandRows, job.chroma.bandRows);
  // `samplesOfOutputs` does not know how Nearest or a mean of pixels moves its positions.
  if (mostBands == 0 || std::max(job.main.taps, job.chroma.taps) > kernels::MaxKeptTaps ||
      !kernels::hasLevels(stored) || job.input.filter == kernels::ResizeNearest || job.input.chromaOfPixels != 0) {
    return false;
  }
  const Range range = tileForFiltering(launch, std::min<int>(mostBands, kernels::MaxBands));
  job.output = launch.output;
  FERRY_TRY(build.filter(encoder, range, {launch.dst, *launch.source}, job));
  return true;
}

}  // namespace

PotentialValue<bool> resampleByPlanes(Encoder& encoder, ResamplingLaunch& launch) {
  const int stored = storedCellsOf(launch.dst);
  const PlaneBuild* const build =
      keepsComponents(launch) && stored != kernels::AnyCell ? buildForSource(launch) : nullptr;
  if (build == nullptr) {
    return false;
  }
  if (!launch.blends) {
    return filterByPlanes(encoder, launch, *build, stored);
  }
  return launch.turned ? false : blendByPlanes(encoder, launch, *build);
}

}  // namespace ferry::inline FERRY_ABI::detail
