#include <bitset>

#include "base/layout/area.hpp"
#include "support/test.hpp"

namespace ferry::test {
namespace {

TEST_CASE("the overlap test is exact for rectangles of any two pitches") {
  Random random(3);
  const auto draw = [&](std::bitset<256>& covered) {
    const std::size_t width = random.between(1, 6);
    detail::Area area{.layout = {width, random.between(1, 8), width + random.between(0, 8)}};
    area.memory.address.offset = random.between(0, 40);
    for (std::size_t y = 0; y < area.layout.height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        covered.set(area.memory.address.offset + y * area.layout.pitchBytes + x);
      }
    }
    return area;
  };
  for (int round = 0; round < 50'000; ++round) {
    std::bitset<256> first;
    std::bitset<256> second;
    const detail::Area a = draw(first);
    const detail::Area b = draw(second);
    REQUIRE(detail::shareBytes(a, b) == (first & second).any());
  }
}

TEST_CASE("a copy onto itself is refused, and one between disjoint parts works") {
  const Bytes original = Random(4).bytes(200);
  const auto buffer = upload(original, "line");
  CHECK_REFUSED(memcpyBlocking(buffer->createSubBuffer(1, 100), buffer->createSubBuffer(0, 100)), "overlap", "'line'");
  Bytes host = original;
  CHECK_REFUSED(memcpyBlocking(host.data() + 1, host.data(), 100), "overlap");
  REQUIRE_BYTES(download(buffer), original);

  // The two halves of each row interleave in memory.
  const Buffer2D rows = pitched(buffer.borrow(), {20, 10});
  REQUIRE_OK(memcpyBlocking(rows.view({10, 0, 10, 10}), rows.view({0, 0, 10, 10})));
  for (std::size_t at = 0; at < host.size(); ++at) {
    host[at] = original[at - at % 20 + at % 10];
  }
  REQUIRE_BYTES(download(buffer), host);

  Surface surface = take(Surface::allocate(20, 10, TexelFormat::R8, "image"));
  REQUIRE_OK(memcpyBlocking(surface, original));
  CHECK_REFUSED(memcpyBlocking(surface.view({9, 0, 10, 10}), surface.view({0, 0, 10, 10})), "overlap");
  REQUIRE_OK(memcpyBlocking(surface.view({10, 0, 10, 10}), surface.view({0, 0, 10, 10})));
  REQUIRE_BYTES(download(surface, 200), host);
}

}  // namespace
}  // namespace ferry::test
