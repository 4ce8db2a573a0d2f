#include <algorithm>
#include <bit>

#include "base/errors.hpp"
#include "driver.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

DeviceCapabilities capabilitiesOf(int device, const cudaDeviceProp& properties) {
  DeviceCapabilities can{.gpu = true,
                         .halfFloats = true,
                         .streamPriorities = properties.streamPrioritiesSupported != 0,
                         .memoryImports = {MemoryHandleType::OpaqueFd},
                         .tiledImportOffsets = true,
                         .semaphoreImports = {SemaphoreHandleType::BinaryFd},
                         .openGLSharing = true,
                         .sharesHostMemory = properties.integrated != 0};
  int exports = 0;
  driver().getAttribute(&exports, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, device);
  if (exports != 0) {
    can.memoryExport = can.memoryImports.emplace_back(MemoryHandleType::CudaAllocationFd);
  }
  if (properties.timelineSemaphoreInteropSupported != 0) {
    can.semaphoreImports.push_back(SemaphoreHandleType::TimelineFd);
  }
  // CUDA cannot be asked. NvSci is part of Jetson and DRIVE, whose GPUs are integrated.
  if (properties.integrated != 0) {
    can.memoryImports.push_back(MemoryHandleType::NvSciBuf);
    can.semaphoreImports.push_back(SemaphoreHandleType::NvSciSync);
  }
  return can;
}

PotentialValue<DeviceInfo> describe(int device) {
  cudaDeviceProp properties{};
  int driverVersion = 0;
  FERRY_TRY(FERRY_CUDA(cudaGetDeviceProperties, &properties, device));
  FERRY_TRY(FERRY_CUDA(cudaDriverGetVersion, &driverVersion));
  const auto smaller = [](int a, int b) { return static_cast<std::size_t>(std::min(a, b)); };
  return DeviceInfo{
      .index = device,
      .name = properties.name,
      .uuid = detail::formatUuid(std::bit_cast<detail::Uuid>(properties.uuid)),
      .driverVersion = fmt::format("CUDA {}.{}", driverVersion / 1000, driverVersion % 1000 / 10),
      .totalMemoryBytes = properties.totalGlobalMem,
      .limits = {.maxAllocationBytes = properties.totalGlobalMem,
                 .maxSurfaceWidth = smaller(properties.maxSurface2D[0], properties.maxTexture2D[0]),
                 .maxSurfaceHeight = smaller(properties.maxSurface2D[1], properties.maxTexture2D[1]),
                 .maxCubemapLength = smaller(properties.maxSurfaceCubemap, properties.maxTextureCubemap),
                 .bufferAlignmentBytes = 256,
                 .pitchAlignmentBytes = properties.textureAlignment},
      .capabilities = capabilitiesOf(device, properties),
  };
}

PotentialValue<std::vector<DeviceInfo>> describeAll() {
  int count = 0;
  FERRY_TRY(FERRY_CUDA(cudaGetDeviceCount, &count));
  FERRY_TRY(loadDriverFunctions());
  std::vector<DeviceInfo> devices(static_cast<std::size_t>(count));
  for (int device = 0; device < count; ++device) {
    FERRY_TRY_ASSIGN(devices[static_cast<std::size_t>(device)], describe(device));
  }
  return devices;
}

/// The attributes that calls ask for after the device is described.
struct Attributes {
  explicit Attributes(int device) {
    static_cast<void>(FERRY_CUDA(cudaDeviceGetAttribute, &major, cudaDevAttrComputeCapabilityMajor, device));
    static_cast<void>(
        FERRY_CUDA(cudaDeviceGetAttribute, &concurrentAccess, cudaDevAttrConcurrentManagedAccess, device));
  }
  int major = 0;
  int concurrentAccess = 0;
};

}  // namespace

int majorCapabilityOf(int device) { return detail::perDevice<Attributes>(device).major; }

bool allowsConcurrentManagedAccess(int device) { return detail::perDevice<Attributes>(device).concurrentAccess != 0; }

bool kernelsStartEarly(int device) { return majorCapabilityOf(device) >= 9; }

PotentialValue<std::vector<DeviceInfo>> openDevices() {
  int driverVersion = 0;
  if (!FERRY_CUDA(cudaDriverGetVersion, &driverVersion).ok() || driverVersion == 0) {
    return detail::failure(ErrType::SetupFailure, "no CUDA device: no NVIDIA driver is installed");
  }
  PotentialValue<std::vector<DeviceInfo>> devices = describeAll();
  if (!devices.ok() || devices.value().empty()) {
    return Status(Origin::GPU, ErrType::SetupFailure, "no CUDA device", devices.status());
  }
  return devices;
}

PotentialValue<std::size_t> freeMemoryBytes(int device) {
  FERRY_ON_DEVICE(device);
  std::size_t available = 0;
  std::size_t total = 0;
  FERRY_TRY(FERRY_CUDA(cudaMemGetInfo, &available, &total));
  return available;
}

Status makeCurrent(int device) { return FERRY_CUDA(cudaSetDevice, device); }

}  // namespace ferry::inline FERRY_ABI::backend
