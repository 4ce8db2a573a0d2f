#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {

/// Turns a result into a Status, and clears the runtime's last error so that it does not resurface.
Status check(cudaError_t result, const char* call);
Status check(CUresult result, const char* call);

/// What the runtime API lacks, or is too slow at for every call. They are looked up at run time, so that Ferry loads on
/// a machine with no driver.
struct DriverFunctions {
  decltype(&cuCtxGetCurrent) getCurrentContext;
  decltype(&cuCtxSetCurrent) setCurrentContext;
  decltype(&cuDevicePrimaryCtxRetain) retainPrimaryContext;
  decltype(&cuThreadExchangeStreamCaptureMode) exchangeCaptureMode;
  decltype(&cuStreamIsCapturing) isCapturing;
  decltype(&cuLaunchKernelEx) launchKernel;
  /// Null before the driver of CUDA 12.5.
  CUresult (*recordContextEvent)(CUcontext, CUevent);
  CUresult (*contextOfStream)(CUstream, CUcontext*);
  CUresult (*deviceOfCurrentContext)(CUdevice*);
  decltype(&cuPointerGetAttributes) getPointerAttributes;
  decltype(&cuGetErrorString) getErrorString;
  decltype(&cuDeviceGetAttribute) getAttribute;
  decltype(&cuMemGetAllocationGranularity) getGranularity;
  decltype(&cuMemCreate) createAllocation;
  decltype(&cuMemRelease) releaseAllocation;
  decltype(&cuMemExportToShareableHandle) exportAllocation;
  decltype(&cuMemImportFromShareableHandle) importAllocation;
  decltype(&cuMemAddressReserve) reserveAddresses;
  decltype(&cuMemAddressFree) freeAddresses;
  decltype(&cuMemMap) map;
  decltype(&cuMemUnmap) unmap;
  decltype(&cuMemSetAccess) setAccess;
};

Status loadDriverFunctions();
const DriverFunctions& driver();

int majorCapabilityOf(int device);

/// Whether the host may touch managed memory while the device works. On a Jetson and under WSL2 it may not.
bool allowsConcurrentManagedAccess(int device);

/// Whether the device can start a kernel while the one before it drains; see `waitForPreviousKernel`.
bool kernelsStartEarly(int device);

/// Makes a device's primary context current, and afterwards restores whatever the thread had. Meanwhile allocating and
/// polling do not break a capture that the application has under way.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : status_(enter(device)) {}
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

  const Status& status() const { return status_; }
  bool ok() const { return status_.ok(); }
  CUcontext context() const { return entered_; }

 private:
  Status enter(int device);

  CUcontext previous_ = nullptr;
  CUcontext entered_ = nullptr;
  CUstreamCaptureMode captureMode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
  Status status_;
};

}  // namespace ferry::inline FERRY_ABI::backend

/// `FERRY_CUDA(cudaMalloc, &pointer, bytes)` makes the call and gives its Status.
#define FERRY_CUDA(function, ...) ::ferry::backend::check(function(__VA_ARGS__), #function)

/// The rest of the block runs on that device. Returns the failure if it cannot be entered.
#define FERRY_ON_DEVICE(device)                            \
  const ::ferry::backend::DeviceScope deviceScope(device); \
  FERRY_TRY(deviceScope)
