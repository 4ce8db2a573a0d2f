#include <cmath>
#include <deque>
#include <limits>

#include "picture/results.hpp"
#include "reference/overlaid.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

/// Layers on the device, and the same for the reference.
class Stack {
 public:
  explicit Stack(const FrameSpec& frame) : frame_(frame) {}

  void add(const Picture& picture, Layer layer, const std::optional<Picture>& mask = {}) {
    const auto keep = [&](const Picture& own) {
      return ConstFrame(frames_.emplace_back(upload(pictures_.emplace_back(own))));
    };
    layer.frame = keep(picture);
    const Picture& kept = pictures_.back();
    layer.mask = mask ? std::optional(keep(*mask)) : std::nullopt;
    layers.push_back(layer);
    covers.push_back(coverOf(layer, kept, mask ? &pictures_.back() : nullptr, frame_));
  }

  /// Of any size, place and opacity, and now and then with a mask or wrapping.
  void addRandom(Random& random, PixelFormat format) {
    const FrameSpec spec{format, random.between(2, frame_.width), random.between(2, frame_.height + 3),
                         randomTags(random)};
    const auto along = [&](std::size_t side) {
      return std::ptrdiff_t(random.between(0, side)) - std::ptrdiff_t(side / 3);
    };
    const Layer layer{.x = along(frame_.width),
                      .y = along(frame_.height),
                      .opacity = std::min(random.uniform(0.2F, 1.5F), 1.0F),
                      .wrapsInX = random.between(0, 3) == 0};
    const Picture picture = randomPicture(spec, random);
    add(picture, layer,
        random.between(0, 2) == 0 ? std::optional(randomPicture({Gray8, spec.width, spec.height}, random))
                                  : std::nullopt);
  }

  std::vector<Layer> layers;
  std::vector<Cover> covers;

 private:
  FrameSpec frame_;
  std::deque<Picture> pictures_;
  std::deque<UniqueFrame> frames_;
};

/// In place at any alignment and in any storage, and into an aligned frame.
Picture checkedBlend(Random& random, const Picture& background, const Stack& stack) {
  Random places(random.next());
  PlacedFrame placed(background.spec, kStorages, places);
  const UniqueFrame aligned = upload(background);
  const UniqueFrame other = take(uniqueFrame(background.spec, "other"));
  REQUIRE_OK(memcpyBlocking(placed.frame(), aligned));
  REQUIRE_OK(blend(placed.frame(), stack.layers, Stream::getDefault()));
  REQUIRE_OK(blendInto(other, aligned, stack.layers, Stream::getDefault()));
  REQUIRE_OK(blend(aligned, stack.layers, Stream::getDefault()));
  Picture actual = download(placed.frame());
  INFO("the first layer is ", describe(stack.layers[0].frame.format()).name);
  REQUIRE(firstOverlayMismatch(actual, background, stack.covers) == "");
  REQUIRE(firstOverlayMismatch(download(other), background, stack.covers) == "");
  REQUIRE_BYTES(download(aligned).bytes, actual.bytes);
  placed.requireGuardsIntact();
  return actual;
}

TEST_CASE("every format is a layer and takes layers") {
  Random random(197);
  ResultHash hash;
  for (std::size_t count = 1; count <= 2; ++count) {
    forEachFormatOnce(random, [&](PixelFormat from, PixelFormat to) {
      // The larger frames have room for whole blocks.
      const Picture background =
          randomPicture(count == 1 ? randomSpec(random, to, 2, 19) : FrameSpec{to, 45, 11, randomTags(random)}, random);
      Stack stack(background.spec);
      // A mosaic is converted first, by another filter than the reference's.
      const PixelFormat format = isBayer(from) ? RGBA64 : from;
      if (count == 2) {
        const Layer layer{.x = 2 * std::ptrdiff_t(random.between(0, 2)), .opacity = 0.7F};
        stack.add(randomPicture({format, 38, 9}, random), layer);
      }
      stack.addRandom(random, count == 1 ? format : BGRA);
      hash.add(checkedBlend(random, background, stack));
    });
  }
  CHECK(hash.value() == 0xC577C4DFC6B4DAB9);
}

TEST_CASE("the common pairs are blended at any place, alone and stacked") {
  Random random(198);
  ResultHash hash;
  using Pair = std::pair<PixelFormat, PixelFormat>;
  for (const auto& [from, to] :
       std::to_array<Pair>({{RGBA, NV12}, {BGRA, I420}, {RGBA, P010}, {RGBA, BGRA}, {RGBA, RGB}, {NV12, NV12}})) {
    for (const std::ptrdiff_t x : {0, 4, -6, 3, 9}) {
      const Picture background =
          randomPicture({to, x == 4 ? 420U : 70U + std::size_t(x & 1), x == 0 ? 36U : 13U}, random);
      Stack stack(background.spec);
      stack.add(randomPicture({from, background.spec.width - std::size_t(x & 7), background.spec.height - 1}, random),
                {.x = x, .y = x / 3});
      for (int more = x == 9 || x == -6 ? 3 : 0; more > 0; --more) {
        stack.addRandom(random, from);
      }
      hash.add(checkedBlend(random, background, stack));
    }
  }
  CHECK(hash.value() == 0x521EBD3690550B88);
}

TEST_CASE("each build of blending whole patches is right, and is not taken for a layer that is a pixel off") {
  Random random(200);
  // Only aligned frames take these builds.
  const auto check = [&](PixelFormat format, std::size_t width, std::size_t height, const Layer& layer) {
    const Picture background = randomPicture({format, 32, 8}, random);
    Stack stack(background.spec);
    stack.add(randomPicture({RGBA, width, height}, random), layer);
    const UniqueFrame frame = upload(background);
    const UniqueFrame other = take(uniqueFrame(background.spec, "other"));
    REQUIRE_OK(blendInto(other, frame, stack.layers, Stream::getDefault()));
    REQUIRE_OK(blend(frame, stack.layers, Stream::getDefault()));
    CHECK(firstOverlayMismatch(download(other), background, stack.covers) == "");
    CHECK(firstOverlayMismatch(download(frame), background, stack.covers) == "");
  };
  for (const PixelFormat format : {NV12, I420}) {
    check(format, 32, 8, {.opacity = 0.9F});
    check(format, 16, 4, {.x = 8, .y = 2, .opacity = 0.9F});
    check(format, 15, 4, {.x = 8, .y = 2});
    check(format, 16, 4, {.x = 8, .y = 3});
    check(format, 16, 3, {.x = 8, .y = 2});
    check(format, 41, 12, {.x = -4, .y = -1});
  }
}

TEST_CASE("layers and frames are straight or premultiplied as they are tagged") {
  Random random(199);
  for (const AlphaMode ofLayer : {AlphaMode::Straight, AlphaMode::Premultiplied}) {
    for (const AlphaMode ofFrame : {AlphaMode::Straight, AlphaMode::Premultiplied}) {
      for (const PixelFormat format : {RGBA, I420A}) {
        const Picture background = randomPicture({format, 41, 9, {.alpha = ofFrame}}, random);
        Stack stack(background.spec);
        stack.add(
            pictureOf({RGBA, 36, 8, {.alpha = ofLayer}},
                      [&](std::size_t component, std::size_t, std::size_t) {
                        return static_cast<double>(component == 3 ? random.between(100, 255) : random.between(0, 100));
                      }),
            {.x = 4, .opacity = 0.8F});
        checkedBlend(random, background, stack);
      }
    }
  }
}

TEST_CASE("many layers, and layers far apart, keep their order") {
  Random random(200);
  // Floats with a sample for each pixel lose nothing between launches.
  const Picture background = randomPicture({RGBF32, 30, 12}, random);
  Stack stack(background.spec);
  for (int count = 0; count < 20; ++count) {
    stack.addRandom(random, I444AP16);
  }
  checkedBlend(random, background, stack);

  const UniqueFrame large = take(uniqueFrame({Gray8, 3000, 2000}, "large"));
  REQUIRE_OK(fillAsync(large, {}, Stream::getDefault()));
  const UniqueFrame white = upload(pictureOf({Gray8, 1, 1}, [](std::size_t, std::size_t, std::size_t) { return 255; }));
  REQUIRE_OK(blend(large, {{white}, {white, 2999, 1999, 0.2F}}, Stream::getDefault()));
  REQUIRE_BYTES(download(large->crop({0, 0, 2, 1})).bytes, Bytes{255, 0});
  REQUIRE_BYTES(download(large->crop({2998, 1999, 2, 1})).bytes, Bytes{0, 51});
}

TEST_CASE("a layer writes no word beside it, and an opaque one hides floats of any value") {
  const UniqueFrame white = upload(pictureOf({Gray8, 1, 1}, [](std::size_t, std::size_t, std::size_t) { return 255; }));
  // The low bits of P010 would be cleared by any write.
  std::vector<std::uint16_t> words(FrameSpec{P010, 8, 4}.packedBytes() / 2, 0x8001);
  REQUIRE_OK(blend(take(Frame::wrap({P010, 8, 4}, words)), {{white, 3, 2}}, Stream::getDefault()));
  std::vector<float> floats{NAN, INFINITY, -7};
  REQUIRE_OK(blend(take(Frame::wrap({GrayF32, 3, 1}, floats)), {{white}}, Stream::getDefault()));
  REQUIRE_OK(Stream::getDefault().synchronize());
  CHECK(std::ranges::count(words, 0x8001) == std::ssize(words) - 6);
  CHECK(words[2 * 8 + 3] == 940 * 64);
  CHECK(floats == std::vector<float>{1, INFINITY, -7});
}

TEST_CASE("a layer of other light, a mosaic, a deep mask and a background of another format are converted") {
  const auto flat = [](const FrameSpec& spec, double level) {
    return upload(pictureOf(spec, [=](std::size_t, std::size_t, std::size_t) { return level; }));
  };
  const UniqueFrame dst = take(uniqueFrame({Gray10, 6, 2, {.transfer = TransferFunction::PQ}}, "dst"));
  const UniqueFrame logo = flat({RGBA, 1, 2, {.transfer = TransferFunction::SRGB}}, 255);
  const UniqueFrame mosaic = flat({BayerRGGB, 2, 2}, 255);
  const UniqueFrame mask = flat({GrayF32, 2, 2}, 0.2 * 65535);
  REQUIRE_OK(
      blendInto(dst, flat({RGB, 6, 2}, 0), {{logo}, {.frame = mosaic, .x = 2, .mask = mask}}, Stream::getDefault()));
  const Picture actual = download(dst);
  CHECK(std::array{actual.level(0, 0, 1), actual.level(0, 1, 1), actual.level(0, 3, 1)} ==
        std::array<double, 3>{594, 0, 205});
}

TEST_CASE("bad layers are refused, and those that do not show do nothing") {
  const Stream stream = Stream::getDefault();
  Random random(201);
  const Picture picture = randomPicture({NV12, 8, 4}, random);
  const UniqueFrame frame = upload(picture);
  const UniqueFrame logo = take(uniqueFrame({RGBA, 9, 2}, "logo"));
  CHECK_REFUSED(blend(frame, {{logo}, {.frame = logo, .opacity = NAN}}, stream), "blend", "layer 1", "opacity");
  CHECK_REFUSED(blend(frame, {{}}, stream), "layer 0");
  CHECK_REFUSED(blend(frame, {{frame}}, stream), "overlap");
  CHECK_REFUSED(blend(frame, {{.frame = logo, .mask = logo}}, stream), "gray");
  CHECK_REFUSED(blend(frame, {{.frame = logo, .wrapsInX = true}}, stream), "wider");
  CHECK_REFUSED(blendInto(frame, logo, {}, stream), "8x4", "9x2");
  CHECK_FAILS(blend(frame->tagged({.scan = Scan::Interlaced}), {{logo}}, stream), UnsupportedAction, "interlaced");
  constexpr auto kFar = std::numeric_limits<std::ptrdiff_t>::max();
  REQUIRE_OK(blend(
      frame, {{logo, kFar}, {logo, -kFar - 1, -kFar}, {logo, 0, 4}, {logo, -9}, {logo, 0, 0, 0}, {logo->crop({})}},
      stream));
  REQUIRE_BYTES(download(frame).bytes, picture.bytes);
}

}  // namespace
}  // namespace ferry::test
