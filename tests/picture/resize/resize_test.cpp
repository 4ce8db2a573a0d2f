#include <cmath>
#include <limits>

#include "picture/resize/resizing.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

/// With random options, from sides of `leastSide` to `mostSide`. Gives the hash of the results.
std::uint64_t resizeEveryFormat(Random random, ResizeFilter filter, std::size_t leastSide, std::size_t mostSide) {
  ResultHash hash;
  const auto check = [&](PixelFormat from, PixelFormat to) {
    const Picture source = randomPicture(randomSpec(random, from, leastSide, mostSide), random);
    const FrameSpec spec = randomSpec(random, to, 1, 24);
    const ResizeOptions options = randomOptions(random, filter, source.spec, spec.width, spec.height);
    // Its own numbers, since devices differ in the storages that they have.
    Random places(random.next());
    const PlacedFrame src(source.spec, kStorages, places);
    PlacedFrame dst(spec, places.between(0, 2) == 0 ? kStorages : std::span(kStorages).subspan(3, 1), places);
    REQUIRE_OK(memcpyBlocking(src.frame(), upload(source)));
    REQUIRE_OK(resize(dst.frame(), src.frame(), Stream::getDefault(), options));
    const Picture result = download(dst.frame());
    requireResized(result, source, options);
    dst.requireGuardsIntact();
    hash.add(result);
  };
  forEachFormatOnce(random, check);
  return hash.value();
}

TEST_CASE("every format is resized from and into, with each filter, in any storage") {
  constexpr std::array<std::uint64_t, kFilters.size()> kHashes{0xC89BD1C981F66A36, 0xC3FD57F912A1E91A,
                                                               0xB2B30679C789E955, 0x41674F60D2C01BEE,
                                                               0xEBCE6BC01DDB8D55, 0xD139FBD0DF31B602};
  for (const ResizeFilter filter : kFilters) {
    const auto index = static_cast<std::size_t>(filter);
    CHECK(resizeEveryFormat(Random(102 + index), filter, 2, 30) == kHashes.at(index));
  }
}

TEST_CASE("every format is resized from rows that are long enough for a processor's vectors") {
  CHECK(resizeEveryFormat(Random(110), ResizeFilter::Bicubic, 66, 90) == 0x41AA8C05905EECE8);
}

TEST_CASE("the common pairs are resized over several tiles, larger and smaller") {
  Random random(104);
  ResultHash hash;
  using Pair = std::pair<PixelFormat, PixelFormat>;
  for (const auto& [from, to] : std::to_array<Pair>({{I420, I420},
                                                     {NV12, NV12},
                                                     {P010, NV12},
                                                     {YUY2, I420},
                                                     {Gray8, Gray8},
                                                     {RGB, BGR},
                                                     {RGBA, ARGB},
                                                     {NV12, RGBA},
                                                     {P010, RGB48},
                                                     {BGRA, NV12},
                                                     {RGBF16, RGB},
                                                     {RGBF32, RGBF32}})) {
    for (const ResizeFilter filter : kFilters) {
      const FrameSpec large{from, 2 * random.between(200, 230), 2 * random.between(5, 8), randomTags(random)};
      const std::size_t way = random.between(0, 2);
      const Picture source = randomPicture(way == 0 ? FrameSpec{from, 150, 7, large.colour} : large, random);
      const FrameSpec spec{to, std::array<std::size_t, 3>{401, large.width / 2, 133}.at(way),
                           std::array<std::size_t, 3>{13, large.height / 2, 9}.at(way), large.colour};
      const Picture result = resized(source, spec, {filter});
      requireResized(result, source, {filter});
      hash.add(result);
    }
  }
  CHECK(hash.value() == 0x1FE0B6C442CF8D20);
}

TEST_CASE("each build of halving is right between aligned frames") {
  Random random(111);
  ResultHash hash;
  for (const PixelFormat format : {Gray8, NV12, I420, I422, I420P10, P010, RGB, RGBA}) {
    for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Area, ResizeFilter::Nearest}) {
      const ColourTags tags{.siting = static_cast<ChromaSiting>(random.between(0, 2))};
      const Picture source = randomPicture({format, 96, 8, tags}, random);
      const UniqueFrame half = take(uniqueFrame({format, 48, 4, tags}, "half"));
      REQUIRE_OK(resize(half, upload(source), Stream::getDefault(), {filter}));
      requireResized(download(half), source, {filter});
      hash.add(download(half));
    }
  }
  CHECK(hash.value() == 0x968EC5B2B8A2E767);
}

TEST_CASE("alpha in each mode is resized into each") {
  Random random(105);
  ResultHash hash;
  constexpr std::array kModes{AlphaMode::Independent, AlphaMode::Straight, AlphaMode::Premultiplied};
  using Pair = std::pair<PixelFormat, PixelFormat>;
  for (const auto& [from, to] :
       std::to_array<Pair>({{RGBA, BGRA}, {RGBA64, RGB0}, {RGBAF32, RGBAF32}, {BGRA, I420A}, {I420A, RGBA}})) {
    for (std::size_t modes = 0; modes < 9; ++modes) {
      INFO("modes ", modes / 3, " and ", modes % 3);
      const Picture source = randomPicture({from, 19, 14, {.alpha = kModes.at(modes / 3)}}, random);
      const FrameSpec spec{to, random.between(4, 30), random.between(4, 20), {.alpha = kModes.at(modes % 3)}};
      for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Bicubic}) {
        const ResizeOptions options = randomOptions(random, filter, source.spec, spec.width, spec.height);
        const Picture result = resized(source, spec, options);
        requireResized(result, source, options);
        hash.add(result);
      }
    }
  }
  CHECK(hash.value() == 0x9E760D58D66E14A9);
}

TEST_CASE("any ratio works, and may differ between the axes") {
  Random random(106);
  ResultHash hash;
  using Sizes = std::array<std::size_t, 4>;
  for (const auto& [fromWidth, fromHeight, width, height] :
       std::to_array<Sizes>({{1300, 110, 1, 1}, {700, 230, 3, 5}, {2, 2, 500, 110}, {1, 1, 9, 9}, {3, 400, 70, 2}})) {
    for (const ResizeFilter filter : {ResizeFilter::Bilinear, ResizeFilter::Area, ResizeFilter::Lanczos}) {
      const PixelFormat format = std::array{NV12, RGB, X2RGB10}.at(random.between(0, 2));
      const Picture source = randomPicture({format, fromWidth, fromHeight}, random);
      const Picture result = resized(source, {format, width, height}, {filter});
      requireResized(result, source, {filter}, height > 100 ? 3 : 1);
      hash.add(result);
    }
  }
  CHECK(hash.value() == 0x5A464CC2AEEA1DDB);
}

TEST_CASE("padding of a frame's own colour leaves no fringe where a crop crosses its edge") {
  constexpr Rgba kPink{0.8F, 0.3F, 0.5F};
  const UniqueFrame source = take(uniqueFrame({P016, 16, 16}, "pink"));
  REQUIRE_OK(fillAsync(source, kPink, Stream::getDefault()));
  for (const ResizeFilter filter : kFilters) {
    for (const PixelFormat format : {RGB, I444}) {
      const Picture actual = resized(download(source), {format, 64, 20},
                                     {.filter = filter, .padding = kPink, .crop = RectF{-4, 3, 24, 16}});
      requireColours(actual, std::vector<Pixel>(64 * 20, {0.8, 0.3, 0.5, 1}), 0.53, ColourMatrix::BT709);
    }
  }
}

TEST_CASE("a long row becomes a long column without the square of their lengths") {
  constexpr std::size_t kLong = 60'000;
  const auto ramp = [](std::size_t /*component*/, std::size_t x, std::size_t y) {
    return std::floor(double(x + y) / 250);
  };
  for (const bool wide : {true, false}) {
    const Picture source = pictureOf({Gray8, wide ? kLong : 1, wide ? 1 : kLong}, ramp);
    const Picture result = resized(source, {Gray8, wide ? 4 : kLong, wide ? kLong : 4}, {ResizeFilter::Area});
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const double level = wide ? result.level(0, quarter, kLong - 1) : result.level(0, kLong - 1, quarter);
      CHECK(std::abs(level - (29.5 + 60 * double(quarter))) <= 0.5);
    }
  }
}

TEST_CASE("a letterbox keeps the aspect ratio, in the middle or the top left") {
  const auto place = [](std::size_t width, std::size_t height, Fit fit = Fit::Letterbox) {
    const Rect rect = placePicture(width, height, 640, 640, fit);
    return std::array{rect.x, rect.y, rect.width, rect.height};
  };
  using Place = std::array<std::size_t, 4>;
  CHECK(place(1920, 1080) == Place{0, 140, 640, 360});
  CHECK(place(100, 300) == Place{213, 0, 213, 640});
  CHECK(place(5000, 1) == Place{0, 319, 640, 1});
  CHECK(place(1920, 1080, Fit::LetterboxTopLeft) == Place{0, 0, 640, 360});
  CHECK(place(1920, 1080, Fit::Stretch) == Place{0, 0, 640, 640});
  CHECK(place(1920, 1080, Fit::Cover) == Place{0, 0, 640, 640});
}

TEST_CASE("the caller may name the place, and the rest is padding") {
  const Picture white = pictureOf({Gray8, 1280, 853}, [](auto...) { return 255; });
  const Picture result = resized(white, {Gray8, 640, 640}, {.place = Rect{0, 107, 640, 426}});
  CHECK(std::array{result.level(0, 0, 106), result.level(0, 0, 107), result.level(0, 639, 532),
                   result.level(0, 639, 533)} == std::array<double, 4>{0, 255, 255, 0});
}

TEST_CASE("points and boxes map between the source and the output") {
  const auto near = [](RectF actual, RectF expected) {
    return std::max({std::abs(actual.x - expected.x), std::abs(actual.y - expected.y),
                     std::abs(actual.width - expected.width), std::abs(actual.height - expected.height)}) < 1e-3F;
  };
  const auto mapping = [](const ResizeOptions& options) { return take(mapPicture(1920, 1080, 640, 640, options)); };
  CHECK(near(mapping({.fit = Fit::Letterbox}).boxInSource({10, 150, 100, 50}), {30, 30, 300, 150}));
  CHECK(near(mapping({.fit = Fit::Letterbox}).boxInOutput({0, 0, 1920, 1080}), {0, 140, 640, 360}));
  CHECK(near(mapping({.fit = Fit::Cover}).boxInSource({0, 0, 640, 640}), {420, 0, 1080, 1080}));
  const ResizeOptions both{.crop = RectF{-10.5F, 20, 100, 50}, .place = Rect{40, 8, 200, 400}};
  CHECK(near(mapping(both).boxInSource({40, 8, 200, 400}), *both.crop));
  CHECK_REFUSED(mapPicture(0, 1080, 640, 640, {}), "mapPicture", "0x1080");
  CHECK_REFUSED(mapPicture(8, 8, 4, 4, {.place = Rect{1, 0, 4, 4}}), "mapPicture", "place");
}

TEST_CASE("a bad crop, place or filter is refused with its cause") {
  const UniqueFrame src = take(uniqueFrame({NV12, 8, 4}, "camera"));
  const UniqueFrame dst = take(uniqueFrame({RGB, 6, 6}, "small"));
  const auto resizeWith = [&](const ResizeOptions& options) { return resize(dst, src, Stream::getDefault(), options); };
  CHECK_REFUSED(resizeWith({.crop = RectF{0, 0, -1, 2}}), "resize", "-1x2 at (0, 0)", "empty");
  CHECK_REFUSED(resizeWith({.crop = RectF{std::numeric_limits<float>::quiet_NaN(), 0, 1, 2}}), "nan");
  CHECK_REFUSED(resizeWith({.crop = RectF{0, 0, 1, 70'000}}), "65536 pixels past", "8x4");
  CHECK_REFUSED(resizeWith({.place = Rect{std::size_t{0} - 1, 0, 2, 2}}), "2x2 at (-1, 0)", "6x6");
  CHECK_REFUSED(resizeWith({.place = Rect{0, 0, 0, 2}}), "place", "empty");
  CHECK_REFUSED(resizeWith({static_cast<ResizeFilter>(6)}), "6", "ResizeFilter");
  CHECK_REFUSED(resize(src->crop({0, 0, 2, 2}), src->crop({4, 0, 0, 0}), Stream::getDefault()), "resize", "empty");
}

}  // namespace
}  // namespace ferry::test
