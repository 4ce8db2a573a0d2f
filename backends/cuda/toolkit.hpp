#pragma once

#include <cuda_runtime_api.h>

// The calls that CUDA 12 and 13 have under different names.
namespace ferry::inline FERRY_ABI::backend::toolkit {

#if CUDART_VERSION >= 13000
inline constexpr auto getCaptureInfo = cudaStreamGetCaptureInfo;
inline constexpr auto updateCaptureDependencies = cudaStreamUpdateCaptureDependencies;

inline cudaError_t findDriverFunction(const char* name, void** address) {
  return cudaGetDriverEntryPointByVersion(name, address, 12000, cudaEnableDefault, nullptr);
}
#else
inline constexpr auto getCaptureInfo = cudaStreamGetCaptureInfo_v3;
inline constexpr auto updateCaptureDependencies = cudaStreamUpdateCaptureDependencies_v2;

inline cudaError_t findDriverFunction(const char* name, void** address) {
  return cudaGetDriverEntryPoint(name, address, cudaEnableDefault, nullptr);
}
#endif

}  // namespace ferry::inline FERRY_ABI::backend::toolkit
