#include <limits>

#include "support/test.hpp"

namespace ferry::test {
namespace {

TEST_CASE("a copy that does not fit is refused with its numbers, and changes nothing") {
  const Stream stream = Stream::getDefault();
  const Bytes original = Random(20).bytes(64);
  const auto small = upload(original, "small");
  const auto large = take(uniqueBuffer<std::uint8_t>(4096, "large"));
  const Surface image = take(Surface::allocate(8, 8, TexelFormat::RGBA8, "image"));
  const UniqueBuffer2D rows = take(uniqueBuffer2D(30, 8, "rows"));
  const Bytes host(4096);

  CHECK_REFUSED(memcpyAsync(small, large, stream), "memcpyAsync", "the destination 'small' has 64 bytes", "4096");
  CHECK_REFUSED(memcpyBlocking(small, host.data(), 4096), "memcpyBlocking", "64", "4096");
  CHECK_REFUSED(memcpyBlocking(small, host), "64", "4096");
  CHECK_REFUSED(memcpyBlocking(large, small, 65), "the source 'small' has 64 bytes", "65");
  CHECK_REFUSED(memcpyBlocking(small, image), "'small' has 64 bytes", "8 rows of 32 need 256");
  CHECK_REFUSED(memcpyBlocking(rows, small), "the source 'small'", "240");
  CHECK_REFUSED(memcpyBlocking(rows, image), "8 rows of 30 bytes", "8x8 RGBA8", "view()");
  CHECK_REFUSED(memcpyBlocking(small, rows, 45), "45 bytes", "whole number");
  CHECK_REFUSED(memcpyBlocking(small, image.view({7, 0, 2, 1})), "2x1 at (7, 0)", "8x8 of 'image'");
  CHECK_REFUSED(memcpyBlocking(small, static_cast<const char*>(nullptr)), "null");
  CHECK_REFUSED(memcpyBlocking(small, pitched(static_cast<const char*>(nullptr), {4, 4}).view({1, 1, 2, 2})), "null");
  CHECK_REFUSED(memcpyBlocking(small, host.data(), std::numeric_limits<std::size_t>::max()), "64 bytes");
  REQUIRE_BYTES(download(small), original);
}

TEST_CASE("memcpy2DAsync refuses rectangles that do not fit") {
  constexpr std::size_t kHalf = std::size_t{1} << 63U;
  const Stream stream = Stream::getDefault();
  const auto dst = upload(std::vector(16, 1), "dst");
  const auto src = upload(std::vector(16, 2), "src");
  CHECK_REFUSED(memcpy2DAsync(dst, src, 0, 0, 0, 0, 100, 100, 100, 100, stream), "100x100", "16 elements", "'dst'");
  CHECK_REFUSED(memcpy2DAsync(dst, src, 3, 0, 0, 0, 2, 2, 4, 4, stream), "x = 3", "pitch of 4", "'src'");
  CHECK_REFUSED(memcpy2DAsync(dst, src, 0, kHalf, 0, 0, 1, 1, 2, 4, stream), "do not fit");
  CHECK_REFUSED(memcpy2DAsync(dst, src, 0, 0, 0, 0, 1, 3, kHalf, 4, stream), "do not fit");
  CHECK_REFUSED(memcpy2DAsync(dst, src->as<short>(), 0, 0, 0, 0, 1, 1, 4, 4, stream), "4 bytes", "2");
  CHECK(download(dst) == std::vector(16, 1));
}

TEST_CASE("a size that is left out comes from rows, then the device side, then the source") {
  const Bytes counting{1, 2, 3, 4, 5, 6, 7, 8};
  const auto eight = upload(Bytes(8, 0));
  const UniqueBuffer2D rows = take(uniqueBuffer2D(2, 3, "rows"));
  REQUIRE_OK(memcpyBlocking(rows, counting));
  REQUIRE_OK(memcpyBlocking(eight, rows));
  REQUIRE_BYTES(download(eight), Bytes{1, 2, 3, 4, 5, 6, 0, 0});
  REQUIRE_OK(memcpyBlocking(eight->createSubBuffer(5), counting.data()));
  REQUIRE_BYTES(download(eight), Bytes{1, 2, 3, 4, 5, 1, 2, 3});
  REQUIRE_OK(memcpyBlocking(eight, Bytes{9, 9}));
  REQUIRE_BYTES(download(eight), Bytes{9, 9, 3, 4, 5, 1, 2, 3});
  REQUIRE_OK(memcpyBlocking(rows, eight, 2));
  REQUIRE_BYTES(download(rows, 6), Bytes{9, 9, 3, 4, 5, 6});

  Bytes host(8);
  CHECK_REFUSED(memcpyBlocking(host.data(), counting.data()), "no size");
}

TEST_CASE("a pointer into a HostBuffer is checked against it") {
  const auto host = take(uniqueHostBuffer<int>(10, "pinned"));
  const auto device = upload(std::vector(10, 3));
  CHECK_REFUSED(memcpyBlocking(host->hostPtr() + 1, device), "4 bytes into 'pinned'", "40");
  REQUIRE_OK(memcpyBlocking(host->hostPtr(), device));
  CHECK(host->span()[9] == 3);
}

TEST_CASE("surfaces of different formats do not copy") {
  Surface floats = take(Surface::allocate(4, 4, TexelFormat::R32F, "floats"));
  const Surface colours = take(Surface::allocate(4, 4, TexelFormat::RGBA8, "colours"));
  CHECK_REFUSED(memcpyBlocking(floats, colours), "R32F", "RGBA8");
}

TEST_CASE("a bad face stops the whole cubemap copy") {
  CubemapSurface cubemap = take(CubemapSurface::allocate(2, TexelFormat::R8, "sky"));
  const Bytes old(4, 1);
  const Bytes face(4, 2);
  const Bytes tooShort(3, 2);
  REQUIRE_OK(memcpyCubemapBlocking(cubemap, old, old, old, old, old, old, 2));
  CHECK_REFUSED(memcpyCubemapBlocking(cubemap, face, face, face, face, face, tooShort, 2), "face -z", "3 bytes");
  CHECK_REFUSED(memcpyCubemapBlocking(cubemap, face, face, face, face, face, face, 1), "faceDim is 1", "length 2");
  REQUIRE_BYTES(download(cubemap.face(CubeFace::PositiveX), 4), old);
  Bytes out(4);
  CHECK_REFUSED(memcpyCubemapAsync(out, out, out, out, out, out, cubemap, 2, Stream::getDefault()), "overlap");
}

}  // namespace
}  // namespace ferry::test
