#include <algorithm>

#include "base/arithmetic.hpp"
#include "picture/overlay/gpu/blend_layers.kernel.h"
#include "picture/overlay/gpu/draw_tiles.kernel.h"
#include "picture/overlay/overlay_launches.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The constants of `blendLayers`.
struct LayersVariant {
  int to, from;
  bool listed;
  int registers;
};

struct LayersBuild {
  LayersVariant variant;
  Status (*run)(Encoder& encoder, const LayersLaunch& launch, const Range& range);
};

template <LayersVariant V>
Status runLayers(Encoder& encoder, const LayersLaunch& launch, const Range& range) {
  return enqueue<kernels::blendLayers>(encoder, range, RegisterLimit<V.registers>{}, constant<V.to>, constant<V.from>,
                                       constant<V.listed>, static_cast<int>(launch.pieces.size()), launch.frames.dst,
                                       launch.frames.background, launch.frames.backdrop, launch.pieces.front(),
                                       launch.table, launch.buffers);
}

std::span<const LayersBuild> layersBuilds() {
  using namespace kernels;
#define FERRY_BUILD(...) LayersBuild{{__VA_ARGS__}, runLayers<LayersVariant{__VA_ARGS__}>},
  static constexpr std::array kBuilds{
#include "picture/overlay/gpu/layer_builds.inst"
  };
#undef FERRY_BUILD
  return kBuilds;
}

bool suitsLayers(const LayersVariant& variant, const LayersLaunch& launch) {
  if (variant.listed != (launch.pieces.size() > 1) || variant.to == kernels::AnyLayout) {
    return variant.listed == (launch.pieces.size() > 1);
  }
  const auto hasRuns = [&](const KernelFrame& frame) {
    return pitchesFitRuns(frame) && hasAlignedRuns(frame, variant.to, kernels::PatchWidth);
  };
  return variant.to == launch.frames.layout && (variant.listed || variant.from == launch.pieces.front().layout) &&
         hasRuns(launch.frames.dst) && hasRuns(launch.frames.background);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

using detail::divideRoundingUp;

Status enqueueLayers(detail::Encoder& encoder, const detail::LayersLaunch& launch) {
  const auto [left, top, right, bottom] = launch.frames.backdrop.bounds;
  const Range patches(divideRoundingUp<int>(right, kernels::PatchWidth) - left / kernels::PatchWidth,
                      divideRoundingUp(bottom, 2) - top / 2);
  return std::ranges::find_if(detail::layersBuilds(),
                              [&](const detail::LayersBuild& build) { return suitsLayers(build.variant, launch); })
      ->run(encoder, launch, patches.grouped({32, 4}));
}

Status enqueueRectangles(detail::Encoder& encoder, const detail::RectanglesLaunch& launch) {
  const detail::OverlaidFrames& frames = launch.frames;
  const Range items(
      long{divideRoundingUp<int>(frames.dst.shape.width, kernels::DrawnTileWidth)} * kernels::DrawingItems,
      divideRoundingUp<int>(frames.dst.shape.height, kernels::DrawnTileHeight));
  return detail::enqueue<kernels::drawTiles>(encoder, items.grouped({kernels::DrawingItems, 1}),
                                             detail::RegisterLimit<80>{}, frames.dst, frames.background,
                                             frames.backdrop, launch.drawing, launch.numbers, launch.count,
                                             detail::groupMemoryFor<kernels::MarkedRectangles>());
}

}  // namespace ferry::inline FERRY_ABI::backend
