// Picks a build of a GPU's kernels for a launch.

#include <algorithm>

#include "base/arithmetic.hpp"
#include "picture/resize/gpu/builds.hpp"
#include "picture/resize/gpu/launch_planes.hpp"
#include "picture/resize/gpu/tile.kernel.h"
#include "picture/resize/gpu/tiling.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

bool weighsAlpha(const kernels::Input& input) {
  return input.multipliesAlpha != 0 || input.dividesAlpha != 0 || input.light.fromWeighed != 0;
}

bool blendsInput(const ResamplingVariant& variant, const kernels::Input& input, std::size_t addressBits) {
  const int cells = input.shape.cellType;
  const bool readsCells = variant.cells == kernels::CellQuad
                              ? isQuad(input.shape, addressBits)
                              : variant.cells == cells && addressBits % std::size_t(kernels::bytesOfCell(cells)) == 0;
  const bool takesChroma = input.chromaInputs == 0 || (variant.components == kernels::FirstComponent &&
                                                       input.chromaInputs == kernels::ChromaComponents);
  const bool maps = variant.mapping == input.mapping ||
                    (variant.mapping == kernels::MapTogether && input.mapping == kernels::MapEach);
  return readsCells && takesChroma && variant.components == input.mainInputs && input.shape.interlaced == 0 && maps &&
         (variant.mapping == kernels::MapFirst || !weighsAlpha(input));
}

bool filtersPlainly(const kernels::Input& input) {
  const auto hasLoop = [&](int inputs) {
    const int besideChroma = inputs & ~input.apart;
    return (besideChroma & kernels::AlphaComponent) == 0 || besideChroma == kernels::AllComponents;
  };
  return kernels::hasLevels(input.shape.cellType) && !kernels::readsByPixels(&input) && !weighsAlpha(input) &&
         hasLoop(input.mainInputs) && hasLoop(input.chromaInputs);
}

/// See `assumeTensor`.
bool storesAsBuilt(const ResamplingVariant& variant, const ResamplingLaunch& launch, int stored) {
  return variant.stored == kernels::AnyCell ||
         (variant.stored == stored && launch.output.normalises != 0 && launch.dst.shape.componentCount == 3);
}

const ResamplingBuild& resamplingBuildFor(const ResamplingLaunch& launch, int stored) {
  const std::span builds = launch.blends ? blendingBuilds() : filteringBuilds();
  return *std::ranges::find_if(builds, [&](const ResamplingBuild& build) {
    const ResamplingVariant& variant = build.variant;
    // A table of pictures always has that of their inputs behind it.
    const bool lists = variant.listing == launch.listing ||
                       (variant.listing == kernels::ListedInputs && launch.listing == kernels::ListedPictures);
    if (!lists || variant.cells == kernels::AnyCell) {
      return lists;
    }
    return storesAsBuilt(variant, launch, stored) && stored != kernels::AnyCell && launch.pitchesFitInts &&
           std::ranges::all_of(launch.inputs, [&](const kernels::Input& input) {
             return variant.relights == (input.relights != 0) &&
                    (launch.blends ? blendsInput(variant, input, launch.addressBits) : filtersPlainly(input));
           });
  });
}

Range itemsFor(ResamplingLaunch& launch, const ResamplingVariant& variant) {
  if (!launch.blends) {
    return tileForFiltering(launch, kernels::MaxBands);
  }
  const int across = roundUp(divideRoundingUp(launch.dst.shape.paddedWidth, variant.columns), kWarpItems);
  launch.output.tileWidth = across;
  launch.output.tileHeight = blendedRowsFor(launch, across);
  return coverWithTiles(launch, across, kBlendingGroup);
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::backend {

Status enqueueResampling(detail::Encoder& encoder, detail::ResamplingLaunch& launch) {
  FERRY_TRY_ASSIGN(const bool done, detail::resampleByPlanes(encoder, launch));
  if (done) {
    return Status::OK();
  }
  const int stored = detail::storedCellsOf(launch.dst);
  const detail::ResamplingBuild& build = detail::resamplingBuildFor(launch, stored);
  return build.run(encoder, launch, detail::itemsFor(launch, build.variant), stored);
}

}  // namespace ferry::inline FERRY_ABI::backend
