#include <cmath>

#include "picture/filter/placed.hpp"
#include "picture/results.hpp"
#include "reference/filtered.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;
using FilterCall = std::function<Status(const Frame& dst, const ConstFrame& src, Stream, const FilterOptions&)>;

FilterCall gaussianOf(Gaussian gaussian) {
  return [=](const Frame& dst, const ConstFrame& src, Stream on, const FilterOptions& options) {
    return gaussianBlur(dst, src, gaussian, on, options);
  };
}

FilterCall boxOf(std::size_t radius) {
  return [=](const Frame& dst, const ConstFrame& src, Stream on, const FilterOptions& options) {
    return boxBlur(dst, src, radius, on, options);
  };
}

FilterCall weightsOf(const SeparableFilter& filter) {
  return [=](const Frame& dst, const ConstFrame& src, Stream on, const FilterOptions& options) {
    return filterSeparable(dst, src, filter, on, options);
  };
}

/// Runs it between frames that lie anywhere, and checks the result.
Picture checkedFilter(const FilterCall& call, const Filtered& expected, const FrameSpec& to, Random& random,
                      std::size_t rowStep = 1) {
  const PlacedPicture src(expected.source, Random(random.next()));
  PlacedPicture dst(Picture(to), Random(random.next()));
  std::optional<PlacedPicture> mask;
  FilterOptions options{expected.edges};
  if (expected.mask) {
    options.mask = mask.emplace(*expected.mask, Random(random.next())).shown();
  }
  REQUIRE_OK(call(dst.shown(), src.shown(), Stream::getDefault(), options));
  Picture actual = download(dst.shown());
  REQUIRE(firstFilterMismatch(actual, expected, rowStep) == "");
  dst.requireGuardsIntact();
  return actual;
}

Filtered withRandomOptions(Filtered filtered, Random& random) {
  filtered.edges = static_cast<FilterEdges>(random.between(0, 2));
  if (random.between(0, 2) == 0) {
    filtered.mask = randomMaskFor(filtered.source.spec, random);
  }
  return filtered;
}

void checkBlursAndPyramidSteps(const FrameSpec& spec, Random& random, ResultHash& hash) {
  const Picture source = randomPicture(spec, random);
  const auto check = [&](const FilterCall& call, const Filtered& expected, const FrameSpec& to) {
    hash.add(checkedFilter(call, withRandomOptions(expected, random), to, random));
  };
  const AxisWeights gaussian = gaussianWeights(1.25, 4);
  const std::size_t radius = random.between(0, 3);
  check(gaussianOf({1.25F}), {source, gaussian, gaussian}, spec);
  check(boxOf(radius), {source, boxWeights(radius), boxWeights(radius)}, spec);
  check(halveFrame, {.source = source, .change = SizeChange::Halving}, halved(spec));
  check(doubleFrame, {.source = randomPicture(halved(spec), random), .change = SizeChange::Doubling}, spec);
}

TEST_CASE("every format is blurred, halved and doubled, in any storage, at any edge and with a mask") {
  Random random(300);
  ResultHash hash;
  for (const PixelFormat format : outputFormats()) {
    checkBlursAndPyramidSteps(randomSpec(random, format, 1, 18), random, hash);
  }
  CHECK(hash.value() == 0x50A572A055A43DD6);
}

TEST_CASE("filters cross from tile to tile with one to four cells a texel") {
  Random random(301);
  ResultHash hash;
  for (const FrameSpec& spec : {FrameSpec{NV12, 1666, 18}, {RGB48, 521, 17}, {BGRA, 415, 19}, {RGBAF16, 400, 9}}) {
    checkBlursAndPyramidSteps(spec, random, hash);
  }
  CHECK(hash.value() == 0xC325260C2AF59A65);
}

// It is small enough for a simulated GPU.
TEST_CASE("each build of the filters is right over more than one tile") {
  Random random(306);
  const AxisWeights gaussian = gaussianWeights(1.25, 4);
  for (const FrameSpec& spec : {FrameSpec{RGBA, 190, 9}, {GrayF32, 20, 18}}) {
    for (const bool masked : {false, true}) {
      const auto check = [&](const FilterCall& call, Filtered expected, const FrameSpec& to) {
        const Picture mask = randomMaskFor(expected.source.spec, random);
        const UniqueFrame maskFrame = upload(mask);
        const UniqueFrame dst = take(uniqueFrame(to, "filtered"));
        FilterOptions options;
        if (masked) {
          expected.mask = mask;
          options.mask = maskFrame;
        }
        REQUIRE_OK(call(dst, upload(expected.source), Stream::getDefault(), options));
        REQUIRE(firstFilterMismatch(download(dst), expected) == "");
      };
      check(gaussianOf({1.25F}), {randomPicture(spec, random), gaussian, gaussian}, spec);
      check(halveFrame, {.source = randomPicture(spec, random), .change = SizeChange::Halving}, halved(spec));
      check(doubleFrame, {.source = randomPicture(halved(spec), random), .change = SizeChange::Doubling}, spec);
    }
  }
}

TEST_CASE("a separable filter has its own weights on each axis, the first to the left and above") {
  Random random(302);
  for (const PixelFormat format : {Gray8, P010, RGBF32}) {
    const Picture source = randomPicture({format, 70, 11}, random);
    for (const SeparableFilter& filter :
         {SeparableFilter{{-1, 0, 1}, {0.25F, 0.5F, 0.25F}}, {{1.5F}, {0, 0, 0, 0, 0, 0, 0, 0.25F, 0.5F}}}) {
      Filtered expected{source, fixedWeights(filter.across), fixedWeights(filter.down)};
      if (filter.across.size() == 1) {
        expected.mask.emplace(randomMaskFor(source.spec, random));
      }
      checkedFilter(weightsOf(filter), expected, source.spec, random);
    }
  }
}

TEST_CASE("the widest filters work, also on frames narrower than they are") {
  Random random(303);
  for (const std::size_t taps : {std::size_t{97}, std::size_t{201}, kMaxFilterTaps}) {
    std::vector<float> wide(taps);
    std::ranges::generate(wide, [&] { return random.uniform(0, 2) / static_cast<float>(taps); });
    const Picture source = randomPicture({RGBA, taps == 97 ? 30U : 600U, 5}, random);
    Filtered expected{source, fixedWeights(wide), fixedWeights({1}), SizeChange::None, FilterEdges::WrapX};
    checkedFilter(weightsOf({wide, {1}}), expected, source.spec, random, 2);
    expected.mask = randomMaskFor(source.spec, random);
    checkedFilter(weightsOf({wide, {1}}), expected, source.spec, random, 2);
    checkedFilter(weightsOf({{1}, wide}), {source, fixedWeights({1}), fixedWeights(wide)}, source.spec, random, 2);
  }
}

TEST_CASE("a NaN spreads only as far as the filter reaches, and not at all from under a mask") {
  const Picture source = pictureOf({GrayF32, 20, 20}, [](std::size_t /*component*/, std::size_t x, std::size_t y) {
    return x == 9 && y == 9 ? std::nan("") : -65535.0;
  });
  const Picture mask = pictureOf({Gray8, 20, 20}, [](std::size_t /*component*/, std::size_t x, std::size_t y) {
    return x != 9 || y != 9 ? 255 : 0;
  });
  const UniqueFrame blurred = take(uniqueFrame(source.spec, "blurred"));
  const UniqueFrame doubled = take(uniqueFrame({GrayF32, 40, 40}, "doubled"));
  const auto countOfNans = [](const ConstFrame& frame) {
    return frame.width() * frame.height() - samplesOf(download(frame))[0].size();
  };
  REQUIRE_OK(boxBlur(blurred, upload(source), 1, Stream::getDefault()));
  CHECK(countOfNans(blurred) == 9);
  REQUIRE_OK(doubleFrame(doubled, upload(source), Stream::getDefault()));
  CHECK(countOfNans(doubled) == 25);
  REQUIRE_OK(boxBlur(blurred, upload(source), 1, Stream::getDefault(), {.mask = upload(mask)}));
  CHECK(countOfNans(blurred) == 0);
  CHECK(download(blurred).level(0, 9, 9) == doctest::Approx(-65535));
}

TEST_CASE("straight alpha weighs the colour that is blurred") {
  Picture source({RGBA, 3, 1, {.alpha = AlphaMode::Straight}});
  source.bytes = {200, 0, 0, 90, 0, 255, 0, 0, 0, 0, 200, 30};
  const UniqueFrame blurred = take(uniqueFrame(source.spec, "blurred"));
  REQUIRE_OK(boxBlur(blurred, upload(source), 1, Stream::getDefault()));
  REQUIRE_BYTES(download(blurred).bytes, Bytes{200, 0, 0, 30, 150, 0, 50, 40, 0, 0, 200, 10});
}

TEST_CASE("a Laplacian level is the frame less its halved and doubled self, and a recording adds it back") {
  Random random(304);
  const Stream stream = Stream::getDefault();
  for (const PixelFormat format : {GrayF32, RGBAF32}) {
    const Picture source = randomPicture({format, 75, 13}, random);
    const PlacedPicture placed(source, Random(random.next()));
    const UniqueFrame small = take(uniqueFrame(halved(source.spec), "small"));
    REQUIRE_OK(halveFrame(small, placed.shown(), stream));
    REQUIRE_OK(subtractDoubled(placed.shown(), small, stream));
    const Picture detail = download(placed.shown());
    const UniqueFrame level = upload(detail);
    REQUIRE_OK(take(Recording::record([&] { return addDoubled(level, small, stream); })).replay(stream));
    const Picture restored = download(level);
    const Filtered smooth{.source = download(small), .change = SizeChange::Doubling};
    source.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      const double own = source.level(component, x, y);
      REQUIRE(std::abs(detail.level(component, x, y) - (own - smooth.levelAt(component, x, y))) < 0.02);
      REQUIRE(std::abs(restored.level(component, x, y) - own) < 0.02);
    });
  }
}

TEST_CASE("a recorded blur keeps its weights") {
  Random random(305);
  const Picture source = randomPicture({NV12, 40, 20}, random);
  const UniqueFrame src = upload(source);
  const UniqueFrame dst = take(uniqueFrame(source.spec, "blurred"));
  const Stream stream = Stream::getDefault();
  const Recording blur = take(Recording::record([&] { return gaussianBlur(dst, src, {2, 5}, stream); }));
  REQUIRE_OK(boxBlur(dst, src, 1, stream));
  REQUIRE_OK(blur.replay(stream));
  CHECK(firstFilterMismatch(download(dst), {source, gaussianWeights(2, 5), gaussianWeights(2, 5)}) == "");
}

TEST_CASE("filters refuse what they cannot do, and do nothing to empty frames") {
  const Stream on = Stream::getDefault();
  const auto frameOf = [](const FrameSpec& spec) { return take(uniqueFrame(spec, "some")); };
  const UniqueFrame dst = frameOf({Gray8, 8, 6});
  const UniqueFrame src = frameOf({Gray8, 8, 6});
  CHECK_REFUSED(gaussianBlur(dst, dst, {}, on), "gaussianBlur", "overlap");
  CHECK_REFUSED(gaussianBlur(dst, {}, {}, on), "the source");
  CHECK_REFUSED(gaussianBlur(dst, frameOf({RGB, 8, 6}), {}, on), "8x6 rgb24", "formats");
  CHECK_REFUSED(gaussianBlur(dst, src->tagged({.range = ColourRange::Full}), {}, on), "colour tags");
  CHECK_REFUSED(gaussianBlur(dst, frameOf({Gray8, 9, 6}), {}, on), "destination must be 9x6");
  for (const float sigma : {0.0F, -1.0F, NAN, INFINITY}) {
    CHECK_REFUSED(gaussianBlur(dst, src, {sigma}, on), "sigma");
  }
  CHECK_REFUSED(gaussianBlur(dst, src, {86}, on), "258", "255");
  CHECK_REFUSED(boxBlur(dst, src, std::size_t(-1), on), "boxBlur", "255");
  CHECK_REFUSED(boxBlur(dst, src, 1, on, {static_cast<FilterEdges>(3)}), "FilterEdges");
  CHECK_REFUSED(boxBlur(dst, src, 1, on, {.mask = frameOf({Gray16, 8, 6})}), "mask 8x6 gray16le");
  CHECK_REFUSED(boxBlur(dst, src, 1, on, {.mask = dst}), "the mask", "overlap");
  CHECK_REFUSED(filterSeparable(dst, src, {{1, 1}}, on), "across", "odd");
  CHECK_REFUSED(filterSeparable(dst, src, {{1}, {}}, on), "down", "odd");
  CHECK_REFUSED(filterSeparable(dst, src, {std::vector<float>(513)}, on), "513", "511");
  CHECK_REFUSED(filterSeparable(dst, src, {{1, NAN, 1}}, on), "weight 1 across");
  CHECK_REFUSED(filterSeparable(dst, src, {{-1}}, on, {.mask = src}), "not negative");
  CHECK_REFUSED(halveFrame(dst, src, on), "halveFrame", "destination must be 4x3");
  CHECK_REFUSED(doubleFrame(dst, src, on), "doubleFrame", "source must be 4x3");
  CHECK_REFUSED(subtractDoubled(dst, frameOf({Gray8, 4, 3}), on), "subtractDoubled", "floats");
  CHECK_FAILS(boxBlur(frameOf({BayerRGGB, 4, 4}), frameOf({BayerRGGB, 4, 4}), 1, on), UnsupportedAction, "bayer");
  REQUIRE_OK(boxBlur(dst->crop({0, 0, 0, 6}), src->crop({0, 0, 0, 6}), 1, on));
}

}  // namespace
}  // namespace ferry::test
