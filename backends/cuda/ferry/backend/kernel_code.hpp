#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstdint>
#include <span>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// The part of a range that one grid covers. Grids end at 65,535 in y and z, and ranges do not.
struct GridWindow {
  unsigned firstY, firstZ;
  unsigned endX, endY;
};

/// The functions are compiled with the kernel, and so use whichever copy of the CUDA runtime it is registered with.
struct KernelCode {
  cudaError_t (*launch)(const cudaLaunchConfig_t& config, GridWindow window,
                        std::span<const detail::Argument> arguments);
  cudaError_t (*getAttributes)(cudaFuncAttributes& attributes);

  /// A bit per device: whether the attributes were read, and whether the kernel may start early.
  mutable std::atomic<std::uint64_t> inspected = 0;
  mutable std::atomic<std::uint64_t> startsEarly = 0;
};

}  // namespace ferry::inline FERRY_ABI::backend
