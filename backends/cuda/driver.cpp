#include "driver.hpp"

#include <atomic>

#include "core/errors.hpp"
#include "device/devices.hpp"

namespace ferry::backend {
namespace {

DriverFunctions functions;

template <typename Function>
Status load(Function& function, const char* name) {
  // The first version that has all of them.
  constexpr unsigned kCudaVersion = 12050;
  void* address = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaGetDriverEntryPointByVersion, name, &address, kCudaVersion, cudaEnableDefault, nullptr));
  function = reinterpret_cast<Function>(address);
  return address != nullptr ? Status::OK() : detail::failure(ErrType::SetupFailure, "the driver lacks {}", name);
}

/// Retained on first use, since a context costs time and memory, and never released.
class PrimaryContext {
 public:
  explicit PrimaryContext(int device) : device_(device) {}

  PotentialValue<CUcontext> get() {
    CUcontext context = context_;
    if (context == nullptr) {
      FERRY_TRY(check(functions.retainPrimaryContext(&context, device_), "cuDevicePrimaryCtxRetain"));
      context_ = context;
    }
    return context;
  }

 private:
  int device_;
  std::atomic<CUcontext> context_ = nullptr;
};

}  // namespace

Status check(cudaError_t result, const char* call) {
  if (result == cudaSuccess) {
    return Status::OK();
  }
  cudaGetLastError();
  return detail::failure(result == cudaErrorMemoryAllocation ? ErrType::OutOfResources : ErrType::RuntimeError,
                         "{} failed: {} ({})", call, cudaGetErrorString(result), cudaGetErrorName(result));
}

Status check(CUresult result, const char* call) {
  if (result == CUDA_SUCCESS) {
    return Status::OK();
  }
  const char* text = nullptr;
  functions.getErrorString(result, &text);
  return detail::failure(result == CUDA_ERROR_OUT_OF_MEMORY ? ErrType::OutOfResources : ErrType::RuntimeError,
                         "{} failed: {} ({})", call, text != nullptr ? text : "unknown", static_cast<int>(result));
}

Status loadDriverFunctions() {
  FERRY_TRY(load(functions.getErrorString, "cuGetErrorString"));
  FERRY_TRY(load(functions.getCurrentContext, "cuCtxGetCurrent"));
  FERRY_TRY(load(functions.setCurrentContext, "cuCtxSetCurrent"));
  FERRY_TRY(load(functions.retainPrimaryContext, "cuDevicePrimaryCtxRetain"));
  FERRY_TRY(load(functions.recordContextEvent, "cuCtxRecordEvent"));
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
  cudaThreadExchangeStreamCaptureMode(&captureMode_);
  return Status::OK();
}

DeviceScope::~DeviceScope() {
  if (ok()) {
    cudaThreadExchangeStreamCaptureMode(&captureMode_);
  }
  if (ok() && previous_ != entered_) {
    functions.setCurrentContext(previous_);
  }
}

}  // namespace ferry::backend
