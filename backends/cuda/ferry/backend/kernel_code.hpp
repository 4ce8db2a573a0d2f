#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <atomic>
#include <functional>
#include <span>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::backend {

/// The part of a range that one grid covers. Grids end at 65,535 in y and z, and ranges do not.
struct GridWindow {
  unsigned firstY, firstZ;
  unsigned endX, endY;
};

/// What the driver launches on one device.
struct EntryPoint {
  cudaFunction_t function = nullptr;
  /// Only code compiled for Hopper or later contains the wait that makes an early start safe, whatever GPU runs it.
  bool mayStartEarly = false;
};

struct KernelCode {
  /// For the current device. It is compiled with the kernel, and so asks the copy of the CUDA runtime that knows it.
  cudaError_t (*findEntryPoint)(EntryPoint& found);
  /// Calls `use` with the arguments as the entry point takes them.
  Status (*withPack)(std::span<const detail::Argument> arguments, const std::function<Status(void* pack)>& use);

  /// What was found on one device. `function` is written last.
  struct Known {
    std::atomic<cudaFunction_t> function = nullptr;
    std::atomic<bool> mayStartEarly = false;
  };
  mutable std::array<Known, 16> byDevice{};
};

}  // namespace ferry::inline FERRY_ABI::backend
