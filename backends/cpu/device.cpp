#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include <ferry/backend/instruction_sets.hpp>

#include "base/host/host_limits.hpp"
#include "base/host/quotas.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// The value on the first "key: value" line of one of the kernel's tables.
std::optional<std::string> procField(const char* path, std::string_view key) {
  std::ifstream table(path);
  for (std::string line; std::getline(table, line);) {
    if (const std::size_t value = line.find(": "); line.starts_with(key) && value != std::string::npos) {
      return line.substr(value + 2);
    }
  }
  return std::nullopt;
}

}  // namespace

PotentialValue<std::vector<DeviceInfo>> openDevices() {
  constexpr std::size_t kMaxImageSide = 131072;
#ifdef __x86_64__
  if (!hasAvx2() && std::getenv("FERRY_ALLOW_OLD_CPU") == nullptr) {
    return Status(Origin::GPU, ErrType::SetupFailure,
                  "the processor lacks AVX2, FMA or BMI2, and pictures would take about 300 times as long; give a "
                  "virtual machine its host's processor, or set FERRY_ALLOW_OLD_CPU=1");
  }
#endif
  const std::string model = procField("/proc/cpuinfo", "model name").value_or("CPU");
  return std::vector{DeviceInfo{
      .name = fmt::format("{}, {} threads", model, detail::hostThreads()),
      .uuid = detail::formatUuid(detail::uuidFrom(model)),
      .driverVersion = "none",
      .totalMemoryBytes = detail::hostMemoryBytes(),
      .limits = {.maxAllocationBytes = detail::hostMemoryBytes(),
                 .maxSurfaceWidth = kMaxImageSide,
                 .maxSurfaceHeight = kMaxImageSide,
                 .maxCubemapLength = kMaxImageSide / 4,
                 .bufferAlignmentBytes = 256,
                 .pitchAlignmentBytes = 64},
      .capabilities = {.halfFloats = true,
                       .memoryImports = {MemoryHandleType::SharedMemoryFd},
                       .tiledImportOffsets = true,
                       .memoryExport = MemoryHandleType::SharedMemoryFd,
                       .sharesHostMemory = true},
  }};
}

PotentialValue<std::size_t> freeMemoryBytes(int /*device*/) {
  const std::optional<std::string> kibibytes = procField("/proc/meminfo", "MemAvailable");
  if (!kibibytes) {
    return Status(Origin::GPU, ErrType::RuntimeError, "/proc/meminfo has no MemAvailable");
  }
  return std::min(std::strtoul(kibibytes->c_str(), nullptr, 10) * 1024,
                  detail::readQuotas().freeMemoryBytes.value_or(SIZE_MAX));
}

Status makeCurrent(int /*device*/) { return Status::OK(); }

}  // namespace ferry::inline FERRY_ABI::backend
