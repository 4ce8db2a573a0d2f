#include "driver.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "base/errors.hpp"
#include "base/host/threads.hpp"
#include "runtime/device/devices.hpp"
#include "toolkit.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

DriverFunctions functions;

decltype(&cuGetProcAddress) findInDriver = nullptr;

/// `version` is the CUDA whose form of the function is wanted.
template <typename Function>
Status load(Function& function, const char* name, int version = 12040) {
  void* address = nullptr;
  const bool found = findInDriver(name, &address, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr) == CUDA_SUCCESS;
  function = found ? reinterpret_cast<Function>(address) : nullptr;
  return function != nullptr ? Status::OK()
                             : detail::failure(ErrType::SetupFailure,
                                               "the driver lacks {}; Ferry needs one for CUDA 12.4 or later", name);
}

/// Retained on first use, since a context costs time and memory, and never released.
class PrimaryContext {
 public:
  explicit PrimaryContext(int device) : device_(device) {}

  PotentialValue<CUcontext> get() {
    CUcontext context = context_;
    if (context == nullptr) {
      const detail::ThreadStartScope driverStartsThreads;
      FERRY_TRY(check(functions.retainPrimaryContext(&context, device_), "cuDevicePrimaryCtxRetain"));
      context_ = context;
    }
    return context;
  }

 private:
  int device_;
  std::atomic<CUcontext> context_ = nullptr;
};

/// After these, every call in the process fails alike. The runtime and the driver give them the same numbers.
bool losesContext(int result) {
  // By number, since not every toolkit names them all: an uncorrectable memory error, a contained fault, a bad address,
  // a time-out, an assertion, the kinds of faulting kernel, an ended MPS client, and a failed external device.
  constexpr std::array kResults{214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::ranges::find(kResults, result) != kResults.end();
}

Status driverFailure(int result, const char* call, const char* text, const std::string& code) {
  static_assert(int{cudaErrorMemoryAllocation} == int{CUDA_ERROR_OUT_OF_MEMORY});
  if (losesContext(result)) {
    return detail::failure(ErrType::DeviceLost, "the context is lost until the process restarts; {} reports: {} ({})",
                           call, text, code);
  }
  return detail::failure(result == cudaErrorMemoryAllocation ? ErrType::OutOfResources : ErrType::RuntimeError,
                         "{} failed: {} ({})", call, text, code);
}

}  // namespace

Status check(cudaError_t result, const char* call) {
  if (result == cudaSuccess) {
    return Status::OK();
  }
  cudaGetLastError();
  return driverFailure(result, call, cudaGetErrorString(result), cudaGetErrorName(result));
}

Status check(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) {
    return Status::OK();
  }
  const char* text = nullptr;
  functions.getErrorString(result, &text);
  return driverFailure(result, call, text != nullptr ? text : "unknown", std::to_string(result));
}

Status loadDriverFunctions() {
  void* finder = nullptr;
  FERRY_TRY(FERRY_CUDA(toolkit::findDriverFunction, "cuGetProcAddress", &finder));
  if (finder == nullptr) {
    return detail::failure(ErrType::SetupFailure, "the driver is older than CUDA 12");
  }
  findInDriver = reinterpret_cast<decltype(findInDriver)>(finder);
  static_cast<void>(load(functions.recordContextEvent, "cuCtxRecordEvent", 12050));
  FERRY_TRY(load(functions.contextOfStream, "cuStreamGetCtx"));
  FERRY_TRY(load(functions.deviceOfCurrentContext, "cuCtxGetDevice"));
  FERRY_TRY(load(functions.getErrorString, "cuGetErrorString"));
  FERRY_TRY(load(functions.getCurrentContext, "cuCtxGetCurrent"));
  FERRY_TRY(load(functions.setCurrentContext, "cuCtxSetCurrent"));
  FERRY_TRY(load(functions.retainPrimaryContext, "cuDevicePrimaryCtxRetain"));
  FERRY_TRY(load(functions.exchangeCaptureMode, "cuThreadExchangeStreamCaptureMode"));
  FERRY_TRY(load(functions.isCapturing, "cuStreamIsCapturing"));
  FERRY_TRY(load(functions.launchKernel, "cuLaunchKernelEx"));
  FERRY_TRY(load(functions.getAttribute, "cuDeviceGetAttribute"));
  FERRY_TRY(load(functions.getGranularity, "cuMemGetAllocationGranularity"));
  FERRY_TRY(load(functions.createAllocation, "cuMemCreate"));
  FERRY_TRY(load(functions.releaseAllocation, "cuMemRelease"));
  FERRY_TRY(load(functions.exportAllocation, "cuMemExportToShareableHandle"));
  FERRY_TRY(load(functions.importAllocation, "cuMemImportFromShareableHandle"));
  FERRY_TRY(load(functions.reserveAddresses, "cuMemAddressReserve"));
  FERRY_TRY(load(functions.freeAddresses, "cuMemAddressFree"));
  FERRY_TRY(load(functions.map, "cuMemMap"));
  FERRY_TRY(load(functions.unmap, "cuMemUnmap"));
  FERRY_TRY(load(functions.setAccess, "cuMemSetAccess"));
  return load(functions.getPointerAttributes, "cuPointerGetAttributes");
}

const DriverFunctions& driver() { return functions; }

Status DeviceScope::enter(int device) {
  FERRY_TRY_ASSIGN(CUcontext context, detail::perDevice<PrimaryContext>(device).get());
  FERRY_TRY(check(functions.getCurrentContext(&previous_), "cuCtxGetCurrent"));
  if (previous_ != context) {
    FERRY_TRY(check(functions.setCurrentContext(context), "cuCtxSetCurrent"));
  }
  entered_ = context;
  functions.exchangeCaptureMode(&captureMode_);
  return Status::OK();
}

DeviceScope::~DeviceScope() {
  if (ok()) {
    functions.exchangeCaptureMode(&captureMode_);
  }
  if (ok() && previous_ != entered_) {
    functions.setCurrentContext(previous_);
  }
}

}  // namespace ferry::inline FERRY_ABI::backend
