#include <algorithm>
#include <array>
#include <bit>

#include "support/canvas.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

template <std::size_t Size>
std::array<std::uint8_t, Size> asValue(const Bytes& bytes) {
  std::array<std::uint8_t, Size> value{};
  std::ranges::copy(bytes, value.begin());
  return value;
}

template <std::size_t Size>
void fillRandomRectangles(Storage storage, TexelFormat format, Random& random) {
  INFO(Size, "-byte values in storage ", static_cast<int>(storage), ", ", format.name());
  const std::size_t texelsPerValue = Size / format.bytes();
  const std::size_t canvasWidth = 70 * texelsPerValue + random.between(0, 17);
  Canvas canvas(storage, canvasWidth, 9, format, random);
  for (int round = 0; round < 12; ++round) {
    const Rect rect =
        placeRandomly(random, random.between(1, 70) * texelsPerValue, random.between(1, 9), canvasWidth, 9);
    const Bytes element = random.bytes(Size);
    REQUIRE_OK(detail::fillAsync(canvas.view(rect), detail::bytesOf(asValue<Size>(element)), Stream::getDefault()));
    canvas.modelFill(rect, element);
    REQUIRE_BYTES(canvas.actual(), canvas.expected());
  }
}

template <std::size_t... Sizes>
void fillWithSizes(Storage storage, Random& random) {
  (fillRandomRectangles<Sizes>(storage, TexelFormat::R8, random), ...);
}

template <typename T>
void checkFillsAView(const T& value) {
  const auto buffer = upload(Bytes(std::size_t{4} * 512, 0xEE));
  const Buffer2D view = pitched(buffer.borrow(), {512, 4}).template view<T>({1, 1, 5, 3});
  REQUIRE_OK(fillAsync(view, value, Stream::getDefault()));
  CHECK(download<T>(view, 15) == std::vector(15, value));
  CHECK(std::ranges::count(download(buffer), 0xEE) == 4 * 512 - 15 * sizeof(T));
}

TEST_CASE("values of any size fill rectangles at any byte offset") {
  Random random(50);
  for (const Storage storage : {Storage::Pageable, Storage::HostBuffer, Storage::Buffer, Storage::Buffer2D}) {
    fillWithSizes<1, 2, 3, 4, 5, 6, 8, 12, 16, 20, 48, 100>(storage, random);
  }
}

TEST_CASE("a texel fills rectangles of a surface of any format") {
  Random random(51);  // NOLINT(misc-const-correctness): changed through a function pointer.
  for (const TexelFormat format : texelFormats()) {
    const std::array fills{fillRandomRectangles<1>, fillRandomRectangles<2>, fillRandomRectangles<4>,
                           fillRandomRectangles<8>, fillRandomRectangles<16>};
    fills[static_cast<std::size_t>(std::countr_zero(format.bytes()))](Storage::Surface, format, random);
  }
}

TEST_CASE("a 5x3 view at pitch 512 takes typed values") {
  checkFillsAView(1.5F);
  checkFillsAView(std::int64_t{1});
  checkFillsAView(std::uint16_t{0x8000});
  checkFillsAView(std::array<std::uint8_t, 3>{1, 2, 3});
}

TEST_CASE("bytes and zeros fill every storage whole") {
  Random random(52);
  const UniqueStream stream = take(UniqueStream::create());
  for (const Storage storage : kStorages) {
    for (const TexelFormat format : texelFormats()) {
      Canvas canvas(storage, 32, 5, format, random);
      const std::size_t rowBytes = 32 * format.bytes();
      // As floats, these bytes are NaNs, whose bits must survive.
      REQUIRE_OK(memsetAsync(canvas.whole(), 0xFF, stream));
      REQUIRE_OK(memsetToZeroBlocking(canvas.whole(), 2 * rowBytes, stream));
      Bytes expected(5 * rowBytes, 0xFF);
      std::fill_n(expected.begin(), 2 * rowBytes, 0);
      REQUIRE_BYTES(canvas.actual(), expected);
      REQUIRE_OK(memsetToZeroAsync(canvas.whole(), stream));
      REQUIRE_BYTES(canvas.actual(), Bytes(5 * rowBytes, 0));
    }
  }
}

TEST_CASE("a typed buffer's value converts to its element type, and is read at the call") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto floats = upload(std::vector(7, 0.0F));
  REQUIRE_OK(fillBlocking(floats, 3));
  CHECK(download(floats) == std::vector(7, 3.0F));

  using Triple = std::array<float, 3>;
  constexpr std::size_t kCount = 100'003;
  const auto triples = take(uniqueBuffer<Triple>(kCount, "triples"));
  std::vector<Triple> host(kCount);
  Triple value{1, 2, 3};
  delay(stream);
  REQUIRE_OK(fillAsync(triples, value, stream));
  REQUIRE_OK(fillAsync(host, value, stream));
  value = {};
  CHECK(download(triples) == std::vector(kCount, Triple{1, 2, 3}));
  CHECK(host == std::vector(kCount, Triple{1, 2, 3}));
}

TEST_CASE("a fill that does not fit is refused") {
  const auto buffer = upload(Bytes(10, 1), "ten");
  Surface surface = take(Surface::allocate(4, 4, TexelFormat::R32F, "depth"));
  Bytes host(4);
  CHECK_REFUSED(memsetToZeroBlocking(buffer, 11), "memsetToZeroBlocking", "'ten' has 10 bytes", "11");
  CHECK_REFUSED(fillBlocking(pitched(buffer.borrow(), {5, 2}), std::uint16_t{1}), "5 bytes", "2-byte values");
  CHECK_REFUSED(fillBlocking(surface, 1.5), "8 bytes", "R32F", "'depth'");
  CHECK_REFUSED(memsetToZeroBlocking(surface, 17), "whole number");
  CHECK_REFUSED(memsetToZeroBlocking(host.data()), "no size");
  REQUIRE_BYTES(download(buffer), Bytes(10, 1));
}

}  // namespace
}  // namespace ferry::test
