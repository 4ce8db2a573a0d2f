#include "extensions.hpp"

#include <dlfcn.h>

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
  isPocl = queryText(clGetPlatformInfo, platform, cl_platform_info{CL_PLATFORM_NAME}) == "Portable Computing Language";
  takesNvidiaOptions = names.find("cl_nv_compiler_options") != std::string::npos;
  if (names.find("cl_khr_external_memory_opaque_fd") != std::string::npos) {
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
