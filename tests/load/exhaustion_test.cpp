#include "support/test.hpp"

namespace ferry::test {
namespace {

/// Halves the size after each refusal, until not even a mebibyte is left.
std::vector<UniqueBuffer<std::uint8_t>> takeAllMemory(const DeviceInfo& device) {
  std::vector<UniqueBuffer<std::uint8_t>> held;
  for (std::size_t bytes = std::min(device.totalMemoryBytes / 16, device.limits.maxAllocationBytes); bytes >= kMiB;) {
    PotentialValue<UniqueBuffer<std::uint8_t>> buffer = uniqueBuffer<std::uint8_t>(bytes, "ballast");
    if (buffer.ok()) {
      held.push_back(buffer.releaseValue());
    } else {
      CHECK_FAILS(buffer, OutOfResources, "'ballast'");
      bytes /= 2;
    }
  }
  return held;
}

TEST_CASE("device memory that has really run out is refused, and serves again once it is released") {
  const DeviceInfo device = take(Device{}.info());
  if (!device.capabilities.gpu) {
    skip("the device's memory is the host's");
    return;
  }
  const Bytes noise = Random(1).bytes(kMiB);
  const auto kept = upload(noise, "kept");
  {
    const auto held = takeAllMemory(device);
    REQUIRE_FALSE(held.empty());
    CHECK_FAILS(Surface::allocate(8192, 8192, TexelFormat::RGBA8, "surface"), OutOfResources, "'surface'");
    REQUIRE_BYTES(download(kept), noise);
  }
  // No block has this shape, so the pool must give the released ones back to the driver.
  Surface surface = take(Surface::allocate(8192, 8192, TexelFormat::RGBA8, "surface"));
  const SurfaceView corner = surface.view({7680, 7680, 512, 512});
  REQUIRE_OK(memcpyBlocking(corner, kept));
  REQUIRE_BYTES(download(corner, kMiB), noise);
}

}  // namespace
}  // namespace ferry::test
