#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/flow.hpp"

namespace ferry::test {
namespace {

/// In pixels. The hardware works in quarters of one, and its fast level has outliers.
double toleranceOf(FlowEngine engine, FlowQuality quality = FlowQuality::Default) {
  if (engine == FlowEngine::Hardware) {
    return quality == FlowQuality::Fast ? 2 : 0.6;
  }
  return quality == FlowQuality::Fast ? 0.6 : 0.1;
}

constexpr std::array kQualities{FlowQuality::Fast, FlowQuality::Default, FlowQuality::Best};

/// A square of another texture moves over a background that moves the other way.
struct Layers {
  static constexpr std::size_t kSide = 192;
  static bool isInSquare(double x, double y) { return x >= 60 && x < 130 && y >= 50 && y < 140; }
  static Bytes at(double time) {
    return paint(kSide, kSide, [&](double x, double y) {
      return isInSquare(x - 12 * time, y - 3 * time) ? 0.6 * textureAt(x - 12 * time, y - 3 * time, 2) + 100
                                                     : 0.7 * textureAt(x + 4 * time, y);
    });
  }
  static FlowVector motionAt(double x, double y) { return isInSquare(x, y) ? FlowVector{12, 3} : FlowVector{-4, 0}; }
};

TEST_CASE("256x256 moved by (4, -2) gives a 64x64 field near that, in floats and in 32nds") {
  const Bytes first = paintMoved(256, 256, {});
  const Bytes second = paintMoved(256, 256, {4, -2});
  forEachEngine([&](FlowEngine engine) {
    for (const FlowQuality quality : kQualities) {
      CAPTURE(quality);
      const FlowSpec spec{.width = 256, .height = 256, .grid = 4, .quality = quality, .engine = engine};
      const std::vector floats = flowBetween(first, second, spec);
      REQUIRE(floats.size() == 64 * 64);
      CHECK(meanError(floats, spec.fieldShape(), {4, -2}) < toleranceOf(engine, quality));
      const RawFlowVector middle = flowBetween<RawFlowVector>(first, second, spec)[32 * 64 + 32];
      CHECK(std::abs(middle.x - 128) <= 16);
      CHECK(std::abs(middle.y + 64) <= 16);
    }
  });
}

TEST_CASE("flow follows fractions of a pixel, a turn with a zoom, and a change of light") {
  constexpr std::size_t kWidth = 201;
  constexpr std::size_t kHeight = 147;
  const Bytes first = paintMoved(kWidth, kHeight, {});
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec{.width = kWidth, .height = kHeight, .engine = engine};
    const auto errorTo = [&](const Bytes& second, const auto& truth) {
      return meanError(flowBetween(first, second, spec), spec.fieldShape(), truth);
    };
    CHECK(errorTo(paintMoved(kWidth, kHeight, {0.4F, -1.7F}), FlowVector{0.4F, -1.7F}) < toleranceOf(engine));
    const Bytes dimmed = paint(kWidth, kHeight, [](double x, double y) { return 0.8 * textureAt(x - 3, y - 5) + 30; });
    CHECK(errorTo(dimmed, FlowVector{3, 5}) < 1.5 * toleranceOf(engine));

    // As complex numbers about (100, 70), places are multiplied by 1.04 + 0.06i.
    const Bytes turned = paint(kWidth, kHeight, [](double x, double y) {
      constexpr double kNorm = 1.04 * 1.04 + 0.06 * 0.06;
      return textureAt(100 + (1.04 * (x - 100) + 0.06 * (y - 70)) / kNorm,
                       70 + (1.04 * (y - 70) - 0.06 * (x - 100)) / kNorm);
    });
    const Motion turn = [](double x, double y) {
      return FlowVector{static_cast<float>(0.04 * (x - 100) - 0.06 * (y - 70)),
                        static_cast<float>(0.04 * (y - 70) + 0.06 * (x - 100))};
    };
    CHECK(errorTo(turned, turn) < 2 * toleranceOf(engine));
  });
}

TEST_CASE("the portable engine follows 100 pixels at 1080p") {
  const FlowSpec spec{
      .width = 1920, .height = 1080, .grid = 4, .quality = FlowQuality::Fast, .engine = FlowEngine::Portable};
  const std::vector flow = flowBetween(paintMoved(1920, 1080, {}), paintMoved(1920, 1080, {-100, 67}), spec);
  CHECK(meanError(flow, spec.fieldShape(), {-100, 67}) < 0.6);
}

TEST_CASE("layers keep their own motion, and what gets hidden has a higher cost") {
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec{.width = Layers::kSide, .height = Layers::kSide, .engine = engine, .cost = true};
    const UniqueField<FlowCost> cost = fieldOf(spec.fieldShape(), FlowCost{});
    const std::vector flow = flowBetween(Layers::at(0), Layers::at(1), spec, {.cost = cost});
    CHECK(meanError(flow, spec.fieldShape(), Layers::motionAt) < (engine == FlowEngine::Hardware ? 2 : 0.6));
    const Bytes costs = bytesIn(download(cost));
    const auto costAlong = [&](std::size_t x) {
      int sum = 0;
      for (std::size_t y = 60; y < 130; ++y) {
        sum += costs[y * Layers::kSide + x];
      }
      return sum;
    };
    CHECK(costAlong(138) > 2 * costAlong(30));
  });
}

TEST_CASE("the portable engine gives the same bits on every backend, and every time") {
  const FlowSpec spec{.width = Layers::kSide, .height = Layers::kSide, .engine = FlowEngine::Portable};
  for (int run = 0; run < 2; ++run) {
    const Bytes bytes = bytesIn(flowBetween(Layers::at(0), Layers::at(1), spec));
    // A fingerprint that all backends share. It says nothing of accuracy, and changes with the method.
    CHECK(std::accumulate(bytes.begin(), bytes.end(), 0U,
                          [](unsigned hash, std::uint8_t byte) { return hash * 31 + byte; }) == 3704971925U);
  }
}

TEST_CASE("stereo gives how far left the right picture has each pixel") {
  const Bytes left = paintMoved(320, 96, {});
  const Bytes right = paintMoved(320, 96, {-37.5F, 0});
  forEachEngine([&](FlowEngine engine) {
    for (const std::size_t range : {128U, 256U}) {
      const FlowSpec spec{
          .width = 320, .height = 96, .grid = 2, .mode = FlowMode::Stereo, .engine = engine, .maxDisparity = range};
      std::vector<FlowVector> vectors;
      for (const Disparity cell : flowBetween<Disparity>(left, right, spec)) {
        vectors.push_back({-cell.pixels, 0});
      }
      CHECK(meanError(vectors, spec.fieldShape(), {-37.5F, 0}) < 2 * toleranceOf(engine));
      CHECK(std::abs(flowBetween<RawDisparity>(left, right, spec)[24 * 160 + 80].steps - 1200) <= 16);
    }
  });
}

TEST_CASE("a low picture does not shorten the reach of stereo, nor a small region that of flow") {
  const FlowSpec stereo{
      .width = 640, .height = 40, .mode = FlowMode::Stereo, .engine = FlowEngine::Portable, .maxDisparity = 256};
  const std::vector disparities =
      flowBetween<Disparity>(paintMoved(640, 40, {}), paintMoved(640, 40, {-250, 0}), stereo);
  CHECK(std::abs(disparities[20 * 640 + 450].pixels - 250) < 0.5F);

  const FlowSpec corner{.width = 512, .height = 400, .engine = FlowEngine::Portable, .regions = {{0, 0, 48, 48}}};
  const FlowVector found = flowBetween(paintMoved(512, 400, {}), paintMoved(512, 400, {90, 0}), corner)[24 * 512 + 24];
  CHECK(std::hypot(found.x - 90, found.y) < 0.5F);
}

TEST_CASE("a hint leads to motion that is out of reach without it") {
  // The top of the pyramid of so thin a strip reaches only tens of pixels.
  const FlowVector far{400, 0};
  const Bytes first = paintMoved(1024, 64, {});
  const Bytes second = paintMoved(1024, 64, far);
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec{.width = 1024, .height = 64, .grid = 4, .engine = engine, .hints = true};
    const UniqueField<RawFlowVector> hints = fieldOf({1024, 64, 8}, RawFlowVector{399 * 32, 0});
    CHECK(meanError(flowBetween(first, second, spec), spec.fieldShape(), far) > 100);
    CHECK(meanError(flowBetween(first, second, spec, {.hints = hints}), spec.fieldShape(), far) <
          (engine == FlowEngine::Hardware ? 100 : 1));
  });
}

TEST_CASE("temporal hints carry motion to the next pair, but not past a restart") {
  const FlowVector far{400, 0};
  const FlowSpec spec{
      .width = 1024, .height = 64, .grid = 4, .engine = FlowEngine::Portable, .hints = true, .temporalHints = true};
  const auto frameAt = [&](float time) { return frameOf(paintMoved(1024, 64, {time * far.x, 0}), spec); };
  const Stream stream = Stream::getDefault();
  FlowSession session = take(FlowSession::create(spec));
  const UniqueField<FlowVector> flow = fieldOf(spec.fieldShape(), far);
  REQUIRE_OK(session.estimate(flow, frameAt(0), frameAt(1), stream, {.hints = flow}));
  REQUIRE_OK(session.push(frameAt(2), stream));
  REQUIRE_OK(session.estimate(flow, stream));
  CHECK(meanError(download(flow), spec.fieldShape(), far) < 1);
  REQUIRE_OK(session.estimate(flow, frameAt(2), frameAt(3), stream));
  CHECK(meanError(download(flow), spec.fieldShape(), far) > 100);
}

TEST_CASE("blank, tiny and thin pictures, and hints that are no numbers, give finite flow") {
  for (const auto& [width, height] : {std::pair(8U, 8U), {9U, 300U}, {300U, 11U}, {47U, 25U}}) {
    for (const FlowQuality quality : kQualities) {
      const FlowSpec spec{
          .width = width, .height = height, .quality = quality, .engine = FlowEngine::Portable, .hints = true};
      const Bytes blank(std::size_t{width} * height, 77);
      CHECK(std::ranges::all_of(flowBetween(blank, blank, spec),
                                [](FlowVector cell) { return std::hypot(cell.x, cell.y) < 0.01F; }));
      const UniqueField<FlowVector> hints = fieldOf(spec.fieldShape(), FlowVector{NAN, INFINITY});
      Random random(width);
      CHECK(std::ranges::all_of(
          flowBetween(random.bytes(blank.size()), random.bytes(blank.size()), spec, {.hints = hints}),
          [](FlowVector cell) { return std::isfinite(cell.x + cell.y); }));
    }
  }
}

}  // namespace
}  // namespace ferry::test
