#pragma once

#include <string_view>

#include <ferry/detail/kernel_call.hpp>

namespace ferry::backend {

struct KernelCode {
  /// The text of all the kernels in the file that launches this one.
  std::string_view source;
};

}  // namespace ferry::backend
