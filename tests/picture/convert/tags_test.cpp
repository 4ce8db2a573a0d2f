// What siting, alpha and interlacing do to a conversion.

#include <cmath>

#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

constexpr std::array kSitings{ChromaSiting::Left, ChromaSiting::Centre, ChromaSiting::TopLeft};

TEST_CASE("a ramp of chroma is sampled where the siting says") {
  const Picture ramp = pictureOf({I444, 12, 2}, [](std::size_t /*component*/, std::size_t x, std::size_t /*y*/) {
    return 64 + 8 * static_cast<double>(x);
  });
  const auto secondOn = [&](ChromaSiting siting, ChromaFilter filter) {
    const Picture result = converted(ramp, I420, {.siting = siting}, {filter});
    return std::array{result.level(1, 1, 0), result.level(1, 2, 0), result.level(1, 3, 0)};
  };
  CHECK(secondOn(ChromaSiting::Left, ChromaFilter::Bilinear) == std::array{80.0, 96.0, 112.0});
  CHECK(secondOn(ChromaSiting::Centre, ChromaFilter::Bilinear) == std::array{84.0, 100.0, 116.0});
  CHECK(secondOn(ChromaSiting::Left, ChromaFilter::Nearest) == std::array{84.0, 100.0, 116.0});
}

TEST_CASE("ten round trips through any sitings leave a spot of colour where it was") {
  const auto centreOf = [](const Picture& picture) {
    std::array<double, 3> sums{};
    for (std::size_t pixel = 0; pixel < 64UL * 64; ++pixel) {
      const std::size_t x = pixel % 64;
      const std::size_t y = pixel / 64;
      const double weight = picture.level(1, x, y) - 32768;
      sums = {sums[0] + weight, sums[1] + weight * static_cast<double>(x), sums[2] + weight * static_cast<double>(y)};
    }
    return std::pair(sums[1] / sums[0], sums[2] / sums[0]);
  };
  for (const ChromaSiting first : kSitings) {
    for (const ChromaSiting second : kSitings) {
      Picture picture = pictureOf({I444P16, 64, 64}, [](std::size_t /*component*/, std::size_t x, std::size_t y) {
        return x >= 28 && x < 35 && y >= 29 && y < 34 ? 60000 : 32768;
      });
      for (int trip = 0; trip < 10; ++trip) {
        const Picture subsampled = converted(picture, P016, {.siting = first}, {});
        picture = converted(converted(subsampled, P016, {.siting = second}, {}), I444P16, {}, {});
      }
      const auto [x, y] = centreOf(picture);
      CHECK(std::hypot(x - 31, y - 31) < 0.01);
    }
  }
}

TEST_CASE("the nearest filter goes up and down again without loss") {
  Random random(110);
  const Picture source = randomPicture({NV12, 46, 14}, random);
  REQUIRE_BYTES(converted(converted(source, I444), NV12).bytes, source.bytes);
}

TEST_CASE("colour is multiplied and divided by alpha only between straight and premultiplied frames") {
  using enum AlphaMode;
  const auto retagged = [](const Bytes& pixel, AlphaMode from, AlphaMode to) {
    Picture source({RGBA, 1, 1, {.alpha = from}});
    source.bytes = pixel;
    return converted(source, RGBA, {.alpha = to}).bytes;
  };
  REQUIRE_BYTES(retagged({255, 100, 0, 51}, Straight, Premultiplied), Bytes{51, 20, 0, 51});
  REQUIRE_BYTES(retagged({51, 20, 0, 51}, Premultiplied, Straight), Bytes{255, 100, 0, 51});
  REQUIRE_BYTES(retagged({9, 9, 9, 0}, Premultiplied, Straight), Bytes{0, 0, 0, 0});
  REQUIRE_BYTES(retagged({255, 100, 0, 51}, Independent, Premultiplied), Bytes{255, 100, 0, 51});

  Random random(111);
  for (const PixelFormat from : {BGRA, ARGB, RGBAF32, I420A}) {
    for (const PixelFormat to : {RGBA, RGBAF16, I420A, NV12}) {
      for (const ChromaFilter filter : {ChromaFilter::Nearest, ChromaFilter::Bilinear}) {
        const Picture straight = randomPicture({from, 37, 12, {.alpha = Straight}}, random);
        requireConverted(converted(straight, to, {.alpha = Premultiplied}, {filter}), straight, {filter});
        const Picture weighed = converted(straight, from, {.alpha = Premultiplied});
        requireConverted(converted(weighed, to, {.alpha = Straight}, {filter}), weighed, {filter});
      }
    }
  }
}

TEST_CASE("a premultiplied frame is filled with the colour times its alpha") {
  const UniqueFrame frame = take(uniqueFrame({RGBA, 1, 1, {.alpha = AlphaMode::Premultiplied}}, "overlay"));
  REQUIRE_OK(fillBlocking(frame, {1, 0.5F, 0, 0.4F}));
  REQUIRE_BYTES(download(frame).bytes, Bytes{102, 51, 0, 102});
}

TEST_CASE("the fields of an interlaced frame keep their own colours") {
  const ColourTags tags{.matrix = ColourMatrix::BT601, .scan = Scan::Interlaced};
  const Picture redAndBlue = pictureOf({NV12, 2, 4, tags}, [](std::size_t component, std::size_t /*x*/, std::size_t y) {
    return y % 2 == 0 ? std::array{81, 90, 240}[component] : std::array{41, 240, 110}[component];
  });
  const UniqueFrame resized = take(uniqueFrame({RGB, 2, 4}, "resized"));
  REQUIRE_OK(resize(resized, upload(redAndBlue), Stream::getDefault()));
  for (const Picture& rgb : {converted(redAndBlue, RGB), converted(redAndBlue, RGB, {}, {}), download(resized)}) {
    rgb.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      CHECK(std::abs(rgb.level(component, x, y) - (component == y % 2 * 2 ? 255 : 0)) <= 1);
    });
  }
}

TEST_CASE("interlaced frames convert as their two fields do, with each field's chroma at its own height") {
  Random random(112);
  const std::array formats{NV12, I420P10, UYVY, V210, BGRA};
  for (const PixelFormat from : formats) {
    for (const PixelFormat to : formats) {
      for (const ChromaFilter filter : {ChromaFilter::Nearest, ChromaFilter::Bilinear}) {
        std::array tags{randomTags(random), randomTags(random)};
        tags[random.between(0, 1)].scan = Scan::Interlaced;
        if (chromaOf(from).y == chromaOf(to).y || filter == ChromaFilter::Bilinear) {
          tags[0].scan = tags[1].scan = Scan::Interlaced;
        }
        const Picture source = randomPicture({from, 41, 24, tags[0]}, random);
        requireConverted(converted(source, to, tags[1], {filter}), source, {filter});
      }
    }
  }
}

TEST_CASE("what has no whole fields is refused as interlaced") {
  const ColourTags interlaced{.scan = Scan::Interlaced};
  const Stream stream = Stream::getDefault();
  const auto frame = [](const FrameSpec& spec) { return take(uniqueFrame(spec, "video")); };
  CHECK_REFUSED(uniqueFrame({NV12, 8, 6, interlaced}, "video"), "8x6 nv12", "multiple of 4");
  CHECK_REFUSED(convert(frame({I420, 8, 4}), frame({NV12, 8, 4, interlaced}), stream), "only the source",
                "tag them alike");
  REQUIRE_OK(convert(frame({NV12, 8, 6}), frame({UYVY, 8, 6, interlaced}), stream));
  CHECK_REFUSED(convert(frame({NV12, 8, 4, interlaced}), frame({BayerRGGB, 8, 4}), stream), "has no fields");
  CHECK_REFUSED(fillBlocking(frame({NV12, 8, 8, interlaced})->crop({0, 2, 8, 4}), {}), "splits chroma", "4 rows");
  REQUIRE_OK(convert(frame({RGB, 8, 5}), frame({UYVY, 8, 5, interlaced}), stream));
}

}  // namespace
}  // namespace ferry::test
