#include <functional>

#include <ferry/backend/image.hpp>

#include "support/frames.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

/// Two streams over an empty pool, whose settings are restored afterwards.
struct InStreamOrder {
  InStreamOrder() { REQUIRE_OK(pool.trim()); }
  InStreamOrder(const InStreamOrder&) = delete;
  InStreamOrder& operator=(const InStreamOrder&) = delete;
  ~InStreamOrder() {
    CHECK(pool.resetCap().ok());
    CHECK(pool.setPendingLimit(kDefaultPendingLimitBytes).ok());
  }

  PoolStatistics statistics() const { return take(pool.statistics()); }

  /// How many blocks the work takes from the driver.
  std::size_t blocksFor(const std::function<void()>& work) const {
    const std::size_t before = statistics().driverAllocations;
    work();
    return statistics().driverAllocations - before;
  }

  /// The first launch of a kernel may wait for the whole device, so no test may leave it until a stream is held.
  void warmUp(const std::function<void()>& work) const {
    work();
    REQUIRE_OK(pool.trim());
  }

  MemoryPool pool = MemoryPool::ofDevice();
  UniqueStream own = take(UniqueStream::create({.name = "own"}));
  UniqueStream other = take(UniqueStream::create({.name = "other"}));
};

using Octets = Buffer<std::uint8_t>;

TEST_CASE_FIXTURE(InStreamOrder,
                  "memory released on a stream is that stream's again at once, and each use sees its own") {
  constexpr std::size_t kRounds = 50;
  constexpr std::size_t kBytes = 4096;
  const auto results = take(uniqueHostBuffer<std::uint8_t>(kRounds * kBytes, "results"));
  const auto round = [&](std::size_t index) {
    const Octets buffer = take(Octets::allocateAsync(kBytes, "round", own));
    REQUIRE_OK(memsetAsync(buffer, static_cast<std::uint8_t>(index), own));
    REQUIRE_OK(memcpyAsync(results->createSubBuffer(index * kBytes, kBytes), buffer, own));
    REQUIRE_OK(buffer.releaseAsync(own));
    CHECK_FALSE(buffer.wasAllocated());
  };
  warmUp([&] { round(0); });
  Gate gate(own);
  const std::size_t blocks = blocksFor([&] {
    for (std::size_t index = 0; index < kRounds; ++index) {
      round(index);
    }
  });
  CHECK(blocks == 1);
  CHECK(gate.isHolding());
  CHECK(statistics().pendingBytes == kBytes);
  gate.open();
  REQUIRE_OK(own->synchronize());
  for (std::size_t index = 0; index < kRounds; ++index) {
    REQUIRE_BYTES(download(results->createSubBuffer(index * kBytes, kBytes), kBytes),
                  Bytes(kBytes, static_cast<std::uint8_t>(index)));
  }
}

TEST_CASE_FIXTURE(InStreamOrder, "others get such memory when its stream has passed the release, and no sooner") {
  const std::function<UniqueBuffer<std::uint8_t>()> plainly = [] {
    return take(uniqueBuffer<std::uint8_t>(kMiB, "next"));
  };
  const std::function onOther = [&] { return take(uniqueBufferAsync<std::uint8_t>(kMiB, "next", other)); };
  for (const auto& allocate : {plainly, onOther}) {
    REQUIRE_OK(pool.trim());
    Gate gate(own);
    take(uniqueBufferAsync<std::uint8_t>(kMiB, "first", own)).reset();
    UniqueBuffer<std::uint8_t> early;
    CHECK(blocksFor([&] { early = allocate(); }) == 1);
    CHECK(gate.isHolding());
    gate.open();
    REQUIRE_OK(own->synchronize());
    const Gate unrelated(other);
    CHECK(blocksFor([&] { allocate(); }) == 0);
    CHECK(unrelated.isHolding());
  }
}

TEST_CASE_FIXTURE(InStreamOrder, "every kind of owner releases on its stream, also after a move") {
  constexpr FrameSpec kSpec{PixelFormat::NV12, 64, 64};
  const std::vector<std::pair<std::size_t, std::function<void()>>> kinds{
      {1, [&] { const SharedBuffer<int> shared(take(uniqueBufferAsync<int>(100, "shared", own))); }},
      {1, [&] { take(uniqueBuffer2DAsync(100, 20, "rows", own)); }},
      {1, [&] { take(uniqueFrameAsync(kSpec, "frame", own)); }},
      {2, [&] { take(uniqueFrameAsync(kSpec, "frame", own, FrameStorage::Surfaces)); }},
      {1, [&] { take(uniqueFieldAsync<FlowVector>({300, 300, 4}, "field", own)); }},
      {1, [&] { Surface{} = take(Surface::allocateAsync(9, 9, TexelFormat::R8, "surface", own)); }},
      {1, [&] { take(CubemapSurface::allocateAsync(8, TexelFormat::R8, "cubemap", own)); }},
      {1,
       [&] {
         UniqueBuffer<float> moved;
         moved = take(uniqueBufferAsync<float>(7777, "moved", own));
       }},
  };
  for (const auto& [blocks, useOnce] : kinds) {
    // Some drivers wait for the device to make an image.
    CHECK(blocksFor(useOnce) == blocks);
  }
  const Gate gate(own);
  for (int round = 0; round < 3; ++round) {
    for (const auto& [blocks, useOnce] : kinds) {
      CHECK(blocksFor(useOnce) == 0);
    }
  }
  CHECK(gate.isHolding());
}

TEST_CASE_FIXTURE(InStreamOrder, "host memory is never handed out while its stream may still use it") {
  constexpr FrameSpec kSpec{PixelFormat::Gray8, 100, 100};
  UniqueFrame first = take(uniqueFrameAsync(kSpec, "first", own, FrameStorage::Pinned));
  take(uniqueFrame(kSpec, "spare", FrameStorage::Pinned)).reset();
  const std::byte* const address = take(first->hostBytes()).data();
  const Gate gate(own);
  first.reset();
  const UniqueFrame second = take(uniqueFrameAsync(kSpec, "second", own, FrameStorage::Pinned));
  CHECK(take(second->hostBytes()).data() != address);
}

TEST_CASE_FIXTURE(InStreamOrder, "an owner outlives its stream, and may be dropped in a callback") {
  auto orphan = take(uniqueBufferAsync<int>(10, "orphan", other));
  other.reset();
  orphan.reset();
  const auto held = std::make_shared<UniqueBuffer<int>>(take(uniqueBufferAsync<int>(10, "held", own)));
  REQUIRE_OK(own->addCallback([held] { held->reset(); }));
  REQUIRE_OK(own->synchronize());
  CHECK(statistics().liveBytes == 0);
}

TEST_CASE_FIXTURE(InStreamOrder, "bad calls in stream order are refused, and release nothing") {
  const auto buffer = take(uniqueBuffer<std::uint8_t>(64, "kept"));
  const Stream gone = other;
  other.reset();
  CHECK_REFUSED(Octets::allocateAsync(1, "new", gone), "Buffer::allocateAsync 'new'", "'other' was destroyed");
  CHECK_REFUSED(Buffer<int>::allocateAsync(SIZE_MAX, "huge", own), "overflow");
  CHECK_REFUSED(buffer->releaseAsync(gone), "releaseAsync", "'other' was destroyed");
  CHECK_REFUSED(buffer->createSubBuffer(1).releaseAsync(own), "releaseAsync", "view of 'kept'");
  CHECK(buffer->wasAllocated());
  REQUIRE_OK(buffer->releaseAsync(own));
  CHECK_REFUSED(buffer->releaseAsync(own), "'kept' was already released");
  REQUIRE_OK(take(Octets::allocateAsync(0, "empty", own)).releaseAsync(own));
}

TEST_CASE_FIXTURE(InStreamOrder, "a recording keeps the memory that it allocates and releases on a stream") {
  const auto result = take(uniqueBuffer<std::uint8_t>(256, "result"));
  const Recording recording = take(Recording::record([&] {
    FERRY_TRY_ASSIGN(const auto passing, uniqueBufferAsync<std::uint8_t>(256, "passing", own));
    FERRY_TRY(memsetAsync(passing, 7, own));
    return memcpyAsync(result, passing, own);
  }));
  const auto next = take(uniqueBufferAsync<std::uint8_t>(256, "next", own));
  REQUIRE_OK(memsetAsync(next, 9, own));
  REQUIRE_OK(recording.replay(own));
  REQUIRE_BYTES(download(result), Bytes(256, 7));
  REQUIRE_BYTES(download(next), Bytes(256, 9));
}

TEST_CASE_FIXTURE(InStreamOrder, "a caller that runs ahead of the device is slowed down, and memory stays bounded") {
  REQUIRE_OK(pool.setPendingLimit(8 * kMiB));
  CHECK(statistics().pendingLimitBytes == 8 * kMiB);
  const std::function<UniqueBuffer<std::uint8_t>(std::size_t)> plain = [](std::size_t /*round*/) {
    return take(uniqueBuffer<std::uint8_t>(kMiB, "round"));
  };
  const std::function releasedOnStream = [&](std::size_t round) {
    UniqueBuffer<std::uint8_t> buffer = plain(round);
    buffer.releaseOn(own);
    return buffer;
  };
  const std::function handedOver = [&](std::size_t /*round*/) {
    UniqueBuffer<std::uint8_t> buffer = take(uniqueBufferAsync<std::uint8_t>(kMiB, "round", other));
    REQUIRE_OK(own->synchronizeOnStream(other));
    buffer.releaseOn(own);
    return buffer;
  };
  const std::function releasedPlainly = [&](std::size_t /*round*/) {
    return UniqueBuffer<std::uint8_t>(take(Octets::allocateAsync(kMiB, "round", own)));
  };
  for (const auto& allocate : {plain, releasedOnStream, handedOver, releasedPlainly}) {
    REQUIRE_OK(pool.trim());
    delay(own, std::chrono::milliseconds(300));
    for (std::size_t round = 0; round < 100; ++round) {
      REQUIRE_OK(memsetAsync(allocate(round), 1, own));
      REQUIRE(statistics().reservedBytes <= 10 * kMiB);
    }
  }
}

TEST_CASE_FIXTURE(InStreamOrder, "a stream's own memory is bounded too, when no size comes twice") {
  REQUIRE_OK(pool.setPendingLimit(kMiB));
  delay(own, std::chrono::milliseconds(300));
  for (std::size_t width = 500; width < 540; ++width) {
    take(Surface::allocateAsync(width, 512, TexelFormat::R8, "round", own));
    REQUIRE(statistics().pendingBytes <= 2 * kMiB);
  }
}

TEST_CASE_FIXTURE(InStreamOrder, "memory stays bounded when each job has a stream of its own") {
  REQUIRE_OK(pool.setPendingLimit(8 * kMiB));
  delay(own, std::chrono::milliseconds(500));
  for (int job = 0; job < 100; ++job) {
    const UniqueStream stream = take(UniqueStream::create());
    REQUIRE_OK(stream->synchronizeOnStream(own));
    take(uniqueBufferAsync<std::uint8_t>(kMiB, "job", stream));
    REQUIRE(statistics().reservedBytes <= 16 * kMiB);
  }
}

TEST_CASE_FIXTURE(InStreamOrder, "at the cap an allocation takes what comes free first, whichever stream is held") {
  REQUIRE_OK(pool.setCap(16 * kMiB));
  const UniqueStream third = take(UniqueStream::create());
  auto few = take(uniqueBufferAsync<std::uint8_t>(256, "few", other));
  auto many = take(uniqueBufferAsync<std::uint8_t>(10 * kMiB, "many", third));
  // By an event, since on CUDA a delay would queue behind the gate's callback.
  delay(third);
  REQUIRE_OK(other->synchronizeOnStream(third));
  const Gate gate(other);
  few.reset();
  many.reset();
  take(uniqueBufferAsync<std::uint8_t>(10 * kMiB, "next", own));
  CHECK(gate.isHolding());
}

TEST_CASE_FIXTURE(InStreamOrder, "what is pending on a held stream makes no allocation on another wait") {
  REQUIRE_OK(pool.setPendingLimit(kMiB));
  auto plain = take(uniqueBuffer<std::uint8_t>(4 * kMiB, "plain"));
  auto ordered = take(uniqueBufferAsync<std::uint8_t>(4 * kMiB, "ordered", other));
  const Gate gate(other);
  plain.reset();
  ordered.reset();
  take(uniqueBufferAsync<std::uint8_t>(4 * kMiB, "own", own));
  REQUIRE_OK(Recording::record([&] { return uniqueBufferAsync<int>(1, "recorded", own).status(); }));
  CHECK(gate.isHolding());
}

TEST_CASE_FIXTURE(InStreamOrder,
                  "conversions from a host frame share one scratch block, however far ahead the host is") {
  const UniqueFrame src = take(uniqueFrame({PixelFormat::NV12, 640, 360}, "source", FrameStorage::Pinned));
  const UniqueFrame dst = take(uniqueFrame({PixelFormat::RGBA, 640, 360}, "destination"));
  REQUIRE_OK(fillBlocking(src, {1, 1, 1}));
  warmUp([&] { REQUIRE_OK(convert(dst, src, own)); });
  Gate gate(own);
  const std::size_t blocks = blocksFor([&] {
    for (int call = 0; call < 100; ++call) {
      REQUIRE_OK(convert(dst, src, own));
    }
  });
  CHECK(blocks == (backend::kRunsOnHost ? 0 : 1));
  gate.open();
  REQUIRE_BYTES(download(dst).bytes, Bytes(dst->spec().packedBytes(), 255));
}

TEST_CASE_FIXTURE(InStreamOrder, "resizes of a host frame need one block and no wait while another stream is held") {
  const UniqueFrame src = take(uniqueFrame({PixelFormat::RGBA, 1280, 720}, "source", FrameStorage::Pinned));
  const UniqueFrame dst = take(uniqueFrame({PixelFormat::RGBA, 64, 36}, "thumbnail"));
  const auto resizeAndWait = [&] {
    REQUIRE_OK(resize(dst, src, own));
    REQUIRE_OK(own->synchronize());
  };
  warmUp(resizeAndWait);
  REQUIRE_OK(pool.setCap(16 * kMiB));
  const Gate gate(other);
  const std::size_t blocks = blocksFor([&] {
    for (int call = 0; call < 40; ++call) {
      resizeAndWait();
    }
  });
  CHECK(blocks == (backend::kRunsOnHost ? 0 : 1));
  CHECK(gate.isHolding());
}

}  // namespace
}  // namespace ferry::test
