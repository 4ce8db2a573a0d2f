#include <algorithm>
#include <deque>

#include "runtime/pool/block_pool.hpp"
#include "runtime/stream/queues.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

/// Starts a test with an empty pool under a cap, and lifts the cap afterwards.
class Capped {
 public:
  Capped(MemoryPool pool, std::size_t cap) : pool_(pool) {
    REQUIRE_OK(pool.trim());
    REQUIRE_OK(pool.setCap(cap));
  }
  Capped(const Capped&) = delete;
  Capped& operator=(const Capped&) = delete;
  ~Capped() { CHECK(pool_.resetCap().ok()); }

  std::size_t reserved() const { return take(pool_.statistics()).reservedBytes; }

 private:
  MemoryPool pool_;
};

UniqueBuffer<std::uint8_t> mebibytes(std::size_t count) {
  return take(uniqueBuffer<std::uint8_t>(count * kMiB, "block"));
}

TEST_CASE("statistics count live bytes by name, apart from cached ones") {
  const MemoryPool pool = MemoryPool::ofDevice();
  REQUIRE_OK(pool.trim());
  const auto left = take(uniqueBuffer<int>(250, "eye"));
  auto right = take(uniqueBuffer<int>(250, "eye"));
  const Surface mask = take(Surface::allocate(10, 10, TexelFormat::R16, "mask"));
  PoolStatistics statistics = take(pool.statistics());
  CHECK(statistics.liveBytes == 2200);
  CHECK(statistics.cachedBytes == 0);
  CHECK(statistics.byName["eye"].liveBytes == 2000);
  CHECK(statistics.byName["eye"].liveAllocations == 2);
  CHECK(getBufferPoolCurrentSize() == 2200);

  right.reset();
  statistics = take(pool.statistics());
  CHECK(statistics.liveBytes == 1200);
  CHECK(statistics.peakLiveBytes >= 2200);
  CHECK(statistics.cachedBytes >= 1000);
  const std::vector<LiveAllocation> live = take(pool.liveAllocations());
  REQUIRE(live.size() == 2);
  CHECK(std::ranges::find(live, "mask", &LiveAllocation::name)->bytes == 200);
}

TEST_CASE("a warm loop asks the driver for nothing") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto frame = [&] {
    const auto buffer = mebibytes(1);
    Surface surface = take(Surface::allocate(64, 64, TexelFormat::RGBA8, "frame"));
    REQUIRE_OK(memcpyBlocking(surface, buffer, stream));
  };
  frame();
  const std::size_t before = take(MemoryPool::ofDevice().statistics()).driverAllocations;
  for (int round = 0; round < 20; ++round) {
    frame();
  }
  CHECK(take(MemoryPool::ofDevice().statistics()).driverAllocations == before);
}

TEST_CASE("released memory is not reused while another stream still reads it") {
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  const UniqueStream a = take(UniqueStream::create());
  UniqueStream b = take(UniqueStream::create());
  auto old = upload(std::vector(1000, 1));
  const auto result = upload(std::vector(1000, 0));
  REQUIRE_OK(fillBlocking(result, 5));
  REQUIRE_OK(memcpyBlocking(result, old, sizeof(int) * 1000));
  REQUIRE_OK(memsetToZeroBlocking(result));

  Gate gate(b);
  REQUIRE_OK(memcpyAsync(result, old, b));
  SUBCASE("while the stream lives") {}
  SUBCASE("after the stream is destroyed") { b.reset(); }
  old.reset();
  const auto fresh = take(uniqueBuffer<int>(1000, "fresh"));
  REQUIRE_OK(fillBlocking(fresh, 2, a));
  CHECK(gate.isHolding());
  gate.open();
  CHECK(download(result) == std::vector(1000, 1));
}

TEST_CASE("a released HostBuffer is not reused while an upload is pending") {
  REQUIRE_OK(MemoryPool::pinned().trim());
  const UniqueStream stream = take(UniqueStream::create());
  const auto device = upload(std::vector(1000, 0));
  auto old = take(uniqueHostBuffer<int>(1000, "old"));
  std::ranges::fill(old->span(), 1);
  delay(stream, std::chrono::milliseconds(150));
  REQUIRE_OK(memcpyAsync(device, old, stream));
  old.reset();
  const auto fresh = take(uniqueHostBuffer<int>(1000, "fresh"));
  std::ranges::fill(fresh->span(), 2);
  CHECK(download(device) == std::vector(1000, 1));
}

TEST_CASE("a pool reclaims before it fails") {
  const Capped pool(MemoryPool::ofDevice(), 64 * kMiB);
  SUBCASE("cached blocks of another size") {
    mebibytes(32).reset();
    CHECK(mebibytes(48));
  }
  SUBCASE("blocks in use on streams that were destroyed") {
    std::vector<UniqueBuffer<std::uint8_t>> blocks;
    for (int index = 0; index < 4; ++index) {
      const UniqueStream stream = take(UniqueStream::create());
      blocks.push_back(mebibytes(16));
      delay(stream);
      REQUIRE_OK(memsetToZeroAsync(blocks.back(), stream));
    }
    blocks.clear();
    CHECK(mebibytes(64));
  }
  SUBCASE("but live memory stays") {
    const auto live = mebibytes(40);
    CHECK_FAILS(uniqueBuffer<char>(32 * kMiB, "extra"), OutOfResources, "'extra'", "33554432", "67108864");
    CHECK_REFUSED(MemoryPool::ofDevice().setCap(kMiB), "41943040");
    CHECK(mebibytes(24));
  }
  CHECK(pool.reserved() <= 64 * kMiB);
}

struct PoolsOfOneMemory {
  using MemoryKind = detail::MemoryKind;

  PotentialValue<detail::Block> acquire(MemoryKind kind, std::size_t sizeMiB) {
    return poolOf(kind).acquire({kind, sizeMiB * kMiB}, take(Device{}.index()), {});
  }
  void release(const detail::Block& block, detail::Queue* queue = nullptr) {
    poolOf(block.spec.kind).release(block, block.spec.bytes, queue);
  }
  detail::BlockPool& poolOf(MemoryKind kind) { return kind == MemoryKind::Device ? onDevice : pinned; }

  void requireAllComesBack() {
    REQUIRE_OK(onDevice.trim());
    REQUIRE_OK(pinned.trim());
    CHECK(budget.takenBytes() == 0);
  }

  detail::MemoryBudget budget{16 * kMiB};
  detail::BlockPool onDevice{16 * kMiB, budget};
  detail::BlockPool pinned{16 * kMiB, budget};
};

TEST_CASE_FIXTURE(PoolsOfOneMemory, "two pools of one memory keep within it together, and free each other's caches") {
  const detail::Block first = take(acquire(MemoryKind::Device, 12));
  CHECK_FAILS(acquire(MemoryKind::Pinned, 8), OutOfResources, "8388608", "16777216", "12582912");
  release(first);
  CHECK(onDevice.statistics().cachedBytes == 12 * kMiB);

  release(take(acquire(MemoryKind::Pinned, 8)));
  CHECK(onDevice.statistics().reservedBytes == 0);
  release(take(acquire(MemoryKind::Device, 8)));
  CHECK(pinned.statistics().cachedBytes == 8 * kMiB);
  release(take(acquire(MemoryKind::Device, 16)));
  CHECK(pinned.statistics().reservedBytes == 0);
  requireAllComesBack();
}

TEST_CASE_FIXTURE(PoolsOfOneMemory,
                  "a pool takes from the other's cache without waiting for a stream that is held up") {
  if (take(Device{}.info()).capabilities.gpu) {
    skip("a GPU's driver may wait for all streams when it frees memory");
    return;
  }
  const UniqueStream held = take(UniqueStream::create());
  const UniqueStream idle = take(UniqueStream::create());
  const detail::Block small = take(acquire(MemoryKind::Device, 1));
  const detail::Block large = take(acquire(MemoryKind::Pinned, 12));
  Gate gate(held);
  release(small, take(detail::findQueue(held)).get());
  release(large, take(detail::findQueue(idle)).get());
  release(take(acquire(MemoryKind::Device, 8)));
  CHECK(gate.isHolding());
  gate.open();
  requireAllComesBack();
}

TEST_CASE("the pool of a device that shares the host's memory is in the pinned pool's budget") {
  const DeviceInfo info = take(Device{}.info());
  const detail::BlockPool& onDevice = detail::devicePool(info.index);
  const detail::BlockPool& pinned = detail::pinnedPool();
  const std::vector<detail::BlockPool*> sharing = detail::hostBudget().pools();
  CHECK(std::ranges::count(sharing, &pinned) == 1);
  CHECK(std::ranges::count(sharing, &onDevice) == (info.capabilities.sharesHostMemory ? 1 : 0));
  CHECK((info.capabilities.gpu || info.capabilities.sharesHostMemory));
}

TEST_CASE("rounding to a size class never makes a request miss the cap") {
  const Capped pool(MemoryPool::ofDevice(), 10'000'001);
  REQUIRE_OK(uniqueBuffer<char>(10'000'001, "exact"));
  CHECK(pool.reserved() == 10'000'001);
}

TEST_CASE("10,000 frames of random size stay under the cap") {
  const Capped pool(MemoryPool::ofDevice(), 256 * kMiB);
  Random random(1);
  std::deque<UniqueBuffer2D> frames;
  for (int frame = 0; frame < 10'000; ++frame) {
    frames.push_back(take(uniqueBuffer2D(4 * random.between(1, 1920), random.between(1, 1080), "frame")));
    REQUIRE_OK(memsetToZeroAsync(frames.back()->view({0, 0, 4, 1}), Stream::getDefault()));
    if (frames.size() > 8) {
      frames.pop_front();
    }
    REQUIRE(pool.reserved() <= 256 * kMiB);
  }
  frames.clear();
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  CHECK(pool.reserved() == 0);
}

TEST_CASE("threads that share a tight cap all succeed") {
  const Capped pool(MemoryPool::ofDevice(), 5 * kMiB);
  const auto work = [](std::uint64_t seed) {
    Random random(seed);
    FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
    for (int round = 0; round < 100; ++round) {
      FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<char>(random.between(kMiB / 2, kMiB), "shared cap"));
      FERRY_TRY(memsetToZeroAsync(buffer, 4096, stream));
    }
    return Status::OK();
  };
  std::vector<std::future<Status>> threads(4);
  for (std::uint64_t seed = 0; seed < threads.size(); ++seed) {
    threads[seed] = std::async(std::launch::async, work, seed);
  }
  for (auto& thread : threads) {
    REQUIRE_OK(thread.get());
  }
  CHECK(pool.reserved() <= 5 * kMiB);
}

TEST_CASE("pinned memory is rounded up by at most an eighth") {
  const Capped pool(MemoryPool::pinned(), 1024 * kMiB);
  const auto buffer = take(uniqueHostBuffer<char>(129 * kMiB, "pinned"));
  CHECK(pool.reserved() >= 129 * kMiB);
  CHECK(pool.reserved() <= 129 * kMiB + 129 * kMiB / 8);
}

}  // namespace
}  // namespace ferry::test
