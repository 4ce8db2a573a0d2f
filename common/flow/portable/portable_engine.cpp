#include "flow/portable/portable_engine.hpp"

#include <algorithm>

#include "base/layout/area.hpp"
#include "picture/convert/conversion.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Around the regions, for their pixels to move into.
constexpr std::size_t kRegionMargin = 128;

Rect windowOf(const FlowSpec& spec) {
  if (spec.regions.empty()) {
    return wholeOf(spec);
  }
  const std::size_t across = spec.mode == FlowMode::Stereo ? std::max(kRegionMargin, spec.maxDisparity) : kRegionMargin;
  std::size_t left = spec.width;
  std::size_t top = spec.height;
  std::size_t right = 0;
  std::size_t bottom = 0;
  for (const auto& [x, y, width, height] : spec.regions) {
    left = std::min(left, (x - std::min(x, across)) / kHintGrid * kHintGrid);
    top = std::min(top, (y - std::min(y, kRegionMargin)) / kHintGrid * kHintGrid);
    right = std::max(right, std::min(x + width + across, spec.width));
    bottom = std::max(bottom, std::min(y + height + kRegionMargin, spec.height));
  }
  return {left, top, right - left, bottom - top};
}

/// Up to one that is a few patches across, or for a thin strip one that is thinner than a patch.
std::vector<kernels::int2> levelSizes(const Rect& window) {
  std::vector<kernels::int2> sizes{{static_cast<int>(window.width), static_cast<int>(window.height)}};
  while (true) {
    const auto [least, most] = std::minmax({sizes.back().x, sizes.back().y});
    if (least < 12 || (least < 24 && most < 64)) {
      return sizes;
    }
    sizes.push_back((sizes.back() + 1) / 2);
  }
}

FlowEffort effortFor(FlowQuality quality, std::size_t topLevel) {
  constexpr std::array<FlowEffort, 3> kEfforts{{
      {.lastSearched = 2, .lastRefined = 2, .levelsRefinedTwice = 0, .searchPasses = 2, .relaxations = 4},
      {.lastSearched = 1, .lastRefined = 0, .levelsRefinedTwice = 2, .searchPasses = 3, .relaxations = 5},
      {.lastSearched = 0, .lastRefined = 0, .levelsRefinedTwice = 5, .searchPasses = 3, .relaxations = 6},
  }};
  FlowEffort effort = kEfforts[static_cast<std::size_t>(quality)];
  effort.lastSearched = std::min(effort.lastSearched, topLevel);
  effort.lastRefined = std::min(effort.lastRefined, topLevel);
  return effort;
}

std::size_t pixelsIn(kernels::int2 size) { return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y); }

}  // namespace

PotentialValue<PortableFlow> PortableFlow::create(const FlowSpec& spec, std::string_view name) {
  PortableFlow engine;
  engine.window_ = windowOf(spec);
  // A window has fewer levels than its picture, and must not reach less far for that.
  const std::size_t wholeReach = std::size_t{4} << (levelSizes(wholeOf(spec)).size() - 1);
  engine.search_.leastReach = std::min(kRegionMargin, wholeReach);
  if (spec.mode == FlowMode::Stereo) {
    engine.search_.maxDisparity = spec.maxDisparity;
  }
  FERRY_TRY(engine.allocateAll(spec, name));
  return engine;
}

Status PortableFlow::allocateAll(const FlowSpec& spec, std::string_view name) {
  const auto take = [&](Area& area, std::size_t count, std::size_t elementBytes) {
    FERRY_TRY(memory_.emplace_back().alloc(count * elementBytes, name, spec.device));
    area = asRow(Access::ref(memory_.back().borrow()));
    return Status::OK();
  };
  const std::vector<kernels::int2> sizes = levelSizes(window_);
  const FlowEffort& effort = search_.effort = effortFor(spec.quality, sizes.size() - 1);

  for (std::size_t input = 0; input < kFlowInputs; ++input) {
    FERRY_TRY(luma_[input].alloc(FrameSpec{PixelFormat::Gray8, spec.width, spec.height}, name, spec.inputStorage,
                                 spec.device));
    for (const kernels::int2 size : sizes) {
      PyramidLevel& level = pyramids_[input].emplace_back(PyramidLevel{size});
      FERRY_TRY(take(level.brightness, pixelsIn(size), sizeof(float)));
      if (pyramids_[input].size() > effort.lastRefined) {
        FERRY_TRY(take(level.signatures, pixelsIn(size + 2 * int{kernels::SignatureMargin}), sizeof(kernels::uint)));
        FERRY_TRY(take(level.looks, pixelsIn(size), sizeof(kernels::float4)));
      }
    }
  }

  const std::size_t searched = pixelsIn(sizes[effort.lastSearched]);
  const std::size_t most = std::max(2 * searched, pixelsIn(sizes[effort.lastRefined]));
  const FieldShape hints{window_.width, window_.height, kHintGrid};
  FlowScratch& scratch = search_.scratch;
  FERRY_TRY(take(scratch.field, most, sizeof(FlowVector)));
  FERRY_TRY(take(scratch.spareField, most, sizeof(FlowVector)));
  FERRY_TRY(take(scratch.votes, 2 * searched, sizeof(kernels::float4)));
  FERRY_TRY(take(scratch.terms, most, sizeof(kernels::float4)));
  FERRY_TRY(take(scratch.links, most, sizeof(kernels::float4)));
  FERRY_TRY(take(scratch.cost, searched, sizeof(FlowCost)));
  // The application's, and the last result.
  return take(scratch.hints, 2 * hints.columns() * hints.rows(), sizeof(FlowVector));
}

Status PortableFlow::prepare(Encoder& encoder, std::size_t input) const {
  const Pyramid& pyramid = pyramids_[input];
  const FrameSpec floats{PixelFormat::GrayF32, window_.width, window_.height};
  FERRY_TRY(enqueueConversion(encoder, {floats, {withLayout(pyramid[0].brightness, floats.planeLayout(0))}},
                              Access::ref(luma(input).crop(window_)), kPlainConversion));
  return enqueuePyramid(encoder, pyramid, search_.effort);
}

PlacedField PortableFlow::fieldIn(const Area& memory, CellKind kind, std::size_t grid, std::size_t firstRow) const {
  const FieldShape shape{window_.width, window_.height, grid};
  const std::size_t rowBytes = shape.columns() * bytesOf(kind);
  const Area rows = withLayout(memory, {rowBytes, firstRow + shape.rows()});
  return {{partOf(rows, {0, firstRow, rowBytes, shape.rows()}), shape, kind}, window_.x, window_.y};
}

PlacedField PortableFlow::hintField(int index) const {
  return fieldIn(search_.scratch.hints, CellKind::Vector, kHintGrid,
                 static_cast<std::size_t>(index) * divideRoundingUp(window_.height, kHintGrid));
}

PotentialValue<FlowResult> PortableFlow::estimate(Encoder& encoder, const FlowJob& job) {
  search_.wantsCost = job.wantsCost;
  search_.hintFields = 0;
  if (job.continues) {
    FERRY_TRY(enqueueRegrid(encoder, hintField(search_.hintFields++), last_.motion, window_));
  }
  if (job.hints) {
    FERRY_TRY(enqueueRegrid(encoder, hintField(search_.hintFields++), {*job.hints}, window_));
  }
  FERRY_TRY_ASSIGN(const Area field, enqueueSearch(encoder, search_, pyramids_[job.first], pyramids_[job.second]));
  const std::size_t grid = std::size_t{1} << search_.effort.lastRefined;
  last_ = {fieldIn(field, CellKind::Vector, grid),
           fieldIn(search_.scratch.cost, CellKind::Cost, std::size_t{1} << search_.effort.lastSearched)};
  last_.motion.scale = static_cast<float>(grid);
  return last_;
}

}  // namespace ferry::inline FERRY_ABI::detail
