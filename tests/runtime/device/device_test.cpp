#include <algorithm>
#include <cctype>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

TEST_CASE("devices are listed with their limits") {
  const std::vector<DeviceInfo> devices = take(listDevices());
  REQUIRE_FALSE(devices.empty());
  CHECK(getBufferPoolCurrentSizeByDevices().size() == devices.size());
  for (const DeviceInfo& device : devices) {
    CHECK_FALSE(device.name.empty());
    CHECK(device.uuid.size() == 36);
    CHECK(std::ranges::count(devices, device.uuid, &DeviceInfo::uuid) == 1);
    CHECK(device.limits.maxSurfaceWidth >= 2048);
    const std::size_t available = take(Device(device.index).freeMemoryBytes());
    CHECK(available > 0);
    CHECK(available <= device.totalMemoryBytes);
  }
}

TEST_CASE("a device is chosen by index, UUID or free memory") {
  const DeviceInfo last = take(listDevices()).back();
  std::string shouted = "GPU-" + last.uuid;
  std::ranges::transform(shouted, shouted.begin(), [](unsigned char letter) { return std::toupper(letter); });
  CHECK(take(Device::byIndex(last.index)) == Device(last.index));
  CHECK(take(Device::byUuid(shouted)) == Device(last.index));
  CHECK(take(Device::choose(std::to_string(last.index))) == Device(last.index));
  CHECK(take(Device::choose(last.uuid)) == Device(last.index));
  REQUIRE_OK(take(Device::choose("most-free")).info());
}

TEST_CASE("a bad choice of device lists the good ones") {
  const DeviceInfo first = take(listDevices()).front();
  CHECK_REFUSED(Device::byIndex(99), "'99'", first.name, first.uuid);
  CHECK_REFUSED(Device::choose("fastest {}"), "'fastest {}'", first.name);
  CHECK_REFUSED(setDefaultBackendDevice(-1), "setDefaultBackendDevice", "'-1'");
  CHECK_REFUSED(Buffer<int>::allocate(1, "lost", Device(99)), "'lost'", "'99'");
  CHECK_REFUSED(Stream::create({.device = Device(99)}), "'99'");
  CHECK_REFUSED(Stream::getDefault(Device(99)).synchronize(), "'99'");
  REQUIRE_OK(useDefaultBackendDevice());
}

TEST_CASE("synchronizing a device waits for all of its streams") {
  const UniqueStream stream = take(UniqueStream::create());
  delay(stream);
  REQUIRE_OK(Device{}.synchronize());
  CHECK(take(stream->query()));
}

}  // namespace
}  // namespace ferry::test
