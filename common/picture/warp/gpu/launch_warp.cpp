// Picks a build of a GPU's warp for a launch.

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "picture/resize/gpu/tiling.hpp"
#include "picture/warp/gpu/warp.kernel.h"
#include "picture/warp/warp_launch.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The constants of `warpPictures`.
struct WarpVariant {
  int cells, taps;
  bool mapsFirst, alike;
  int rows, listing, registers;
};

struct WarpBuild {
  WarpVariant variant;
  Status (*run)(Encoder& encoder, const WarpLaunch& launch, const Range& range, int stored);
};

template <WarpVariant V>
Status runWarp(Encoder& encoder, const WarpLaunch& launch, const Range& range, int stored) {
  return enqueue<kernels::warpPictures>(encoder, range, RegisterLimit<V.registers>{}, constant<V.cells>,
                                        constant<V.taps>, constant<V.mapsFirst>, constant<V.alike>, constant<V.rows>,
                                        constant<V.listing>, stored, launch.dst, launch.output, launch.input,
                                        launch.picture, launch.warp, launch.matrix, launch.table, launch.pictureTable,
                                        launch.matrixTable, launch.buffers);
}

std::span<const WarpBuild> warpBuilds() {
  using namespace kernels;
#define FERRY_BUILD(...) WarpBuild{{__VA_ARGS__}, runWarp<WarpVariant{__VA_ARGS__}>},
  static constexpr std::array kBuilds{
#include "picture/warp/gpu/warp_builds.inst"
  };
#undef FERRY_BUILD
  return kBuilds;
}

bool isTriple(const kernels::FrameShape& shape) {
  return shape.cellType == kernels::CellByte && shape.componentCount == 3 && shape.components[0].step == 3;
}

bool hasPlanes(const kernels::FrameShape& shape) {
  return shape.components[0].step == 1 &&
         (shape.componentCount == 1 || (shape.componentCount == 3 && shape.components[1].shiftX != 0));
}

/// See `assumeAlike`.
bool readsCellsOf(const WarpVariant& variant, const WarpLaunch& launch, int stored) {
  const kernels::FrameShape& from = launch.input.shape;
  const kernels::FrameShape& to = launch.dst.shape;
  if (variant.alike && (launch.output.normalises != 0 || launch.input.mapping == kernels::MapTogether)) {
    return false;
  }
  if (variant.cells == kernels::CellQuad) {
    return isQuad(from, launch.addressBits) && stored == kernels::CellQuad;
  }
  if (variant.cells == kernels::CellTriple) {
    return isTriple(from) && isTriple(to);
  }
  return variant.cells == from.cellType && from.aligned != 0 &&
         (!variant.alike || (hasPlanes(from) && hasPlanes(to) && stored == variant.cells));
}

bool suitsWarp(const WarpVariant& variant, const WarpLaunch& launch, int stored) {
  const kernels::Input& input = launch.input;
  if (variant.listing != launch.listing() || variant.cells == kernels::AnyCell) {
    return variant.listing == launch.listing();
  }
  const bool maps = variant.mapsFirst ? input.mapping == kernels::MapFirst
                                      : input.mapping != kernels::MapFirst && input.dividesAlpha == 0;
  return stored != kernels::AnyCell && launch.pitchesFitInts && input.relights == 0 && maps &&
         variant.taps == (launch.warp.filter == kernels::WarpBicubic ? 4 : 2) && readsCellsOf(variant, launch, stored);
}

/// A load takes longer the more rows its items read, so where a matrix turns steeply fewer of them go side by side.
GroupShape groupForWarp(const WarpLaunch& launch) {
  return std::abs(launch.matrix.rows[1].x) > 0.5F ? GroupShape{8, 16} : GroupShape{32, 4};
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

Status enqueueWarp(detail::Encoder& encoder, detail::WarpLaunch& launch) {
  const int stored = detail::storedCellsOf(launch.dst);
  const detail::WarpBuild& build = *std::ranges::find_if(detail::warpBuilds(), [&](const detail::WarpBuild& one) {
    return detail::suitsWarp(one.variant, launch, stored);
  });
  const Range items(launch.dst.shape.paddedWidth, launch.stackPasses(build.variant.rows), launch.count);
  return build.run(encoder, launch, items.grouped(detail::groupForWarp(launch)), stored);
}

}  // namespace ferry::inline FERRY_ABI::backend
