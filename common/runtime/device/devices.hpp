#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include <ferry/device.hpp>

#include "base/immortal.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Opens the backend on first use. Zero if there is no device.
int deviceCount();
/// `listDevices` for code that needs only their descriptions, which a forked child has too.
const PotentialValue<std::vector<DeviceInfo>>& describeDevices();
/// The index must have come from `Device::index`.
const DeviceInfo& deviceInfo(int index);

/// The device's own T, built from its index. Like everything `immortal`, it is never destroyed.
template <typename T>
T& perDevice(int index) {
  struct All {
    All() {
      for (int device = 0; device < deviceCount(); ++device) {
        instances.emplace_back(device);
      }
    }
    std::deque<T> instances;
  };
  return immortal<All>().instances[static_cast<std::size_t>(index)];
}

using Uuid = std::array<std::uint8_t, 16>;
std::string formatUuid(const Uuid& uuid);
/// For a device whose driver has no UUID: one that depends only on the description.
Uuid uuidFrom(std::string_view description);

}  // namespace ferry::inline FERRY_ABI::detail
