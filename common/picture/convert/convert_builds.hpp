#pragma once

#include <array>

#include "picture/convert/launch_conversion.hpp"
#include "runtime/launch/enqueue.hpp"

// Turns the lists of convert_kernels.inst into builds. Each list is compiled by a file of its own, side by side.
namespace ferry::inline FERRY_ABI::detail {

template <int Step>
static auto constantOr(int value) {
  if constexpr (Step == kAnyStep) {
    return value;
  } else {
    return constant<Step>;
  }
}

template <ConversionVariant V>
static Status runVariant(Encoder& encoder, const ConversionLaunch& launch, const Range& range) {
  if constexpr (V.from == kernels::AnyLayout) {
    return enqueue<kernels::convertAny>(encoder, range, constant<V.width>, constant<V.aligned>,
                                        constantOr<V.reading>(launch.reading), constantOr<V.writing>(launch.writing),
                                        constant<V.surfaces>, launch.job, launch.dst, launch.dstSurface, launch.src,
                                        launch.srcSurface);
  } else {
    return enqueue<kernels::convertPair>(encoder, range, RegisterLimit<V.registers>{}, constant<V.width>,
                                         constant<V.aligned>, constant<V.reading>, constant<V.writing>,
                                         constant<V.surfaces>, constant<V.from>, constant<V.to>, constant<V.hdrCurve>,
                                         launch.job, launch.dst, launch.dstSurface, launch.src, launch.srcSurface);
  }
}

template <const auto& Variants>
static std::span<const ConversionBuild> buildsOf() {
  static constexpr auto kBuilds = []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array<ConversionBuild, sizeof...(Index)>{
        ConversionBuild{Variants[Index], runVariant<Variants[Index]>}...};
  }(std::make_index_sequence<Variants.size()>());
  return kBuilds;
}

}  // namespace ferry::inline FERRY_ABI::detail

#include "picture/convert/convert_kernels.inst"
