// Picks a build of a GPU's warp for a launch.

#include <algorithm>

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
  bool mapsFirst;
  int rows, listing, registers;
};

struct WarpBuild {
  WarpVariant variant;
  Status (*run)(Encoder& encoder, const WarpLaunch& launch, const Range& range, int stored);
};

template <WarpVariant V>
Status runWarp(Encoder& encoder, const WarpLaunch& launch, const Range& range, int stored) {
  return enqueue<kernels::warpPictures>(
      encoder, range, RegisterLimit<V.registers>{}, constant<V.cells>, constant<V.taps>, constant<V.mapsFirst>,
      constant<V.rows>, constant<V.listing>, stored, launch.dst, launch.output, launch.input, launch.picture,
      launch.warp, launch.matrix, launch.table, launch.pictureTable, launch.matrixTable, launch.buffers);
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

bool readsCellsOf(const WarpVariant& variant, const WarpLaunch& launch) {
  const kernels::FrameShape& shape = launch.input.shape;
  if (variant.cells == kernels::CellQuad) {
    return isQuad(shape, launch.addressBits);
  }
  if (variant.cells == kernels::CellTriple) {
    return shape.cellType == kernels::CellByte && shape.components[0].step == 3;
  }
  return variant.cells == shape.cellType && shape.aligned != 0;
}

bool suitsWarp(const WarpVariant& variant, const WarpLaunch& launch, int stored) {
  const kernels::Input& input = launch.input;
  if (variant.listing != launch.listing() || variant.cells == kernels::AnyCell) {
    return variant.listing == launch.listing();
  }
  const bool maps = variant.mapsFirst ? input.mapping == kernels::MapFirst
                                      : input.mapping != kernels::MapFirst && input.dividesAlpha == 0;
  return stored != kernels::AnyCell && launch.pitchesFitInts && input.relights == 0 && maps &&
         variant.taps == (launch.warp.filter == kernels::WarpBicubic ? 4 : 2) && readsCellsOf(variant, launch);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

Status enqueueWarp(detail::Encoder& encoder, detail::WarpLaunch& launch) {
  const int stored = detail::storedCellsOf(launch.dst);
  const detail::WarpBuild& build = *std::ranges::find_if(
      detail::warpBuilds(), [&](const detail::WarpBuild& one) { return suitsWarp(one.variant, launch, stored); });
  const int itemRows = launch.stackPasses(build.variant.rows);
  return build.run(encoder, launch, Range(launch.dst.shape.paddedWidth, itemRows, launch.count).grouped({32, 4}),
                   stored);
}

}  // namespace ferry::inline FERRY_ABI::backend
