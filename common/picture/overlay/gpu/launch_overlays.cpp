#include <algorithm>
#include <tuple>

#include "base/arithmetic.hpp"
#include "picture/overlay/gpu/blend_layers.kernel.h"
#include "picture/overlay/gpu/draw_tiles.kernel.h"
#include "picture/overlay/gpu/overlay_builds.inst"
#include "picture/overlay/overlay_launches.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool suitsOverlaid(int layout, const OverlaidFrames& frames) {
  const auto hasRuns = [&](const KernelFrame& frame) {
    return pitchesFitRuns(frame) && hasAlignedRuns(frame, layout, kernels::PatchWidth);
  };
  return layout == kernels::AnyLayout || (layout == frames.layout && hasRuns(frames.dst) && hasRuns(frames.background));
}

/// The narrowest kind of build that takes them.
int kindOfPieces(const LayersLaunch& launch) {
  if (launch.pieces.size() > 1) {
    return kernels::AnyPieces;
  }
  const kernels::LayerPiece& piece = launch.pieces.front();
  const auto [left, top, right, bottom] = piece.bounds;
  const auto [launchLeft, launchTop, launchRight, launchBottom] = launch.frames.backdrop.bounds;
  const bool fillsPatches = (left | right) % kernels::PatchWidth == 0 && (top | bottom) % 2 == 0;
  const bool fillsLaunch =
      std::tie(left, top, right, bottom) == std::tie(launchLeft, launchTop, launchRight, launchBottom);
  return piece.runs == kernels::AlignedRuns && piece.hasMask == 0 && fillsPatches && fillsLaunch ? kernels::WholePiece
                                                                                                 : kernels::OnePiece;
}

template <int To, int From, int Takes, int Registers>
Status runLayers(Encoder& encoder, const LayersLaunch& launch) {
  const OverlaidFrames& frames = launch.frames;
  const auto [left, top, right, bottom] = frames.backdrop.bounds;
  const Range patches(divideRoundingUp<int>(right, kernels::PatchWidth) - left / kernels::PatchWidth,
                      divideRoundingUp(bottom, 2) - top / 2);
  const bool hasRuns = hasAskewRuns(frames.dst, frames.layout) && hasAskewRuns(frames.background, frames.layout);
  return enqueue<kernels::blendLayers>(encoder, patches.grouped({32, 4}), RegisterLimit<Registers>{}, constant<To>,
                                       constant<From>, constant<Takes>, static_cast<int>(launch.pieces.size()),
                                       hasRuns ? frames.layout : int{kernels::AnyLayout}, frames.dst, frames.background,
                                       frames.backdrop, launch.pieces.front(), launch.table, launch.buffers);
}

template <int Layout>
Status runDrawing(Encoder& encoder, const RectanglesLaunch& launch) {
  constexpr int kFewRectangles = 256;
  const OverlaidFrames& frames = launch.frames;
  // With few rectangles most tiles have none, and all the time goes into starting groups.
  const int tileHeight = kernels::DrawnBandHeight * (launch.drawing.boxes.capacity <= kFewRectangles ? 4 : 1);
  const Range items(
      long{divideRoundingUp<int>(frames.dst.shape.width, kernels::DrawnTileWidth)} * kernels::DrawingItems,
      divideRoundingUp(frames.dst.shape.height, tileHeight));
  return enqueue<kernels::drawTiles>(encoder, items.grouped({kernels::DrawingItems, 1}), RegisterLimit<80>{},
                                     constant<Layout>, tileHeight, frames.dst, frames.background, frames.backdrop,
                                     launch.drawing, launch.numbers, launch.count,
                                     groupMemoryFor<kernels::MarkedRectangles>());
}

struct LayersBuild {
  int to, from, takes;
  Status (*run)(Encoder& encoder, const LayersLaunch& launch);
};

struct DrawingBuild {
  int layout;
  Status (*run)(Encoder& encoder, const RectanglesLaunch& launch);
};

#define FERRY_LAYERS_BUILD(to, from, takes, registers)    \
  LayersBuild{kernels::to, kernels::from, kernels::takes, \
              runLayers<kernels::to, kernels::from, kernels::takes, registers>},
#define FERRY_DRAWING_BUILD(layout) DrawingBuild{kernels::layout, runDrawing<kernels::layout>},
constexpr std::array kLayersBuilds{FERRY_FOR_EACH_LAYERS_BUILD(FERRY_LAYERS_BUILD)};
constexpr std::array kDrawingBuilds{FERRY_FOR_EACH_DRAWING_BUILD(FERRY_DRAWING_BUILD)};

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

Status enqueueLayers(detail::Encoder& encoder, const detail::LayersLaunch& launch) {
  const int kind = detail::kindOfPieces(launch);
  const auto suits = [&](const detail::LayersBuild& build) {
    const auto hasLayout = [&](const kernels::LayerPiece& piece) { return piece.layout == build.from; };
    return build.takes <= kind && detail::suitsOverlaid(build.to, launch.frames) &&
           (build.from == kernels::AnyLayout || std::ranges::all_of(launch.pieces, hasLayout));
  };
  return std::ranges::find_if(detail::kLayersBuilds, suits)->run(encoder, launch);
}

Status enqueueRectangles(detail::Encoder& encoder, const detail::RectanglesLaunch& launch) {
  const auto suits = [&](const detail::DrawingBuild& build) {
    return detail::suitsOverlaid(build.layout, launch.frames);
  };
  return std::ranges::find_if(detail::kDrawingBuilds, suits)->run(encoder, launch);
}

}  // namespace ferry::inline FERRY_ABI::backend
