#include <algorithm>
#include <cmath>

#include "picture/resize/resizing.hpp"
#include "reference/warped.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

Picture oriented(const Picture& source, const FrameSpec& spec, Orientation orientation) {
  const UniqueFrame result = take(uniqueFrame(spec, "turned"));
  REQUIRE_OK(orient(result, upload(source), orientation, Stream::getDefault()));
  return download(result);
}

TEST_CASE("the orientations are EXIF's") {
  const Picture source =
      pictureOf({Gray8, 3, 2}, [](std::size_t, std::size_t x, std::size_t y) { return double(1 + x + 3 * y); });
  const std::array<Bytes, 8> expected{{{1, 2, 3, 4, 5, 6},
                                       {3, 2, 1, 6, 5, 4},
                                       {6, 5, 4, 3, 2, 1},
                                       {4, 5, 6, 1, 2, 3},
                                       {1, 4, 2, 5, 3, 6},
                                       {4, 1, 5, 2, 6, 3},
                                       {6, 3, 5, 2, 4, 1},
                                       {3, 6, 2, 5, 1, 4}}};
  for (std::size_t number = 1; number <= 8; ++number) {
    const auto orientation = static_cast<Orientation>(number);
    REQUIRE_BYTES(oriented(source, orientedSpec(source.spec, orientation), orientation).bytes, expected[number - 1]);
  }
}

TEST_CASE("every format is turned as it is, in any storage, and a mosaic's pattern follows") {
  Random random(186);
  for (const PixelFormatInfo& info : pixelFormats()) {
    for (int round = 0; round < 3; ++round) {
      const Orientation orientation = kOrientations[random.between(1, 7)];
      const Picture source = randomPicture(randomSpec(random, info.format, 2, 21), random);
      const FrameSpec spec = orientedSpec(source.spec, orientation);
      INFO(info.name, " ", source.spec.width, "x", source.spec.height, " by ", static_cast<int>(orientation));
      const PlacedFrame src(source.spec, kStorages, random);
      PlacedFrame dst(spec, kStorages, random);
      REQUIRE_OK(memcpyBlocking(src.frame(), upload(source)));
      REQUIRE_OK(orient(dst.frame(), src.frame(), orientation, Stream::getDefault()));
      const Picture actual = download(dst.frame());
      const PositionAt positionAt = positionsOf(orientation, source.spec);
      std::size_t wrong = 0;
      actual.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
        const Position at = positionAt({static_cast<double>(x), static_cast<double>(y)});
        const auto [column, row] = std::array{static_cast<std::size_t>(at.x), static_cast<std::size_t>(at.y)};
        if (subsamplingOf(spec.format, component).x == 1) {
          wrong += std::size_t{actual.level(component, x, y) != source.level(component, column, row)};
        }
        if (isBayer(spec.format)) {
          wrong += std::size_t{patternOf(spec.format)[y % 2 * 2 + x % 2] !=
                               patternOf(info.format)[row % 2 * 2 + column % 2]};
        }
      });
      REQUIRE(wrong == 0);
      dst.requireGuardsIntact();
    }
  }
}

TEST_CASE("chroma stays over its luma, at any siting and at odd sizes") {
  Random random(187);
  const auto ramp = [](std::size_t component, Position at) { return component == 1 ? 20 + 8 * at.x : 20 + 8 * at.y; };
  for (const PixelFormat format : {NV12, I420, P010, I420P10, I422, NV16, YUY2, V210}) {
    for (std::size_t round = 0; round < 16; ++round) {
      const Orientation orientation = kOrientations[round % 8];
      Picture source(randomSpec(random, format, 14, 25));
      const auto siteOf = [](const Picture& picture, std::size_t x, std::size_t y) {
        const bool halfHeight = chromaOf(picture.spec.format).y == 2;
        return Position{double(2 * x) + picture.siteX, halfHeight ? double(2 * y) + picture.siteY : double(y)};
      };
      source.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
        source.setLevel(component, x, y, component == 0 ? 100 : ramp(component, siteOf(source, x, y)));
      });
      FrameSpec spec = orientedSpec(source.spec, orientation);
      spec.colour.siting = randomTags(random).siting;
      const Picture actual = oriented(source, spec, orientation);
      INFO(describe(format).name, " ", source.spec.width, "x", source.spec.height, " by ",
           static_cast<int>(orientation));
      double worst = 0;
      actual.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
        const Position site = siteOf(actual, x, y);
        if (component > 0 &&
            std::min({site.x, site.y, double(spec.width) - 1 - site.x, double(spec.height) - 1 - site.y}) >= 4) {
          worst = std::max(worst, std::abs(actual.level(component, x, y) -
                                           ramp(component, positionsOf(orientation, source.spec)(site))));
        }
      });
      REQUIRE(worst <= 0.5);
    }
  }
}

TEST_CASE("turned chroma is interpolated up to its edges, in whole blocks too, and bottom-up") {
  Random random(188);
  ResultHash hash;
  for (const PixelFormat format : {NV12, I420, P010, I420P12}) {
    for (const Orientation orientation : kOrientations) {
      const Picture source =
          randomPicture({format, 8 * random.between(3, 5), 2 * random.between(10, 12), randomTags(random)}, random);
      FrameSpec spec = orientedSpec(source.spec, orientation);
      spec.colour.siting = randomTags(random).siting;
      const Picture actual = oriented(source, spec, orientation);
      REQUIRE(firstWarpMismatch(actual, {source, positionsOf(orientation, source.spec), {.border = Border::Clamp}}) ==
              "");
      hash.add(actual);
      const UniqueFrame src = take(uniqueFrame(source.spec, "bottom-up"));
      const UniqueFrame dst = take(uniqueFrame(spec, "bottom-up"));
      const bool flipsSource = random.between(0, 1) == 0;
      REQUIRE_OK(memcpyBlocking(flipsSource ? src->flipped() : src.borrow(), upload(source)));
      REQUIRE_OK(
          orient(dst->flipped(), flipsSource ? src->flipped() : src.borrow(), orientation, Stream::getDefault()));
      REQUIRE_BYTES(download(dst->flipped()).bytes, actual.bytes);
    }
  }
  CHECK(hash.value() == 0x75D7471DC4D41C54);
}

/// One whose turn the reference can say.
FrameSpec turnableSpec(Random& random, PixelFormat format) {
  return {format, 2 * random.between(2, 14), 2 * random.between(2, 14), randomTags(random)};
}

constexpr std::array kTurnableFormats{NV12, I420, P010, RGB, RGBA, Gray8, I444, RGBAF16};

TEST_CASE("a turn converts into any format") {
  Random random(189);
  for (const PixelFormat format : outputFormats()) {
    // Other turns into 4:2:2, and all into v210, filter chroma twice. The ramps above hold those.
    if (format == V210) {
      continue;
    }
    const Orientation orientation = kOrientations[random.between(1, chromaOf(format) == Subsampling{2, 1} ? 3 : 7)];
    const Picture source = randomPicture(turnableSpec(random, kTurnableFormats[random.between(0, 6)]), random);
    const Picture upright = turned(source, orientation);
    requireResized(oriented(source, {format, upright.spec.width, upright.spec.height, randomTags(random)}, orientation),
                   upright, {ResizeFilter::Triangle});
  }
}

TEST_CASE("resize turns its source first, into any format and storage") {
  Random random(190);
  ResultHash hash;
  for (const ResizeFilter filter : kFilters) {
    for (const PixelFormat format : {NV12, NV12, I420, P010, YUY2, RGB, RGBA, Gray8, GBRPF32, RGB565, NV24}) {
      const Orientation orientation = kOrientations[random.between(1, 7)];
      const Picture source = randomPicture(
          turnableSpec(random,
                       random.between(0, 1) == 0 && format != YUY2 ? format : kTurnableFormats[random.between(0, 7)]),
          random);
      const Picture upright = turned(source, orientation);
      // Those that take one pass.
      const FrameSpec spec =
          chromaOf(format).x == 2
              ? turnableSpec(random, format == YUY2 && orientation >= Orientation::Transpose ? NV21 : format)
              : randomSpec(random, format, 1, 24);
      const ResizeOptions options = randomOptions(random, filter, upright.spec, spec.width, spec.height);
      Random places(random.next());
      PlacedFrame dst(spec, kStorages, places);
      ResizeOptions turning = options;
      turning.orientation = orientation;
      INFO("by ", static_cast<int>(orientation));
      const Picture actual = resized(source, spec, turning);
      requireResized(actual, upright, options);
      REQUIRE_OK(resize(dst.frame(), upload(source), Stream::getDefault(), turning));
      REQUIRE_BYTES(download(dst.frame()).bytes, actual.bytes);
      dst.requireGuardsIntact();
      hash.add(actual);
    }
  }
  CHECK(hash.value() == 0x3B4AB4DF4E31E9F3);
}

TEST_CASE("each input of a tensor has its own orientation, and boxes, mappings and the way back follow it") {
  Random random(191);
  const Stream stream = Stream::getDefault();
  const Picture source = randomPicture({NV12, 30, 20}, random);
  const UniqueFrame frame = upload(source);
  TensorSpec spec{
      .width = 12, .height = 10, .layout = TensorLayout::NHWC, .resize = {ResizeFilter::Bicubic, Fit::Letterbox}};
  std::vector<TensorInput> inputs(11, frame);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    inputs[index].orientation = kOrientations[index % 8];
  }
  inputs.emplace_back(frame, kOrientations[3]);
  const auto batch = take(uniqueBuffer<std::uint8_t>(inputs.size() * spec.elementsPerPicture(), "batch"));
  REQUIRE_OK(toTensor(batch, inputs, spec, stream));
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    requireResized(pictureInBatch(download(batch), index, spec), turned(source, kOrientations[index % 8]), spec.resize);
  }

  const RectF box{2.5F, 11, 15, 18};
  const auto numbers = upload(std::vector{box.x, box.y, box.width, box.height});
  spec.resize.orientation = Orientation::Rotate270;
  REQUIRE_OK(boxesToTensor(
      batch, frame, {.numbers = numbers.borrow(), .capacity = 1, .meaning = BoxNumbers::CornerAndSize}, spec, stream));
  requireResized(pictureInBatch(download(batch), 0, spec), turned(source, Orientation::Rotate270),
                 {.filter = ResizeFilter::Bicubic, .fit = Fit::Letterbox, .crop = box});
  CHECK(take(mapPicture(30, 20, 10, 10, {.orientation = Orientation::Rotate90})).pointInSource({10, 10}).y == 30);

  const Picture rgb = randomPicture({RGB, 10, 12}, random);
  spec.resize = {.orientation = Orientation::Rotate90};
  const UniqueFrame back = take(uniqueFrame(rgb.spec, "back"));
  REQUIRE_OK(fromTensor(back, upload(turned(rgb, Orientation::Rotate90).bytes), spec, stream));
  REQUIRE_BYTES(download(back).bytes, rgb.bytes);
}

TEST_CASE("bad turns are refused") {
  const Stream stream = Stream::getDefault();
  const auto frame = [](PixelFormat format) { return take(uniqueFrame({format, 4, 2}, "frame")); };
  const UniqueFrame gray = frame(Gray8);
  CHECK_REFUSED(orient(frame(Gray8), gray, Orientation::Rotate90, stream), "4x2", "becomes 2x4");
  CHECK_REFUSED(orient(gray, gray, Orientation::Rotate180, stream), "overlap");
  CHECK_REFUSED(orient(frame(Gray8), gray, Orientation{0}, stream), "Orientation");
  CHECK_REFUSED(resize(frame(Gray8), gray, stream, {.orientation = Orientation{9}}), "Orientation");
  CHECK_REFUSED(orient(frame(BayerRGGB), frame(BayerRGGB), Orientation::Rotate180, stream), "bayer_bggr8");
}

}  // namespace
}  // namespace ferry::test
