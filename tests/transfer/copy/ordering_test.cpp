#include <algorithm>

#include "support/canvas.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

TEST_CASE("host memory is read and written in stream order, not at the call") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto device = upload(std::vector(100, 0));
  const auto pinned = take(uniqueHostBuffer<int>(200, "pinned"));
  std::vector<int> pageable(200);
  for (const std::span<int> host : {pinned->span(), std::span(pageable)}) {
    const std::span<int> in = host.first(100);
    const std::span<int> out = host.last(100);
    std::ranges::fill(host, 1);
    int seenBefore = 0;
    delay(stream);
    REQUIRE_OK(stream->addCallback([&] { std::ranges::fill(in, 2); }));
    REQUIRE_OK(memcpyAsync(device, in, stream));
    delay(stream);
    REQUIRE_OK(stream->addCallback([&] { seenBefore = out.front(); }));
    REQUIRE_OK(memcpyAsync(out, device, stream));
    REQUIRE_OK(stream->synchronize());
    CHECK(seenBefore == 1);
    CHECK(std::ranges::count(out, 2) == 100);
  }
}

TEST_CASE("copies with pinned memory return while their stream is held") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto device = upload(std::vector(100, 5));
  const auto first = take(uniqueHostBuffer<int>(100, "first"));
  const auto second = take(uniqueHostBuffer<int>(100, "second"));
  std::ranges::fill(second->span(), 0);
  Gate gate(stream);
  REQUIRE_OK(memcpyAsync(first->hostPtr(), device, stream));
  REQUIRE_OK(memcpyAsync(second, first, stream));
  CHECK(gate.isHolding());
  CHECK(second->span().back() == 0);
  gate.open();
  REQUIRE_OK(stream->synchronize());
  CHECK(second->span().back() == 5);
}

TEST_CASE("a blocking call without a stream comes after the work on every stream") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto buffer = upload(std::vector(100, 1));
  delay(stream);
  REQUIRE_OK(fillAsync(buffer, 2, stream));
  CHECK(download(buffer) == std::vector(100, 2));
  delay(stream);
  REQUIRE_OK(fillAsync(buffer, 3, stream));
  REQUIRE_OK(memsetToZeroBlocking(buffer));
  CHECK(download(buffer) == std::vector(100, 0));
}

TEST_CASE("a long chain of dependent copies on one stream stays in order") {
  Random random(30);
  const Stream stream = Stream::getDefault();
  Canvas first(Storage::Buffer, 512, 256, TexelFormat::RGBA8, random);
  Canvas second(Storage::Surface, 512, 256, TexelFormat::RGBA8, random);
  for (int round = 0; round < 100; ++round) {
    Canvas& dst = round % 2 == 0 ? second : first;
    Canvas& src = round % 2 == 0 ? first : second;
    const std::size_t side = random.between(1, 250);
    const Rect to = placeRandomly(random, 2 * side, side, 512, 256);
    const Rect from = placeRandomly(random, 2 * side, side, 512, 256);
    REQUIRE_OK(memcpyAsync(dst.view(to), src.source(from), stream));
    dst.modelCopy(to, src, from);
  }
  REQUIRE_BYTES(first.actual(), first.expected());
  REQUIRE_BYTES(second.actual(), second.expected());
}

}  // namespace
}  // namespace ferry::test
