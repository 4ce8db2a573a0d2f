#include <algorithm>
#include <cmath>

#include "picture/resize/resizing.hpp"
#include "reference/light.hpp"

namespace ferry::test {
namespace {

using enum PixelFormat;

constexpr ColourTags kHdr10{
    .matrix = ColourMatrix::BT2020, .transfer = TransferFunction::PQ, .primaries = ColourPrimaries::BT2020};
constexpr ColourTags kPhoneHdr{
    .matrix = ColourMatrix::BT2020, .transfer = TransferFunction::HLG, .primaries = ColourPrimaries::BT2020};
constexpr ColourTags kSdr{.transfer = TransferFunction::BT709, .primaries = ColourPrimaries::BT709};
constexpr ColourTags kScreen{.transfer = TransferFunction::SRGB, .primaries = ColourPrimaries::DisplayP3};
constexpr ColourTags kLinearLight{.transfer = TransferFunction::Linear, .primaries = ColourPrimaries::BT709};

/// Pale enough to stay inside every gamut, so that no curve is steep there.
Picture palePicture(const FrameSpec& spec, Random& random) {
  const std::size_t colours = isYuv(spec.format) ? 1 : 3;
  const Picture pixel({spec.format, 1, 1});
  return pictureOf(spec, [&](std::size_t component, std::size_t /*x*/, std::size_t /*y*/) {
    const float ofColour = colours == 1 ? random.uniform(0.3F, 0.85F) : random.uniform(0.55F, 0.6F);
    const float share = component < colours ? ofColour : random.uniform(0.49F, 0.51F);
    return std::round(double{component == 3 ? random.uniform(0.7F, 1) : share} * pixel.topLevel(component));
  });
}

double toleranceOfLight(const Picture& picture) { return 0.5 + 2e-4 * picture.topLevel(); }

void requireRelit(const Picture& actual, const ColourAt& colourAt) {
  REQUIRE(firstMismatch(actual, colourAt, toleranceOfLight(actual), actual.spec.colour.matrix) == "");
}

/// The manual's bound: each channel is right for light that is within 0.02% of the pixel's brightest.
void requireWithinBound(const Picture& actual, const Picture& source, const LightChange& change) {
  double worst = 0;
  actual.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
    const auto levelWith = [&](double error) {
      Pixel errors{-error, -error, -error, 0};
      errors[component] = error;
      return 65535 * relit(source.colourAt(x, y), change, errors)[component];
    };
    const double level = actual.level(component, x, y);
    worst = std::max({worst, levelWith(-2e-4) - level, level - levelWith(2e-4)});
  });
  REQUIRE(worst <= 0.5 + 65535 * 3e-5);
}

TEST_CASE("every pair of transfer functions and of primaries is within its bound of the standards") {
  Random random(180);
  const std::array tones{ToneOptions{}, ToneOptions{ToneMap::Clip, 1000, 100}, ToneOptions{ToneMap::BT2390, 4000, 100},
                         ToneOptions{ToneMap::BT2390, 10000, 48}, ToneOptions{ToneMap::BT2390, 204, 203}};
  for (std::size_t index = 0; index < 125; ++index) {
    const auto tagsOf = [](std::size_t transfer, std::size_t primaries) {
      return ColourTags{.transfer = TransferFunction(1 + transfer % 5),
                        .primaries = ColourPrimaries(1 + primaries % 5)};
    };
    const LightChange change{tagsOf(index, index + index / 25), tagsOf(index / 5, index / 5 + 2 * (index / 25)),
                             tones[index / 25]};
    if (change.to == change.from) {
      continue;
    }
    INFO("case ", index);
    // Rows from the darkest codes to all of them.
    const Picture source = pictureOf({RGB48, 40, 12, change.from}, [&](std::size_t, std::size_t x, std::size_t y) {
      return static_cast<double>(x == 0 ? 65535 * (y % 2) : random.between(0, 65535 >> (y / 2 * (y % 2) * 2)));
    });
    requireWithinBound(converted(source, RGB48, change.to, {.tone = change.tone}), source, change);
  }
}

TEST_CASE("known levels of light") {
  const auto greyIn = [](PixelFormat format, ColourTags to, double code, ColourTags from, ToneOptions tone = {}) {
    const Picture grey = pictureOf({I444P10, 1, 1, from}, [&](std::size_t component, std::size_t, std::size_t) {
      return component == 0 ? code : 512;
    });
    return converted(grey, format, to, {.tone = tone}).level(0, 0, 0);
  };
  CHECK(greyIn(RGB, kSdr, 400, kHdr10, {ToneMap::Clip, 1000, 100}) == 148);
  // BT.2408 puts reference white at 58% of PQ and 75% of HLG.
  CHECK(greyIn(P010, kHdr10, 940, kSdr) == 573);
  CHECK(greyIn(P010, kPhoneHdr, 940, kSdr) == 721);
  // The peak, 1000 nits, becomes white.
  CHECK(greyIn(NV12, kSdr, 723, kHdr10) == 235);
  CHECK(greyIn(NV12, kSdr, 940, kPhoneHdr) == 235);
  CHECK(greyIn(NV12, kSdr, 64, kHdr10) == 16);
  // The first column of BT.2087's matrix.
  const Picture red = pictureOf({RGB48, 1, 1, kLinearLight}, [](std::size_t component, std::size_t, std::size_t) {
    return component == 0 ? 65535 : 0;
  });
  const Pixel wide = converted(red, RGB48, {.transfer = TransferFunction::Linear, .primaries = ColourPrimaries::BT2020})
                         .colourAt(0, 0);
  CHECK(std::abs(wide[0] - 0.6274) + std::abs(wide[1] - 0.0691) + std::abs(wide[2] - 0.0164) < 1e-4);
}

TEST_CASE("what either side leaves unspecified passes through") {
  Random random(181);
  const Picture source = randomPicture({P010, 34, 8, kHdr10}, random);
  Picture untagged = source;
  untagged.spec.colour = {ColourMatrix::BT2020};
  const Bytes plain = converted(untagged, RGB).bytes;
  REQUIRE_BYTES(converted(source, RGB).bytes, plain);
  REQUIRE_BYTES(converted(untagged, RGB, kSdr).bytes, plain);
  REQUIRE_BYTES(converted(source, RGB, {.primaries = ColourPrimaries::BT709}).bytes, plain);
  REQUIRE_BYTES(converted(source, RGB, {.transfer = TransferFunction::PQ}).bytes, plain);
}

TEST_CASE("every format has its light changed, from and into") {
  Random random(182);
  const auto check = [&](PixelFormat from, PixelFormat to, const ConvertOptions& options, const LightChange& change) {
    const Picture source = palePicture({from, random.between(36, 45), random.between(10, 13), change.from}, random);
    INFO("from ", describe(from).name);
    requireRelit(converted(source, to, change.to, options), [&](std::size_t x, std::size_t y) {
      return relit(source.colourAt(x, y, options, chromaOf(to)), change);
    });
  };
  const std::array<LightChange, 3> changes{{{kSdr, kHdr10}, {kSdr, kPhoneHdr}, {kPhoneHdr, kScreen}}};
  forEachFormatOnce(
      random, [&](PixelFormat from, PixelFormat to) { check(from, to, kNoOptions, changes[random.between(0, 2)]); });
  for (const LightChange& change : changes) {
    for (const auto& [from, to] : {std::pair(P010, NV12), {I420P10, I420}, {P010, RGBA}, {BayerGRBG12, RGB}}) {
      check(from, to, {}, change);
    }
  }
}

TEST_CASE("sited chroma is the light of the source at its site") {
  Random random(183);
  for (const PixelFormat to : {NV12, YUY2}) {
    const Picture source = palePicture({RGB48, 42, 14, kScreen}, random);
    const Picture actual = converted(source, to, kSdr, {});
    double worst = 0;
    actual.forEachSample([&](std::size_t component, std::size_t x, std::size_t y) {
      const Subsampling step = subsamplingOf(to, component);
      const auto weightOf = [](double distance, std::size_t perSample) {
        const auto radius = static_cast<double>(perSample);
        return std::max(radius - std::abs(distance), 0.0) / (radius * radius);
      };
      Pixel merged{};
      for (int tap = 0; tap < 16; ++tap) {
        const auto [across, down] = std::array{tap % 4 - 1, tap / 4 - 1};
        const double weight = weightOf(across, step.x) * weightOf(down - (step.y == 2 ? 0.5 : 0), step.y);
        const Pixel own = source.colourAt(std::size_t(std::clamp(int(x * step.x) + across, 0, 41)),
                                          std::size_t(std::clamp(int(y * step.y) + down, 0, 13)));
        std::ranges::transform(merged, own, merged.begin(),
                               [&](double sum, double next) { return sum + weight * next; });
      }
      const double signal = signalOf(actual.spec, component, relit(merged, {kSdr, kScreen}), ColourMatrix::BT709);
      worst = std::max(worst, std::abs(levelOfSignal(actual.spec, component, signal) - actual.level(component, x, y)));
    });
    CHECK(worst <= toleranceOfLight(actual));
  }
}

TEST_CASE("the steps that take two passes have the same light") {
  ColourTags premultiplied = kScreen;
  premultiplied.alpha = AlphaMode::Premultiplied;
  ColourTags centred = kSdr;
  centred.siting = ChromaSiting::Centre;
  centred.alpha = AlphaMode::Straight;
  const std::array<double, 4> levels{100, 120, 140, 200};
  for (const auto& [from, to] :
       {std::pair(FrameSpec{RGBA, 6, 4, premultiplied}, I420A), std::pair(FrameSpec{NV12, 6, 4, kPhoneHdr}, I422)}) {
    const Picture flat =
        pictureOf(from, [&](std::size_t component, std::size_t, std::size_t) { return levels[component]; });
    Pixel colour = flat.colourAt(0, 0);
    std::ranges::transform(colour.begin(), colour.begin() + 3, colour.begin(),
                           [alpha = colour[3]](double own) { return own / alpha; });
    requireRelit(converted(flat, to, centred, {}),
                 [&](std::size_t, std::size_t) { return relit(colour, {kSdr, from.colour}); });
  }
}

TEST_CASE("the curves see whole colours, not premultiplied ones") {
  Random random(184);
  for (const AlphaMode from : {AlphaMode::Straight, AlphaMode::Premultiplied}) {
    for (const AlphaMode to : {AlphaMode::Straight, AlphaMode::Premultiplied}) {
      LightChange change{kSdr, kScreen};
      change.from.alpha = from;
      change.to.alpha = to;
      const Picture source = palePicture({RGBA64, 36, 8, change.from}, random);
      const auto colourAt = [&](std::size_t x, std::size_t y) {
        const auto times = [](Pixel colour, double factor) {
          return Pixel{colour[0] * factor, colour[1] * factor, colour[2] * factor, colour[3]};
        };
        const Pixel own = source.colourAt(x, y);
        return times(relit(times(own, from == AlphaMode::Straight ? 1 : 1 / own[3]), change),
                     to == AlphaMode::Straight ? 1 : own[3]);
      };
      requireRelit(converted(source, RGBA64, change.to), colourAt);
      requireRelit(resized(source, {RGBA64, 36, 8, change.to}, {}), colourAt);
    }
  }
}

TEST_CASE("linear floats keep light above white and outside the gamut") {
  const Picture green = pictureOf({RGB48, 34, 8, kHdr10}, [](std::size_t component, std::size_t, std::size_t) {
    return component == 1 ? 50000 : 0;
  });
  const Pixel expected = relit(green.colourAt(0, 0), {kLinearLight, kHdr10, {}, true});
  REQUIRE((expected[0] < -3 && expected[1] > 6));
  for (const Picture& linear : {converted(green, RGBF32, kLinearLight),
                                resized(green, {RGBF32, 20, 6, kLinearLight}, {ResizeFilter::Bicubic})}) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      CHECK(std::abs(linear.signal(channel, 9, 3) - expected[channel]) < 2e-4 * expected[1]);
    }
    CHECK(std::abs(converted(linear, RGB48, kHdr10).level(1, 9, 3) - 50000) < 4);
  }
}

TEST_CASE("resize and toTensor scale first and then change the light, and padding keeps its colour") {
  Random random(185);
  for (const ResizeFilter filter : kFilters) {
    for (const auto& [from, to] : {std::pair(P010, RGBA), std::pair(RGB, X2RGB10), std::pair(I444P10, I444)}) {
      const Picture source = palePicture({from, 60, 20, kHdr10}, random);
      const ResizeOptions options{
          .filter = filter, .fit = Fit::Letterbox, .padding = {0.2F, 0.4F, 1}, .tone = {.peakNits = 2000}};
      const Picture scaled = resized(source, {RGB48, 24, 12, kHdr10}, options);
      requireResized(scaled, source, options);
      const auto colourAt = [&](std::size_t x, std::size_t y) {
        return y < 2 || y >= 10 ? Pixel{0.2, 0.4, 1, 1} : relit(scaled.colourAt(x, y), {kSdr, kHdr10, options.tone});
      };
      requireRelit(resized(source, {to, 24, 12, kSdr}, options), colourAt);
      const TensorSpec spec{.width = 24,
                            .height = 12,
                            .layout = TensorLayout::NHWC,
                            .resize = options,
                            .transfer = kSdr.transfer,
                            .primaries = kSdr.primaries};
      const auto batch = take(uniqueBuffer<std::uint8_t>(spec.elementsPerPicture(), "batch"));
      REQUIRE_OK(toTensor(batch, {upload(source)}, spec, Stream::getDefault()));
      requireRelit(pictureInBatch(download(batch), 0, spec), colourAt);
    }
  }
}

TEST_CASE("subsampled outputs and warps change the light too, and mix it with their border") {
  const std::array<double, 3> levels{600, 500, 530};
  const Picture flat = pictureOf({P010, 16, 16, kPhoneHdr},
                                 [&](std::size_t component, std::size_t, std::size_t) { return levels[component]; });
  const Pixel lit = relit(flat.colourAt(0, 0), {kSdr, kPhoneHdr});
  requireRelit(resized(flat, {NV12, 10, 6, kSdr}, {ResizeFilter::Lanczos}),
               [&](std::size_t, std::size_t) { return lit; });
  const UniqueFrame warped = take(uniqueFrame({RGB48, 4, 1, kSdr}, "warped"));
  const UniqueFrame whole = upload(converted(flat, I444P16, kPhoneHdr));
  REQUIRE_OK(warpAffine(warped, whole, {{1, 0, 1.75, 0, 1, 0}}, Stream::getDefault(), {.colour = {1, 0, 0}}));
  requireRelit(download(warped), [&](std::size_t x, std::size_t /*y*/) {
    const double inside = std::clamp(static_cast<double>(x) - 0.75, 0.0, 1.0);
    return Pixel{inside * lit[0] + 1 - inside, inside * lit[1], inside * lit[2], 1};
  });
}

TEST_CASE("bad tags and tones are refused") {
  const UniqueFrame dst = take(uniqueFrame({RGB, 2, 2, kSdr}, "dst"));
  const UniqueFrame src = take(uniqueFrame({RGB, 2, 2, kHdr10}, "src"));
  const Stream stream = Stream::getDefault();
  CHECK_REFUSED(convert(dst, src, stream, {.tone = {.peakNits = NAN}}), "peak", "48", "10000");
  CHECK_REFUSED(resize(dst, src, stream, {.tone = {.whiteNits = 0}}), "white 0");
  CHECK_REFUSED(warpAffine(dst, src, {}, stream, {.tone = {ToneMap{9}}}), "ToneMap");
  CHECK_REFUSED(convert(dst, src->tagged({.transfer = TransferFunction{9}}), stream), "TransferFunction");
  CHECK_REFUSED(convert(dst->tagged({.primaries = ColourPrimaries{9}}), src, stream), "ColourPrimaries");
}

}  // namespace
}  // namespace ferry::test
