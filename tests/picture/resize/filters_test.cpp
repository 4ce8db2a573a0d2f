// Results that are known without a reference.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "picture/resize/resizing.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

template <typename T>
std::vector<T> resizedRow(PixelFormat format, const std::vector<T>& row, std::size_t width, ResizeFilter filter) {
  std::vector<T> result(width);
  REQUIRE_OK(resize(take(Frame::wrap({format, width, 1}, result)), take(ConstFrame::wrap({format, row.size(), 1}, row)),
                    Stream::getDefault(), {filter}));
  REQUIRE_OK(Stream::getDefault().synchronize());
  return result;
}

TEST_CASE("pixels are squares, not points at the corners") {
  // Worked out from the formulas of align_corners=False and nearest-exact.
  const Bytes row{0, 100, 200, 40};
  REQUIRE_BYTES(resizedRow(Gray8, row, 8, ResizeFilter::Bilinear), Bytes{0, 25, 75, 125, 175, 160, 80, 40});
  REQUIRE_BYTES(resizedRow(Gray8, row, 3, ResizeFilter::Bilinear), Bytes{17, 150, 67});
  REQUIRE_BYTES(resizedRow(Gray8, row, 2, ResizeFilter::Nearest), Bytes{100, 40});
  REQUIRE_BYTES(resizedRow(Gray8, row, 6, ResizeFilter::Nearest), Bytes{0, 100, 100, 200, 40, 40});
}

TEST_CASE("floats to floats are never clamped, and floats to levels are") {
  using Floats = std::vector<float>;
  const float far = std::numeric_limits<float>::infinity();
  const Floats depths{100, -5, 0.123456789F, far, std::numeric_limits<float>::max(), 7};
  for (const ResizeFilter filter : kFilters) {
    CHECK(resizedRow(GrayF32, depths, depths.size(), filter) == depths);
  }
  for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Area}) {
    CHECK(resizedRow(GrayF32, Floats{100, 300, -5, -7}, 2, filter) == Floats{200, -6});
  }
  CHECK(resizedRow(GrayF32, Floats{1, far, 3}, 6, ResizeFilter::Bilinear) == Floats{1, far, far, far, far, 3});

  const Floats beyond{2, -1};
  const ConstFrame src = take(ConstFrame::wrap({GrayF32, 2, 1}, beyond));
  const auto floats = take(uniqueBuffer<float>(6, "floats"));
  REQUIRE_OK(toTensor(floats, {src}, {2, 1}, Stream::getDefault()));
  CHECK(download(floats) == Floats{510, -255, 510, -255, 510, -255});
  const auto level = take(uniqueBuffer<std::uint8_t>(1, "level"));
  REQUIRE_OK(toTensor(level, {src}, {.width = 1, .height = 1, .channels = TensorChannels::Gray, .scale = 0.8F},
                      Stream::getDefault()));
  REQUIRE_BYTES(download(level), Bytes{102});
}

TEST_CASE("at its own size a frame comes out unchanged") {
  Random random(107);
  for (const PixelFormat format : {NV12, I420P10, RGBA, RGB48, YUY2}) {
    const Picture source = randomPicture({format, 22, 10, randomTags(random)}, random);
    for (const ResizeFilter filter : kFilters) {
      REQUIRE_BYTES(resized(source, source.spec, {filter}).bytes, source.bytes);
    }
  }
}

TEST_CASE("a ramp of chroma stays over its luma") {
  const auto ramp = [](std::size_t component, std::size_t x, std::size_t /*y*/) {
    return component == 1 ? 32 + 16 * double(x) : 128;
  };
  const Picture source = pictureOf({I420, 24, 4}, ramp);
  for (const ResizeFilter filter :
       {ResizeFilter::Bilinear, ResizeFilter::Triangle, ResizeFilter::Bicubic, ResizeFilter::Lanczos}) {
    for (const std::size_t width : {12U, 48U, 96U}) {
      const Picture result = resized(source, {I420, width, 4}, {filter});
      for (std::size_t x = width / 6; x < width / 3; ++x) {
        const double sourcePixel = (2 * double(x) + 0.5) * 24 / double(width) - 0.5;
        CHECK(std::abs(result.level(1, x, 0) - (32 + 8 * sourcePixel)) <= 1);
      }
    }
  }
}

TEST_CASE("the wide filters take out detail that is too fine for the output") {
  const auto grating = [](std::size_t /*component*/, std::size_t x, std::size_t /*y*/) {
    return std::round(128 + 100 * std::sin(1.3 * std::numbers::pi * double(x) / 3));
  };
  const Picture source = pictureOf({Gray8, 1920, 6}, grating);
  const auto remaining = [&](ResizeFilter filter) {
    const Picture result = resized(source, {Gray8, 640, 2}, {filter});
    const auto [low, high] = std::ranges::minmax(std::span(result.bytes).subspan(20, 600));
    return (high - low) / 200.0;
  };
  CHECK(remaining(ResizeFilter::Area) > 0.4);
  CHECK(remaining(ResizeFilter::Bicubic) < 0.2);
  CHECK(remaining(ResizeFilter::Lanczos) < 0.1);
}

TEST_CASE("straight alpha weighs the colour, and independent alpha does not") {
  const auto merged = [&](AlphaMode from, AlphaMode to) {
    Picture whiteAndNothing({RGBA, 2, 1, {.alpha = from}});
    whiteAndNothing.bytes = {255, 255, 255, 255, 0, 0, 0, 0};
    return resized(whiteAndNothing, {RGBA, 1, 1, {.alpha = to}}, {}).bytes;
  };
  using enum AlphaMode;
  REQUIRE_BYTES(merged(Independent, Independent), Bytes{128, 128, 128, 128});
  REQUIRE_BYTES(merged(Straight, Straight), Bytes{255, 255, 255, 128});
  REQUIRE_BYTES(merged(Straight, Premultiplied), Bytes{128, 128, 128, 128});
  REQUIRE_BYTES(merged(Premultiplied, Straight), Bytes{255, 255, 255, 128});
}

TEST_CASE("a resize between device buffers allocates nothing") {
  Random random(108);
  const UniqueFrame dst = take(uniqueFrame({NV12, 40, 22}, "small"));
  for (const PixelFormat format : {NV12, BGRA, BayerRGGB}) {
    const UniqueFrame src = upload(randomPicture({format, 64, 48}, random));
    REQUIRE_OK(MemoryPool::ofDevice().trim());
    const std::size_t cached = take(MemoryPool::ofDevice().statistics()).cachedBytes;
    for (const ResizeFilter filter : kFilters) {
      REQUIRE_OK(resize(dst, src, Stream::getDefault(), {filter}));
    }
    CHECK(take(MemoryPool::ofDevice().statistics()).cachedBytes == cached);
  }
}

}  // namespace
}  // namespace ferry::test
