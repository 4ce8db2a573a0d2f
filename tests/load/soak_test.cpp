// Frames through the stitcher, with nothing growing. FERRY_SOAK_FRAMES says how many.

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "scene/scene.hpp"
#include "support/settings.hpp"
#include "support/test.hpp"

namespace ferry::test {
namespace {

std::size_t residentBytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

struct Holdings {
  std::size_t resident = residentBytes();
  std::size_t heap = mallinfo2().uordblks;
  std::size_t descriptors = openDescriptors();
  std::size_t pooled =
      take(MemoryPool::ofDevice().statistics()).reservedBytes + take(MemoryPool::pinned().statistics()).reservedBytes;
  std::size_t freeOnDevice = take(Device{}.freeMemoryBytes());
};

std::ostream& operator<<(std::ostream& out, const Holdings& held) {
  return out << held.resident << " bytes resident, " << held.heap << " on the heap, " << held.pooled << " in pools, "
             << held.freeOnDevice << " free on the device, " << held.descriptors << " descriptors";
}

constexpr std::size_t kSoakSide = 32;

/// Every camera sees one shade of gray in a frame, so the panorama must have it too.
void stitchShades(tools::Stitcher& stitcher, std::size_t cameras, std::size_t frames) {
  const auto shadeOf = [](std::size_t frame) { return static_cast<int>(frame * 37 % 256); };
  std::size_t produced = 0;
  std::size_t consumed = 0;
  std::size_t wrong = 0;
  REQUIRE_OK(stitcher.ring().run(
      [&](std::size_t slot) {
        for (std::size_t camera = 0; camera < cameras; ++camera) {
          std::ranges::fill(take(stitcher.input(slot, camera).hostBytes()), static_cast<std::byte>(shadeOf(produced)));
        }
        return produced++ < frames;
      },
      [&](const FinishedFrame& frame) {
        const int shade = shadeOf(consumed++);
        const auto isOff = [&](std::byte sample) { return std::abs(static_cast<int>(sample) - shade) > 1; };
        wrong += std::ranges::any_of(take(stitcher.output(frame.slot).hostBytes()), isOff) ? 1U : 0U;
        return Status::OK();
      }));
  CHECK(consumed == frames);
  CHECK(wrong == 0);
}

TEST_CASE("a long run of the stitcher holds no more at its end than near its start") {
  const bool gpu = take(Device{}.info()).capabilities.gpu;
  const std::size_t frames = settingOr("FERRY_SOAK_FRAMES", gpu ? 100000 : 10000);
  // Blocks that are cached from before would feed a leak unseen.
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  std::vector<tools::Camera> cameras;
  for (const tools::Calibration& calibration : tools::cubeRig(kSoakSide)) {
    cameras.push_back({{PixelFormat::RGB, kSoakSide, kSoakSide}, calibration});
  }
  tools::Stitcher stitcher = take(tools::Stitcher::create(cameras, {PixelFormat::RGB, 2 * kSoakSide, kSoakSide}));
  stitchShades(stitcher, cameras.size(), 1000);
  const Holdings before;
  stitchShades(stitcher, cameras.size(), frames);
  const Holdings after;
  std::cout << "before: " << before << "\nafter " << frames << " frames: " << after << '\n';

  // The heap's allowance is less than the smallest block for each of 10,000 frames.
  CHECK(after.heap <= before.heap + kMiB / 4);
  CHECK(after.resident <= before.resident + 4 * kMiB);
  CHECK(after.descriptors == before.descriptors);
  CHECK(after.pooled == before.pooled);
  if (gpu) {
    CHECK(after.freeOnDevice + 2 * kMiB >= before.freeOnDevice);
  }
}

}  // namespace
}  // namespace ferry::test
