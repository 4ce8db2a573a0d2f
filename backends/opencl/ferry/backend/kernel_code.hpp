#pragma once

#include <atomic>
#include <string_view>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::inline FERRY_ABI::backend {

struct Programs;

struct KernelCode {
  /// The text of all the kernels in the file that launches this one.
  std::string_view source;
  /// Set by the first launch.
  mutable std::atomic<Programs*> programs = nullptr;
};

}  // namespace ferry::inline FERRY_ABI::backend
