// ferry-info: the devices, what they can do, and how fast they move memory.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <vector>

#include <ferry/ferry.hpp>

#include "command_line.hpp"
#include "info/self_test.hpp"
#include "io/errors.hpp"

namespace tools {
namespace {

using Json = nlohmann::ordered_json;

/// The median of a few batches, in gigabytes copied per second.
ferry::PotentialValue<double> bandwidth(ferry::Destination dst, ferry::LastingSource src, std::size_t bytes,
                                        ferry::Stream stream) {
  constexpr int kCopies = 3;
  std::vector<double> rates;
  for (int batch = 0; batch < 5; ++batch) {
    const auto start = std::chrono::steady_clock::now();
    for (int copy = 0; copy < kCopies; ++copy) {
      FERRY_TRY(ferry::memcpyAsync(dst, src, stream));
    }
    FERRY_TRY(stream.synchronize());
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    rates.push_back(kCopies * static_cast<double>(bytes) / time.count());
  }
  std::ranges::sort(rates);
  return std::round(rates[rates.size() / 2] * 10) / 10;
}

ferry::PotentialValue<Json> measure(ferry::Device device) {
  constexpr std::size_t kWords = std::size_t{32} << 20U;
  constexpr std::size_t kBytes = kWords * sizeof(std::uint32_t);
  FERRY_TRY(ferry::setDefaultBackendDevice(device));
  const ferry::Stream stream = ferry::Stream::getDefault();
  FERRY_TRY_ASSIGN(const auto first, ferry::uniqueBuffer<std::uint32_t>(kWords, "bandwidth"));
  FERRY_TRY_ASSIGN(const auto second, ferry::uniqueBuffer<std::uint32_t>(kWords, "bandwidth"));
  FERRY_TRY_ASSIGN(const auto pinned, ferry::uniqueHostBuffer<std::uint32_t>(kWords, "bandwidth"));
  std::vector<std::uint32_t> pageable(kWords);
  std::iota(pageable.begin(), pageable.end(), 0U);

  Json rates;
  FERRY_TRY_ASSIGN(rates["upload_pageable"], bandwidth(first, pageable, kBytes, stream));
  FERRY_TRY_ASSIGN(rates["download_pageable"], bandwidth(pageable, first, kBytes, stream));
  FERRY_TRY_ASSIGN(rates["download_pinned"], bandwidth(pinned, first, kBytes, stream));
  FERRY_TRY_ASSIGN(rates["upload_pinned"], bandwidth(first, pinned, kBytes, stream));
  FERRY_TRY_ASSIGN(rates["on_device"], bandwidth(second, first, kBytes, stream));
  return rates;
}

template <typename HandleType>
Json namesOf(const std::vector<HandleType>& types) {
  Json names = Json::array();
  for (const HandleType type : types) {
    names.push_back(toString(type));
  }
  return names;
}

ferry::PotentialValue<Json> describe(const ferry::DeviceInfo& device) {
  FERRY_TRY_ASSIGN(const std::size_t freeBytes, ferry::Device(device.index).freeMemoryBytes());
  const ferry::DeviceLimits& limits = device.limits;
  const ferry::DeviceCapabilities& can = device.capabilities;
  return Json{{"index", device.index},
              {"name", device.name},
              {"uuid", device.uuid},
              {"driver", device.driverVersion},
              {"total_memory_bytes", device.totalMemoryBytes},
              {"free_memory_bytes", freeBytes},
              {"limits",
               {{"max_allocation_bytes", limits.maxAllocationBytes},
                {"max_surface_width", limits.maxSurfaceWidth},
                {"max_surface_height", limits.maxSurfaceHeight},
                {"max_cubemap_length", limits.maxCubemapLength},
                {"buffer_alignment_bytes", limits.bufferAlignmentBytes},
                {"pitch_alignment_bytes", limits.pitchAlignmentBytes}}},
              {"capabilities",
               {{"gpu", can.gpu},
                {"device_pointers", can.devicePointers},
                {"half_floats", can.halfFloats},
                {"opengl_sharing", can.openGLSharing},
                {"shares_host_memory", can.sharesHostMemory},
                {"stream_priorities", can.streamPriorities},
                {"memory_imports", namesOf(can.memoryImports)},
                {"tiled_import_offsets", can.tiledImportOffsets},
                {"memory_export", can.memoryExport ? Json(toString(*can.memoryExport)) : Json()},
                {"semaphore_imports", namesOf(can.semaphoreImports)}}}};
}

void printRows(const Json& object, int indent) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object()) {
      fmt::print("{:{}}{}\n", "", indent, key);
      printRows(value, indent + 2);
    } else {
      fmt::print("{:{}}{:{}}{}\n", "", indent, key, 28 - indent,
                 value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
}

ferry::Status report(const InfoOptions& options) {
  FERRY_TRY_ASSIGN(const int defaultIndex, ferry::Device{}.index());
  FERRY_TRY_ASSIGN(const std::vector<ferry::DeviceInfo> devices, ferry::listDevices());
  Json described = Json::array();
  for (const ferry::DeviceInfo& device : devices) {
    FERRY_TRY_ASSIGN(described.emplace_back(), describe(device));
    if (!options.quick) {
      FERRY_TRY_ASSIGN(described.back()["gigabytes_per_second"], measure(ferry::Device(device.index)));
    }
  }
  Json all{{"backend", ferry::kBackendName}, {"default_device", defaultIndex}};
  if (options.json) {
    all["devices"] = described;
    fmt::print("{}\n", all.dump(2));
  } else {
    printRows(all, 0);
    for (const Json& device : described) {
      fmt::print("\n");
      printRows(device, 0);
    }
  }
  return std::fflush(stdout) == 0 ? ferry::Status::OK()
                                  : systemError(ferry::Origin::Output, "standard output", "write");
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  const tools::InfoOptions options = tools::parseInfoOptions(argc, argv);
  return tools::exitCode("ferry-info", options.selfTest ? tools::runSelfTest() : tools::report(options));
} catch (const std::exception& exception) {
  return tools::exitCode("ferry-info", exception);
}
