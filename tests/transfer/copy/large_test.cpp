#include <cstdlib>
#include <future>

#include "support/canvas.hpp"

namespace ferry::test {
namespace {

TEST_CASE("ordinary memory larger than the staging ring copies both ways") {
  const Bytes original = Random(40).bytes(41 * kMiB + 13);
  const auto pinned = take(uniqueHostBuffer<std::uint8_t>(original.size(), "witness"));
  const auto device = upload(original);
  // The pinned copy does not pass through the ring, so it tells a wrong upload from a wrong download.
  REQUIRE_OK(memcpyBlocking(pinned, device));
  REQUIRE_BYTES(Bytes(pinned->span().begin(), pinned->span().end()), original);
  REQUIRE_BYTES(download(device), original);
}

TEST_CASE("large rectangles of ordinary memory are staged in pieces") {
  Random random(41);
  const auto through = [&](Storage storage, std::size_t width, std::size_t height) {
    Canvas in(Storage::Pageable, width + 3, height + 1, TexelFormat::RGBA8, random);
    Canvas device(storage, width + 5, height + 2, TexelFormat::RGBA8, random);
    Canvas out(Storage::Pageable, width + 1, height, TexelFormat::RGBA8, random);
    REQUIRE_OK(memcpyBlocking(device.view({2, 1, width, height}), in.source({3, 1, width, height})));
    REQUIRE_OK(memcpyBlocking(out.view({1, 0, width, height}), device.source({2, 1, width, height})));
    device.modelCopy({2, 1, width, height}, in, {3, 1, width, height});
    out.modelCopy({1, 0, width, height}, in, {3, 1, width, height});
    REQUIRE_BYTES(device.actual(), device.expected());
    REQUIRE_BYTES(out.actual(), out.expected());
  };
  through(Storage::Surface, 1001, 703);
  through(Storage::Buffer2D, 1001, 703);
  through(Storage::Buffer, 600'001, 2);
  through(Storage::Buffer, 1, 300'001);
}

TEST_CASE("threads share the staging ring") {
  const auto roundTrip = [](std::uint64_t seed) -> PotentialValue<bool> {
    const Bytes original = Random(seed).bytes(3 * kMiB);
    Bytes result(original.size());
    FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
    FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(original.size(), "staged"));
    FERRY_TRY(memcpyAsync(buffer, original, stream));
    FERRY_TRY(memcpyBlocking(result, buffer, stream));
    return result == original;
  };
  std::vector<std::future<PotentialValue<bool>>> threads(12);
  for (std::uint64_t seed = 0; seed < threads.size(); ++seed) {
    threads[seed] = std::async(std::launch::async, roundTrip, seed);
  }
  for (auto& thread : threads) {
    CHECK(take(thread.get()));
  }
}

TEST_CASE("a column taller than a grid copies and fills") {
  Random random(42);
  constexpr std::size_t kRowCount = 1'100'000;
  Canvas dst(Storage::Buffer, 5, kRowCount, TexelFormat::R8, random);
  Canvas src(Storage::Buffer, 3, kRowCount, TexelFormat::R8, random);
  REQUIRE_OK(memcpyBlocking(dst.view({1, 0, 2, kRowCount}), src.source({1, 0, 2, kRowCount})));
  REQUIRE_OK(memsetBlocking(dst.view({4, 1, 1, kRowCount - 1}), 9));
  dst.modelCopy({1, 0, 2, kRowCount}, src, {1, 0, 2, kRowCount});
  dst.modelFill({4, 1, 1, kRowCount - 1}, {9});
  REQUIRE_BYTES(dst.actual(), dst.expected());
}

TEST_CASE("an image of more than 4 GiB copies and fills to its last row") {
  constexpr std::size_t kRowBytes = 65'536;
  constexpr std::size_t kRowCount = 65'537;
  if (std::getenv("FERRY_TEST_NO_HUGE") != nullptr) {
    skip("FERRY_TEST_NO_HUGE is set");
    return;
  }
  UniqueBuffer2D src;
  UniqueBuffer2D framed;
  if (take(Device{}.freeMemoryBytes()) < 3 * kRowBytes * kRowCount || !src.alloc(kRowBytes, kRowCount, "huge").ok() ||
      !framed.alloc(kRowBytes + 2, kRowCount + 1, "huge").ok()) {
    skip("the device cannot hold two such images");
    return;
  }
  const auto row = [&](std::size_t y) { return download(framed->view({0, y, kRowBytes + 2, 1}), kRowBytes + 2); };
  const auto guarded = [](Bytes inside) {
    inside.insert(inside.begin(), 0xEE);
    inside.push_back(0xEE);
    return inside;
  };
  const Buffer2D dst = framed->view({1, 0, kRowBytes, kRowCount});
  const Bytes lastRow = Random(43).bytes(kRowBytes);
  REQUIRE_OK(memsetBlocking(framed, 0xEE));
  REQUIRE_OK(memsetBlocking(src, 1));
  REQUIRE_BYTES(download(src->view({0, kRowCount - 1, kRowBytes, 1}), kRowBytes), Bytes(kRowBytes, 1));
  REQUIRE_OK(memcpyBlocking(src->view({0, kRowCount - 1, kRowBytes, 1}), lastRow));

  REQUIRE_OK(memcpyBlocking(dst, src));
  REQUIRE_BYTES(row(0), guarded(Bytes(kRowBytes, 1)));
  REQUIRE_BYTES(row(kRowCount - 1), guarded(lastRow));
  REQUIRE_OK(memsetBlocking(dst, 2));
  REQUIRE_BYTES(row(kRowCount - 1), guarded(Bytes(kRowBytes, 2)));
  REQUIRE_BYTES(row(kRowCount), Bytes(kRowBytes + 2, 0xEE));
  src.reset();
  framed.reset();
  REQUIRE_OK(MemoryPool::ofDevice().trim());
}

}  // namespace
}  // namespace ferry::test
