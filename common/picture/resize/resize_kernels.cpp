#include "picture/resize/resampling.hpp"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <auto Kernel, typename Pictures>
Status resample(Encoder& encoder, const ResamplingLaunch& launch, const Pictures& pictures) {
  const auto run = [&](auto filter, auto plain) {
    return enqueue<Kernel>(encoder, launch.range, filter, plain, launch.dst, launch.target, pictures, launch.buffers);
  };
  if (!launch.plain) {
    return run(int{launch.filter == ResizeFilter::Area ? kernels::FilterArea : kernels::FilterBilinear}, constant<0>);
  }
  return launch.filter == ResizeFilter::Area ? run(constant<kernels::FilterArea>, constant<1>)
                                             : run(constant<kernels::FilterBilinear>, constant<1>);
}

}  // namespace

Status resampleAlike(Encoder& encoder, const ResamplingLaunch& launch, const kernels::Picture& picture) {
  return resample<kernels::resizeAlike>(encoder, launch, picture);
}

Status resampleEach(Encoder& encoder, const ResamplingLaunch& launch, const Area& pictures) {
  return resample<kernels::resizeEach>(encoder, launch, pictures);
}

}  // namespace ferry::inline FERRY_ABI::detail
