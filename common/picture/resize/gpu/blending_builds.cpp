#include "picture/resize/gpu/blend.kernel.h"
#include "picture/resize/gpu/builds.hpp"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <ResamplingVariant V>
Status runBlending(Encoder& encoder, const ResamplingLaunch& launch, const Range& range, int stored) {
  return enqueue<kernels::blendPictures>(
      encoder, range, RegisterLimit<V.registers>{}, constant<V.cells>, constant<V.components>, constant<V.mapping>,
      constant<V.stored>, constant<V.columns>, constant<V.listing>, constant<V.relights>, stored, launch.dst,
      launch.output, launch.inputs.front(), launch.picture, launch.inputTable, launch.pictureTable, launch.buffers);
}

}  // namespace

std::span<const ResamplingBuild> blendingBuilds() {
  using namespace kernels;
#define FERRY_BUILD(...) ResamplingBuild{{__VA_ARGS__}, runBlending<ResamplingVariant{__VA_ARGS__}>},
  static constexpr std::array kBuilds{
#include "picture/resize/gpu/blending_builds.inst"
  };
#undef FERRY_BUILD
  return kBuilds;
}

}  // namespace ferry::inline FERRY_ABI::detail
