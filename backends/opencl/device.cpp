#include "device.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/immortal.hpp"
#include "extensions.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// From cl_khr_device_uuid.
constexpr cl_device_info kDeviceUuid = 0x106A;

struct Ids {
  std::vector<cl_device_id> byIndex;
};

std::vector<cl_device_id>& ids() { return detail::immortal<Ids>().byIndex; }

std::string textOf(cl_device_id id, cl_device_info name) { return queryText(clGetDeviceInfo, id, name); }

bool isGpu(cl_device_id id) { return (queryDevice<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0; }

bool isUsable(cl_device_id id) {
  const bool hasLongs = textOf(id, CL_DEVICE_PROFILE) == "FULL_PROFILE" ||
                        textOf(id, CL_DEVICE_EXTENSIONS).find("cles_khr_int64") != std::string::npos;
  return hasLongs && textOf(id, CL_DEVICE_VERSION) >= "OpenCL 1.2" &&
         queryDevice<cl_bool>(id, CL_DEVICE_AVAILABLE) != 0 &&
         queryDevice<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) != 0 &&
         queryDevice<cl_bool>(id, CL_DEVICE_ENDIAN_LITTLE) != 0;
}

/// Its compiler crashes the process on many of Ferry's kernels (seen in Mesa 22.3 and 25.0).
bool isShunned(cl_device_id id) { return Extensions(id).isRusticl && std::getenv("FERRY_ALLOW_RUSTICL") == nullptr; }

DeviceInfo describe(cl_device_id id, const std::vector<DeviceInfo>& earlier) {
  const std::string name = textOf(id, CL_DEVICE_NAME);
  const Extensions extensions(id);
  auto uuid = extensions.hasUuid ? queryDevice<detail::Uuid>(id, kDeviceUuid) : detail::Uuid{};
  // Two drivers may offer the same hardware, and a UUID must still choose one.
  if (uuid == detail::Uuid{} || std::ranges::count(earlier, detail::formatUuid(uuid), &DeviceInfo::uuid) > 0) {
    uuid = detail::uuidFrom(fmt::format("{} {}", name, std::ranges::count(earlier, name, &DeviceInfo::name)));
  }
  // Rusticl's images give wrong bytes.
  const bool hasImages = queryDevice<cl_bool>(id, CL_DEVICE_IMAGE_SUPPORT) != 0 && !extensions.isRusticl;
  const std::size_t width = hasImages ? queryDevice<std::size_t>(id, CL_DEVICE_IMAGE2D_MAX_WIDTH) : 0;
  const std::size_t height = hasImages ? queryDevice<std::size_t>(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT) : 0;
  const std::size_t alignment = queryDevice<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  return {.index = static_cast<int>(earlier.size()),
          .name = name,
          .uuid = detail::formatUuid(uuid),
          .driverVersion = fmt::format("{}, {}", textOf(id, CL_DEVICE_VERSION), textOf(id, CL_DRIVER_VERSION)),
          .totalMemoryBytes = queryDevice<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE),
          .limits = {.maxAllocationBytes = queryDevice<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                     .maxSurfaceWidth = width,
                     .maxSurfaceHeight = height,
                     .maxCubemapLength = std::min(width, height / kCubeFaces),
                     .bufferAlignmentBytes = alignment,
                     .pitchAlignmentBytes = alignment},
          .capabilities = {
              .gpu = isGpu(id),
              .halfFloats = hasImages,
              .memoryImports = std::vector(extensions.importsMemory() ? 1 : 0, MemoryHandleType::OpaqueFd),
              .semaphoreImports = std::vector(extensions.importsSemaphores() ? 1 : 0, SemaphoreHandleType::BinaryFd),
              .sharesHostMemory = queryDevice<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0}};
}

}  // namespace

cl_device_id idOf(int device) { return ids()[static_cast<std::size_t>(device)]; }

PotentialValue<int> deviceWithId(cl_device_id id) {
  for (int device = 0; device < detail::deviceCount(); ++device) {
    if (idOf(device) == id) {
      return device;
    }
  }
  return detail::invalid("its device is none that Ferry lists");
}

PotentialValue<std::vector<DeviceInfo>> openDevices() {
  const std::vector platforms = queryList<cl_platform_id>(clGetPlatformIDs);
  for (const bool gpus : {true, false}) {
    const auto isWanted = [&](cl_device_id id) { return isUsable(id) && isGpu(id) == gpus; };
    for (cl_platform_id platform : platforms) {
      std::ranges::copy_if(queryList<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL),
                           std::back_inserter(ids()), isWanted);
    }
  }
  if (std::erase_if(ids(), isShunned) > 0 && ids().empty()) {
    return detail::failure(ErrType::SetupFailure,
                           "no OpenCL device: the only driver is Mesa's rusticl, whose compiler crashes on many of "
                           "Ferry's kernels; install another, or set FERRY_ALLOW_RUSTICL=1 to try it all the same");
  }
  if (ids().empty()) {
    return detail::failure(ErrType::SetupFailure, "no OpenCL device: {}",
                           platforms.empty() ? "no driver is registered with the loader; see OCL_ICD_VENDORS"
                                             : "no driver offers one with OpenCL 1.2, 64-bit integers and a compiler");
  }
  std::vector<DeviceInfo> devices;
  for (cl_device_id id : ids()) {
    devices.push_back(describe(id, devices));
  }
  return devices;
}

/// OpenCL cannot say, so this is what Ferry has not taken.
PotentialValue<std::size_t> freeMemoryBytes(int device) {
  const std::size_t total = detail::deviceInfo(device).totalMemoryBytes;
  return total - std::min(total, MemoryPool::ofDevice(Device(device)).statistics().value().reservedBytes);
}

Status makeCurrent(int /*device*/) { return Status::OK(); }

void beginRange(std::string_view /*name*/) {}
void endRange() {}

}  // namespace ferry::inline FERRY_ABI::backend
