#include "runtime/submit/encoder.hpp"
#include "support/canvas.hpp"
#include "transfer/copy/copy_kernels.hpp"

namespace ferry::test {
namespace {

template <typename Copy>
void copyRandomRectangles(Storage to, Storage from, TexelFormat format, Random& random, int rounds, const Copy& copy) {
  INFO("storage ", static_cast<int>(from), " to ", static_cast<int>(to), ", ", format.name());
  const std::size_t dstWidth = random.between(150, 170);
  const std::size_t srcWidth = random.between(150, 170);
  Canvas dst(to, dstWidth, 40, format, random);
  Canvas src(from, srcWidth, 37, format, random);
  for (int round = 0; round < rounds; ++round) {
    const std::size_t width = random.between(1, round % 2 == 0 ? 150 : 20);
    const std::size_t height = random.between(1, 37);
    const Rect dstRect = placeRandomly(random, width, height, dstWidth, 40);
    const Rect srcRect = placeRandomly(random, width, height, srcWidth, 37);
    INFO(width, "x", height, " from x = ", srcRect.x, " to x = ", dstRect.x);
    REQUIRE_OK(copy(dst.view(dstRect), src.source(srcRect)));
    dst.modelCopy(dstRect, src, srcRect);
    REQUIRE_BYTES(dst.actual(), dst.expected());
  }
  REQUIRE_BYTES(src.actual(), src.expected());
}

TEST_CASE("every storage copies whole to every other, in every mode") {
  Random random(10);
  const UniqueStream stream = take(UniqueStream::create());
  for (const Storage to : kStorages) {
    for (const Storage from : kStorages) {
      for (const std::size_t width : {1U, 33U, 64U}) {
        INFO("storage ", static_cast<int>(from), " to ", static_cast<int>(to), ", width ", width);
        Canvas src(from, width, 9, TexelFormat::RGBA8, random);
        Canvas async(to, width, 9, TexelFormat::RGBA8, random);
        Canvas blocking(to, width, 9, TexelFormat::RGBA8, random);
        Canvas onStream(to, width, 9, TexelFormat::RGBA8, random);
        REQUIRE_OK(memcpyAsync(async.whole(), src.wholeSource(), stream));
        REQUIRE_OK(memcpyBlocking(onStream.whole(), src.wholeSource(), stream));
        REQUIRE_OK(memcpyBlocking(blocking.whole(), src.wholeSource()));
        for (Canvas* dst : {&async, &blocking, &onStream}) {
          REQUIRE_BYTES(dst->actual(), src.expected());
        }
      }
    }
  }
}

TEST_CASE("random rectangles copy between every two storages, in every texel format") {
  Random random(11);
  const UniqueStream stream = take(UniqueStream::create());
  for (const Storage to : kStorages) {
    for (const Storage from : kStorages) {
      for (const TexelFormat format : texelFormats()) {
        copyRandomRectangles(to, from, format, random, 4,
                             [&](Destination dst, LastingSource src) { return memcpyAsync(dst, src, stream); });
      }
    }
  }
}

TEST_CASE("the copy kernels are right at every alignment, whether or not the backend prefers them") {
  Random random(12);
  detail::Encoder encoder = take(detail::Encoder::open(Stream::getDefault()));
  const auto byKernel = [&](Destination dst, LastingSource src) {
    return detail::copyByKernel(encoder, take(detail::checkTransfer(detail::sideOf(dst), detail::sideOf(src))));
  };
  for (const Storage to : {Storage::Buffer, Storage::Surface}) {
    for (const Storage from : {Storage::Buffer, Storage::Surface}) {
      for (const TexelFormat format : texelFormats()) {
        if (backend::kernelsKeepBits(format)) {
          copyRandomRectangles(to, from, format, random, format == TexelFormat::R8 ? 300 : 20, byKernel);
        }
      }
    }
  }
}

TEST_CASE("a surface copies from and to a buffer at any byte offset and pitch") {
  Random random(13);
  for (const TexelFormat format : texelFormats()) {
    const std::size_t rowBytes = 45 * format.bytes();
    const Layout2D layout{rowBytes, 3, rowBytes + 1};
    for (const Storage storage : {Storage::Pageable, Storage::HostBuffer, Storage::Buffer}) {
      Canvas from(storage, layout.pitchBytes, 3, TexelFormat::R8, random);
      Canvas to(storage, layout.pitchBytes + 2, 3, TexelFormat::R8, random);
      Surface surface = take(Surface::allocate(45, 3, format, "between"));
      REQUIRE_OK(memcpyBlocking(surface, from.source({1, 0, rowBytes, 3})));
      REQUIRE_OK(memcpyBlocking(to.view({3, 0, rowBytes, 3}), surface));
      to.modelCopy({3, 0, rowBytes, 3}, from, {1, 0, rowBytes, 3});
      REQUIRE_BYTES(to.actual(), to.expected());
    }
  }
}

TEST_CASE("narrow views at odd offsets change nothing outside them") {
  Random random(14);
  for (const std::size_t x : {1U, 2U, 3U, 5U}) {
    for (const std::size_t width : {16U, 17U}) {
      Canvas dst(Storage::Buffer2D, 64, 8, TexelFormat::R8, random);
      Canvas src(Storage::Buffer2D, 64, 8, TexelFormat::R8, random);
      REQUIRE_OK(memcpyBlocking(dst.view({x, 1, width, 6}), src.source({6 - x, 2, width, 6})));
      dst.modelCopy({x, 1, width, 6}, src, {6 - x, 2, width, 6});
      REQUIRE_OK(memsetBlocking(src.view({x, 0, width, 8}), 0xAB));
      src.modelFill({x, 0, width, 8}, {0xAB});
      CHECK(download(upload<int>({1, 2, 3})) == std::vector{1, 2, 3});
      REQUIRE_BYTES(dst.actual(), dst.expected());
      REQUIRE_BYTES(src.actual(), src.expected());
    }
  }
}

TEST_CASE("RGB8 300x225 at pitch 1024 downloads as exactly 202,500 packed bytes") {
  const Bytes padded = Random(15).bytes(std::size_t{1024} * 225);
  const auto buffer = upload(padded);
  Bytes actual(202'500 + 64, 0xEE);
  Bytes expected = actual;
  for (std::size_t at = 0; at < 202'500; ++at) {
    expected[at] = padded[at / 900 * 1024 + at % 900];
  }
  REQUIRE_OK(memcpyBlocking(actual.data(), pitched(buffer.borrow(), {900, 225, 1024})));
  REQUIRE_BYTES(actual, expected);
}

TEST_CASE("memcpy2DAsync counts elements") {
  const Stream stream = Stream::getDefault();
  const std::vector<short> values{0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23};
  const auto src = upload(values);
  const auto dst = upload(std::vector<short>(9, -1));
  SUBCASE("from a buffer") { REQUIRE_OK(memcpy2DAsync(dst, src, 2, 1, 1, 0, 2, 2, 4, 3, stream)); }
  SUBCASE("from a pointer") { REQUIRE_OK(memcpy2DAsync(dst, values.data(), 2, 1, 1, 0, 2, 2, 4, 3, stream)); }
  REQUIRE_OK(memcpy2DAsync(dst, src, 0, 0, 0, 0, 0, 7, 4, 3, stream));
  CHECK(download(dst) == std::vector<short>{-1, 12, 13, -1, 22, 23, -1, -1, -1});
}

TEST_CASE("six faces copy to a cubemap and back") {
  Random random(16);
  const Stream stream = Stream::getDefault();
  constexpr std::size_t kLength = 21;
  for (const TexelFormat format : texelFormats()) {
    for (const Storage storage : kStorages) {
      CubemapSurface cubemap = take(CubemapSurface::allocate(kLength, format, "sky"));
      std::vector<Canvas> in;
      std::vector<Canvas> out;
      for (std::size_t face = 0; face < kCubeFaces; ++face) {
        in.emplace_back(storage, kLength, kLength, format, random);
        out.emplace_back(storage, kLength, kLength, format, random);
      }
      REQUIRE_OK(memcpyCubemapAsync(cubemap, in[0].wholeSource(), in[1].wholeSource(), in[2].wholeSource(),
                                    in[3].wholeSource(), in[4].wholeSource(), in[5].wholeSource(), kLength, stream));
      REQUIRE_OK(memsetAsync(cubemap.face(CubeFace::NegativeY).view({1, 2, 19, 3}), 7, stream));
      in[3].modelFill({1, 2, 19, 3}, {7});
      REQUIRE_OK(memcpyCubemapBlocking(out[0].whole(), out[1].whole(), out[2].whole(), out[3].whole(), out[4].whole(),
                                       out[5].whole(), cubemap, kLength));
      for (std::size_t face = 0; face < kCubeFaces; ++face) {
        REQUIRE_BYTES(out[face].actual(), in[face].expected());
      }
      REQUIRE_BYTES(download(cubemap.face(CubeFace::PositiveZ), in[4].expected().size()), in[4].expected());
    }
  }
}

}  // namespace
}  // namespace ferry::test
