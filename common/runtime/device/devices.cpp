#include "runtime/device/devices.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "base/host/host_limits.hpp"
#include "base/host/process.hpp"
#include "base/host/threads.hpp"
#include "base/immortal.hpp"
#include "runtime/hazard/checking.hpp"
#include "runtime/seam/core.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::invalid;
using detail::named;

struct Devices {
  static PotentialValue<std::vector<DeviceInfo>> open() {
    FERRY_TRY(detail::checkSettingOfChecks());
    FERRY_TRY(detail::checkSettingOfThreads());
    const detail::ThreadStartScope driverStartsThreads;
    return backend::openDevices();
  }

  PotentialValue<std::vector<DeviceInfo>> list = open();
};

struct DevicesOfChild {
  PotentialValue<std::vector<DeviceInfo>> list = detail::checkNotForked();
};

const PotentialValue<std::vector<DeviceInfo>>& devices() {
  return detail::isForkedChild() ? detail::immortal<DevicesOfChild>().list : detail::describeDevices();
}

/// Negative until `setDefaultBackendDevice`.
std::atomic<int> chosenDefault = -1;

Status noSuchDevice(std::string_view choice) {
  std::string known;
  for (const DeviceInfo& device : devices().value()) {
    known += fmt::format("{}{} ({}, {})", known.empty() ? "" : ", ", device.index, device.name, device.uuid);
  }
  return invalid("there is no device '{}'; the devices are {}", choice, known);
}

std::string uuidDigits(std::string_view uuid) {
  std::string digits;
  for (const char character : uuid) {
    if (character != '-') {
      digits += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
    }
  }
  return digits.starts_with("gpu") ? digits.substr(3) : digits;
}

struct EnvironmentDefault {
  static PotentialValue<Device> read() {
    const char* choice = std::getenv("FERRY_DEVICE");
    return choice == nullptr || *choice == '\0' ? Device(0) : named("FERRY_DEVICE", Device::choose(choice));
  }

  PotentialValue<Device> device = read();
};

}  // namespace

const PotentialValue<std::vector<DeviceInfo>>& detail::describeDevices() {
  // Outside the initialisation's lock: this takes the loader's, under which a plugin's constructor may call Ferry.
  settleInProcess();
  return immortal<Devices>().list;
}

int detail::deviceCount() { return devices().ok() ? static_cast<int>(devices().value().size()) : 0; }

const DeviceInfo& detail::deviceInfo(int index) { return describeDevices().value()[static_cast<std::size_t>(index)]; }

std::string detail::formatUuid(const Uuid& uuid) {
  std::string text;
  for (std::size_t index = 0; index < uuid.size(); ++index) {
    text += fmt::format("{}{:02x}", index >= 4 && index <= 10 && index % 2 == 0 ? "-" : "", uuid[index]);
  }
  return text;
}

detail::Uuid detail::uuidFrom(std::string_view description) {
  const std::uint64_t first = stableHash(description);
  return std::bit_cast<Uuid>(std::array{first, stableHash(description, first)});
}

PotentialValue<std::vector<DeviceInfo>> listDevices() { return devices(); }

PotentialValue<Device> Device::byIndex(int index) {
  FERRY_TRY(Device(index).index());
  return Device(index);
}

PotentialValue<Device> Device::byUuid(std::string_view uuid) {
  FERRY_TRY(devices());
  for (const DeviceInfo& device : devices().value()) {
    if (uuidDigits(device.uuid) == uuidDigits(uuid)) {
      return Device(device.index);
    }
  }
  return noSuchDevice(uuid);
}

PotentialValue<Device> Device::byUuid(std::span<const std::uint8_t, 16> uuid) {
  detail::Uuid bytes{};
  std::ranges::copy(uuid, bytes.begin());
  return byUuid(detail::formatUuid(bytes));
}

PotentialValue<Device> Device::withMostFreeMemory() {
  FERRY_TRY(devices());
  // The host's memory usually exceeds a GPU's, but whoever asks this wants a GPU if there is one.
  std::pair<bool, std::size_t> most;
  Device best(0);
  for (const DeviceInfo& device : devices().value()) {
    FERRY_TRY_ASSIGN(const std::size_t bytes, Device(device.index).freeMemoryBytes());
    if (const std::pair merit(device.capabilities.gpu, bytes); merit > most) {
      most = merit;
      best = Device(device.index);
    }
  }
  return best;
}

PotentialValue<Device> Device::choose(std::string_view choice) {
  if (choice == "most-free") {
    return withMostFreeMemory();
  }
  int index = 0;
  const auto [end, error] = std::from_chars(choice.begin(), choice.end(), index);
  return error == std::errc{} && end == choice.end() ? byIndex(index) : byUuid(choice);
}

PotentialValue<int> Device::index() const {
  FERRY_TRY(devices());
  if (ref_) {
    if (*ref_ < 0 || *ref_ >= detail::deviceCount()) {
      return noSuchDevice(std::to_string(*ref_));
    }
    return *ref_;
  }
  if (const int chosen = chosenDefault; chosen >= 0) {
    return chosen;
  }
  const PotentialValue<Device>& fromEnvironment = detail::immortal<EnvironmentDefault>().device;
  FERRY_TRY(fromEnvironment);
  return fromEnvironment.value().ref_.value_or(0);
}

PotentialValue<DeviceInfo> Device::info() const {
  FERRY_TRY_ASSIGN(const int device, index());
  return detail::deviceInfo(device);
}

PotentialValue<std::size_t> Device::freeMemoryBytes() const {
  FERRY_TRY(detail::checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int device, index());
  return named("Device::freeMemoryBytes", backend::freeMemoryBytes(device));
}

Status setDefaultBackendDevice(int index) { return setDefaultBackendDevice(Device(index)); }

Status setDefaultBackendDevice(Device device) {
  FERRY_TRY(detail::checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, named("setDefaultBackendDevice", device.index()));
  FERRY_TRY(named("setDefaultBackendDevice", backend::makeCurrent(index)));
  chosenDefault = index;
  return Status::OK();
}

Status useDefaultBackendDevice() {
  FERRY_TRY(detail::checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, named("useDefaultBackendDevice", Device{}.index()));
  return named("useDefaultBackendDevice", backend::makeCurrent(index));
}

}  // namespace ferry::inline FERRY_ABI
