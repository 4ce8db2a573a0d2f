#pragma once

#include <ferry/backend/kernel_code.hpp>

// On OpenCL a kernel is text until its first launch. kernelc gives each file the text of its kernels, as the constant
// `ferryKernelText`.
#ifndef FERRY_HAS_KERNEL_TEXT
#error "A file that launches kernels must be compiled with ferry-opencl-kernelc"
#endif

namespace ferry::inline FERRY_ABI::backend {

template <auto Function, typename... Types>
const KernelCode& codeOf() {
  static constinit const KernelCode kCode{{ferryKernelText, sizeof ferryKernelText - 1}};
  return kCode;
}

}  // namespace ferry::inline FERRY_ABI::backend
