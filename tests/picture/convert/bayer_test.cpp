#include <cmath>

#include "support/frames.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

TEST_CASE("a black level and a white balance are applied to the mosaic, before either demosaic") {
  Random random(120);
  for (const PixelFormat from : {BayerRGGB, BayerBGGR10, BayerGRBG12, BayerGBRG14}) {
    for (const PixelFormat to : {RGB48, NV12}) {
      for (const Demosaic demosaic : {Demosaic::Bilinear, Demosaic::Malvar}) {
        const Picture source = randomPicture({from, 39, 13}, random);
        const ConvertOptions options{
            .bayer = {demosaic, static_cast<float>(source.topLevel() + 1) / 16, {1.9F, 1, 0.7F}}};
        requireConverted(converted(source, to, {}, options), source, options);
      }
    }
  }
  const Picture gray = pictureOf({BayerRGGB10, 2, 2}, [](std::size_t /*component*/, std::size_t x, std::size_t y) {
    return 23 + std::array{100, 200, 400}[x + y];
  });
  REQUIRE_BYTES(converted(gray, RGB, {}, {.bayer = {.blackLevel = 23, .whiteBalance = {2, 1, 0.5F}}}).bytes,
                Bytes(12, 51));
}

TEST_CASE("Malvar's demosaic leaves far less false colour on fine gray detail") {
  const Picture rings = pictureOf({BayerGRBG12, 64, 64}, [](std::size_t /*component*/, std::size_t x, std::size_t y) {
    return 2000 + 1500 * std::sin(std::hypot(static_cast<double>(x), static_cast<double>(y)));
  });
  const auto falseColour = [&](Demosaic demosaic) {
    const Picture yuv = converted(rings, I444P12, {}, {.bayer = {demosaic}});
    double energy = 0;
    yuv.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      energy += component > 0 ? std::pow(yuv.level(component, x, y) - 2048, 2) : 0;
    });
    return energy;
  };
  CHECK(falseColour(Demosaic::Malvar) < falseColour(Demosaic::Bilinear) / 4);
}

TEST_CASE("bad options for Bayer are refused with their cause") {
  const Stream stream = Stream::getDefault();
  const UniqueFrame sensor = take(uniqueFrame({BayerRGGB10, 8, 4}, "sensor"));
  const UniqueFrame other = take(uniqueFrame(sensor->spec(), "other"));
  const UniqueFrame rgb = take(uniqueFrame({RGB, 8, 4}, "rgb"));
  const auto with = [&](const BayerOptions& bayer) { return convert(rgb, sensor, stream, {.bayer = bayer}); };
  CHECK_REFUSED(with({.blackLevel = 1023}), "black level is 1023", "bayer_rggb10le", "0 to 1022");
  CHECK_REFUSED(with({.blackLevel = NAN}), "black level");
  CHECK_REFUSED(with({.whiteBalance = {1, -1, 1}}), "white balance is (1, -1, 1)");
  CHECK_REFUSED(with({.whiteBalance = {NAN}}), "white balance");
  CHECK_REFUSED(with({static_cast<Demosaic>(7)}), "7 is no Demosaic");
  CHECK_REFUSED(convert(take(uniqueFrame({BGR, 8, 4}, "bgr")), rgb, stream, {.bayer = {.blackLevel = 16}}),
                "are for Bayer", "rgb24");
  CHECK_FAILS(convert(other, sensor, stream, {.bayer = {.blackLevel = 16}}), UnsupportedAction, "input only");
  REQUIRE_OK(convert(other, sensor, stream, ConvertOptions{}));
}

}  // namespace
}  // namespace ferry::test
