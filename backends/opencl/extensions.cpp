#include "extensions.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>

#include "device.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

template <typename Function>
void assign(Function& function, void* address) {
  function = reinterpret_cast<Function>(address);
}

struct DeviceExtensions : Extensions {
  explicit DeviceExtensions(int device) : Extensions(idOf(device)) {}
};

}  // namespace

Extensions::Extensions(cl_device_id id) {
  const std::string names = queryText(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_EXTENSIONS});
  auto* const platform = queryDevice<cl_platform_id>(id, CL_DEVICE_PLATFORM);
  const auto find = [&](const char* name) { return clGetExtensionFunctionAddressForPlatform(platform, name); };
  const std::string driver = queryText(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME});
  isPocl = driver == "Portable Computing Language";
  isRusticl = driver == "rusticl";
  endsAtExit = driver == "Intel(R) OpenCL";
  hasUuid = names.find("cl_khr_device_uuid") != std::string::npos;
  maxArgumentBytes = queryDevice<std::size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE);
  maxGroupItems = queryDevice<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  // It has three dimensions at least.
  const auto sides = queryDevice<std::array<std::size_t, 8>>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  maxGroupWidth = std::max<std::size_t>(sides[0], 1);
  maxGroupHeight = std::max<std::size_t>(sides[1], 1);
  takesNvidiaOptions = names.find("cl_nv_compiler_options") != std::string::npos;
  if (names.find("cl_khr_external_memory_opaque_fd") != std::string::npos) {
    constexpr cl_device_info kLinearHandleTypes = 0x2052;
    importsImagesAsLinear =
        std::ranges::count(queryDevice<std::array<cl_uint, 16>>(id, kLinearHandleTypes), kMemoryOpaqueFd) > 0;
    // These two are OpenCL 3.0's own.
    assign(createBuffer, dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"));
    assign(createImage, dlsym(RTLD_DEFAULT, "clCreateImageWithProperties"));
    assign(acquire, find("clEnqueueAcquireExternalMemObjectsKHR"));
    assign(release, find("clEnqueueReleaseExternalMemObjectsKHR"));
  }
  if (names.find("cl_khr_external_semaphore_opaque_fd") != std::string::npos) {
    assign(createSemaphore, find("clCreateSemaphoreWithPropertiesKHR"));
    assign(releaseSemaphore, find("clReleaseSemaphoreKHR"));
    assign(wait, find("clEnqueueWaitSemaphoresKHR"));
    assign(signal, find("clEnqueueSignalSemaphoresKHR"));
  }
}

const Extensions& extensionsOf(int device) { return detail::perDevice<DeviceExtensions>(device); }

}  // namespace ferry::inline FERRY_ABI::backend
