#include "picture/resize/gpu/builds.hpp"
#include "picture/resize/gpu/filter.kernel.h"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <bool General, int Listing, int Registers, bool Relights>
Status runFiltering(Encoder& encoder, const ResamplingLaunch& launch, const Range& range, int stored) {
  return enqueue<kernels::filterPictures>(encoder, range, RegisterLimit<Registers>{}, constant<General>,
                                          constant<Listing>, constant<Relights>, stored, launch.dst, launch.output,
                                          launch.inputs.front(), launch.picture, launch.inputTable, launch.pictureTable,
                                          launch.buffers, groupMemoryFor<kernels::FilterTile>());
}

template <bool General, int Listing, int Registers, bool Relights = false>
constexpr ResamplingBuild kFilteringBuild{
    {General ? int{kernels::AnyCell} : int{kernels::CellByte}, 0, 0, kernels::AnyCell, 0, Listing, Registers, Relights},
    runFiltering<General, Listing, Registers, Relights>};

}  // namespace

std::span<const ResamplingBuild> filteringBuilds() {
  static constexpr std::array kBuilds{
      kFilteringBuild<false, kernels::OnePicture, 96>, kFilteringBuild<false, kernels::ListedPictures, 96>,
      kFilteringBuild<false, kernels::OnePicture, 96, true>, kFilteringBuild<true, kernels::OnePicture, 128>,
      kFilteringBuild<true, kernels::ListedInputs, 168>};
  return kBuilds;
}

}  // namespace ferry::inline FERRY_ABI::detail
