#include <algorithm>
#include <cmath>

#include "support/flow.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

FlowSpec smallSpec(FlowEngine engine, PixelFormat format = PixelFormat::Gray8) {
  return {.format = format, .width = 128, .height = 96, .grid = 4, .quality = FlowQuality::Fast, .engine = engine};
}

double errorIn(const UniqueField<FlowVector>& flow, FlowVector truth) {
  return meanError(download(flow), flow->shape(), truth);
}

TEST_CASE("258x130 gives every output on every grid, with and without cost and hints") {
  const Bytes first = paintMoved(258, 130, {});
  const Bytes second = paintMoved(258, 130, {-3, 2});
  forEachEngine([&](FlowEngine engine) {
    for (const auto& [grid, columns, rows] : {std::array<std::size_t, 3>{1, 258, 130}, {2, 129, 65}, {4, 65, 33}}) {
      for (const unsigned extras : {0U, 1U, 2U, 3U}) {
        CAPTURE(grid);
        CAPTURE(extras);
        const FlowSpec spec{.width = 258,
                            .height = 130,
                            .grid = grid,
                            .quality = FlowQuality::Fast,
                            .engine = engine,
                            .cost = extras % 2 == 1,
                            .hints = extras >= 2};
        const UniqueField<FlowVector> flow = fieldOf(spec.fieldShape(), FlowVector{NAN, NAN});
        const UniqueField<FlowVector> hints = fieldOf(spec.fieldShape(), FlowVector{-3, 2});
        REQUIRE((flow->cells().getWidth() == 8 * columns && flow->cells().getHeight() == rows));
        // A cost that is left unwritten would differ between the two.
        std::vector<Bytes> costs;
        for (const std::uint8_t before : {std::uint8_t{0}, std::uint8_t{255}}) {
          const UniqueField<FlowCost> cost = fieldOf(spec.fieldShape(), FlowCost{before});
          REQUIRE_OK(take(FlowSession::create(spec))
                         .estimate(flow, frameOf(first, spec), frameOf(second, spec), Stream::getDefault(),
                                   {spec.cost ? std::optional<FieldDestination>(cost) : std::nullopt,
                                    spec.hints ? std::optional<FieldSource>(hints) : std::nullopt}));
          costs.push_back(bytesIn(download(cost)));
        }
        CHECK((costs[0] == costs[1]) == spec.cost);
        CHECK(std::ranges::none_of(download(flow), [](FlowVector cell) { return std::isnan(cell.x + cell.y); }));
        CHECK(errorIn(flow, {-3, 2}) < (engine == FlowEngine::Hardware ? 1.5 : 0.6));
      }
    }
  });
}

TEST_CASE("every format, from anywhere or written in place, gives the flow of its brightness") {
  forEachEngine([&](FlowEngine engine) {
    const std::array pictures{paintMoved(131, 97, {}), paintMoved(131, 97, {5, 1})};
    FlowSpec spec = smallSpec(engine);
    spec.width = 131;
    spec.height = 97;
    const std::vector expected = flowBetween(pictures[0], pictures[1], spec);
    CHECK(meanError(expected, spec.fieldShape(), {5, 1}) < 0.6);
    const Stream stream = Stream::getDefault();
    for (const PixelFormat format : {PixelFormat::Gray8, PixelFormat::NV12, PixelFormat::RGBA}) {
      for (const FrameStorage own : {FrameStorage::Pitched, FrameStorage::Surfaces}) {
        CAPTURE(describe(format).name);
        CAPTURE(own);
        spec.format = format;
        spec.inputStorage = own;
        FlowSession session = take(FlowSession::create(spec));
        for (const FrameStorage given : {FrameStorage::Pitched, FrameStorage::Surfaces, FrameStorage::Pinned}) {
          const UniqueField<FlowVector> flow = fieldOf(spec.fieldShape(), FlowVector{});
          REQUIRE_OK(session.push(frameOf(pictures[0], spec, given), stream));
          const Frame input = take(session.nextInput(stream));
          CHECK((own == FrameStorage::Surfaces) != input.pitchedPlane(0).wasAllocated());
          REQUIRE_OK(memcpyAsync(input, frameOf(pictures[1], spec, given), stream));
          REQUIRE_OK(session.push(input, stream));
          REQUIRE_OK(session.estimate(flow, stream));
          REQUIRE_BYTES(bytesIn(download(flow)), bytesIn(expected));
        }
      }
    }
  });
}

TEST_CASE("a video is pushed on one stream and estimated on others, with no wait on the host and no allocation") {
  forEachEngine([&](FlowEngine engine) {
    FlowSpec spec = smallSpec(engine, PixelFormat::RGBA);
    spec.temporalHints = true;
    FlowSession session = take(FlowSession::create(spec));
    constexpr std::array kPlaces{0.0F, 2.0F, 6.0F, 5.0F, 11.0F, 8.0F};
    std::vector<UniqueFrame> frames;
    std::vector<UniqueField<FlowVector>> flows;
    for (const float place : kPlaces) {
      frames.push_back(frameOf(paintMoved(spec.width, spec.height, {place, 0}), spec, FrameStorage::Pinned));
      flows.push_back(fieldOf(spec.fieldShape(), FlowVector{}));
    }
    const std::array streams{take(UniqueStream::create()), take(UniqueStream::create()), take(UniqueStream::create())};
    // A driver may wait when it first loads a kernel.
    REQUIRE_OK(session.estimate(flows[0], frames[0], frames[1], streams[0]));
    REQUIRE_OK(session.push(frames[2], streams[0]));
    REQUIRE_OK(session.estimate(flows[0], streams[0]));
    REQUIRE_OK(streams[0]->synchronize());
    for (const UniqueStream& held : streams) {
      session.restart();
      REQUIRE_OK(MemoryPool::ofDevice().trim());
      const std::size_t before = take(MemoryPool::ofDevice().statistics()).driverAllocations;
      Gate gate(held);
      for (std::size_t index = 0; index < frames.size(); ++index) {
        REQUIRE_OK(session.push(frames[index], streams[0]));
        REQUIRE_OK(index == 0 ? Status::OK() : session.estimate(flows[index], streams[1 + index % 2]));
      }
      CHECK(gate.isHolding());
      CHECK(take(MemoryPool::ofDevice().statistics()).driverAllocations == before);
      gate.open();
      for (std::size_t index = 1; index < frames.size(); ++index) {
        CHECK(errorIn(flows[index], {kPlaces[index] - kPlaces[index - 1], 0}) < 0.6);
        REQUIRE_OK(memsetToZeroBlocking(flows[index]->cells()));
      }
    }
  });
}

TEST_CASE("a session's own frame may be written on one stream and pushed on another") {
  const FlowSpec spec = smallSpec(FlowEngine::Portable);
  FlowSession session = take(FlowSession::create(spec));
  const UniqueFrame second = frameOf(paintMoved(spec.width, spec.height, {4, 0}), spec);
  const UniqueField<FlowVector> flow = fieldOf(spec.fieldShape(), FlowVector{});
  const UniqueStream writing = take(UniqueStream::create());
  REQUIRE_OK(session.push(frameOf(paintMoved(spec.width, spec.height, {}), spec), Stream::getDefault()));
  const Frame input = take(session.nextInput(writing));
  delay(writing, std::chrono::milliseconds(200));
  REQUIRE_OK(memcpyAsync(input, second, writing));
  REQUIRE_OK(session.push(input, Stream::getDefault()));
  REQUIRE_OK(session.estimate(flow, Stream::getDefault()));
  CHECK(errorIn(flow, {4, 0}) < 0.6);
}

TEST_CASE("a session and its stream may go while their work is queued, and leave nothing behind") {
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec = smallSpec(engine, PixelFormat::NV12);
    const UniqueFrame first = frameOf(paintMoved(spec.width, spec.height, {}), spec);
    const UniqueFrame second = frameOf(paintMoved(spec.width, spec.height, {-6, 3}), spec);
    const UniqueField<FlowVector> flow = fieldOf(spec.fieldShape(), FlowVector{});
    const std::size_t before = take(MemoryPool::ofDevice().statistics()).liveBytes;
    Frame input;
    {
      FlowSession session = take(FlowSession::create(spec));
      const UniqueStream stream = take(UniqueStream::create());
      delay(stream);
      REQUIRE_OK(session.estimate(flow, first, second, stream));
      input = take(session.nextInput(stream));
      CHECK_REFUSED(input.release(), "view");
    }
    CHECK_FALSE(input.wasAllocated());
    CHECK(errorIn(flow, {-6, 3}) < 0.6);
    REQUIRE_OK(MemoryPool::ofDevice().trim());
    CHECK(take(MemoryPool::ofDevice().statistics()).liveBytes == before);
  });
}

TEST_CASE("regions get their flow, and all else gets none at the highest cost") {
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec{.width = 640,
                        .height = 400,
                        .grid = 2,
                        .engine = engine,
                        .cost = true,
                        .regions = {{256, 160, 64, 48}, {384, 224, 128, 32}}};
    const UniqueField<FlowCost> cost = fieldOf(spec.fieldShape(), FlowCost{});
    const std::vector flow = flowBetween(paintMoved(640, 400, {}), paintMoved(640, 400, {7, -4}), spec, {.cost = cost});
    const std::vector costs = download(cost);
    std::size_t wrongInside = 0;
    std::size_t wrongOutside = 0;
    for (std::size_t cell = 0; cell < flow.size(); ++cell) {
      const bool inside = std::ranges::any_of(spec.regions, [&](const Rect& region) {
        return cell % 320 * 2 - region.x < region.width && cell / 320 * 2 - region.y < region.height;
      });
      const auto [x, y] = flow[cell];
      wrongInside += inside && (std::hypot(x - 7, y + 4) > 1 || costs[cell].value == 255) ? 1U : 0U;
      wrongOutside += !inside && (x != 0 || y != 0 || costs[cell].value != 255) ? 1U : 0U;
    }
    CHECK(wrongInside < 18);
    CHECK(wrongOutside == 0);
  });
}

TEST_CASE("a session refuses wrong frames and fields by name, and then works") {
  forEachEngine([&](FlowEngine engine) {
    const FlowSpec spec{.width = 1280, .height = 720, .grid = 4, .quality = FlowQuality::Fast, .engine = engine};
    const Stream stream = Stream::getDefault();
    FlowSession session = take(FlowSession::create(spec));
    const UniqueFrame first = frameOf(paintMoved(1280, 720, {}), spec);
    const UniqueField<FlowVector> flow = take(uniqueField<FlowVector>(spec.fieldShape(), "flow"));
    CHECK_REFUSED(session.push(take(uniqueFrame({PixelFormat::RGB, 1280, 720}, "rgb")), stream), "FlowSession::push",
                  "1280x720 rgb24", "1280x720 gray");
    CHECK_REFUSED(session.estimate(flow, first, take(uniqueFrame({PixelFormat::Gray8, 720, 1280}, "tall")), stream),
                  "the second frame is 720x1280", "1280x720");
    CHECK_REFUSED(session.push(Frame{}, stream), "never allocated");
    CHECK_REFUSED(session.estimate(flow, stream), "two frames", "has 0");
    const Frame input = take(session.nextInput(stream));
    REQUIRE_OK(session.push(first, stream));
    CHECK_REFUSED(session.push(input, stream), "next push only");
    CHECK_REFUSED(session.estimate(flow, stream), "has 1");
    REQUIRE_OK(session.push(frameOf(paintMoved(1280, 720, {9, 9}), spec), stream));

    CHECK_REFUSED(session.estimate(take(uniqueField<FlowVector>({1280, 720, 2}, "fine")), stream), "'fine'",
                  "grid of 2", "grid of 4");
    CHECK_REFUSED(session.estimate(take(uniqueField<Disparity>(spec.fieldShape(), "depth")), stream), "holds Disparity",
                  "FlowVector or RawFlowVector");
    CHECK_REFUSED(session.estimate(flow, stream, {.hints = flow}), "FlowSpec::hints");
    CHECK_REFUSED(session.estimate(flow, stream, {.cost = flow}), "FlowSpec::cost");
    CHECK_REFUSED(FlowSession().estimate(flow, stream), "never created");
    REQUIRE_OK(session.estimate(flow, stream));
    CHECK(errorIn(flow, {9, 9}) < 1);
  });
}

TEST_CASE("a bad spec is refused with the values that are allowed") {
  forEachEngine([&](FlowEngine engine) {
    const FlowCapabilities can = take(flowCapabilities(engine));
    const auto with = [&]<typename Value>(Value FlowSpec::* member, const std::type_identity_t<Value>& value,
                                          FlowMode mode = FlowMode::Flow) {
      FlowSpec spec = smallSpec(engine);
      spec.*member = value;
      spec.mode = mode;
      return FlowSession::create(spec, "seam");
    };
    CHECK_REFUSED(with(&FlowSpec::format, PixelFormat::RGB), "'seam'", "rgb24", "gray, nv12 or rgba");
    CHECK_REFUSED(with(&FlowSpec::grid, 3), "grid is 3", "4");
    CHECK_REFUSED(with(&FlowSpec::width, can.minWidth - 1), std::to_string(can.minWidth));
    CHECK_REFUSED(with(&FlowSpec::height, SIZE_MAX), std::to_string(can.maxHeight));
    CHECK_REFUSED(with(&FlowSpec::inputStorage, FrameStorage::Pinned), "Pitched or Surfaces");
    CHECK_REFUSED(with(&FlowSpec::maxDisparity, 100, FlowMode::Stereo), "100", "128, 256");
    CHECK_REFUSED(with(&FlowSpec::temporalHints, true, FlowMode::Stereo), "not for stereo");
    CHECK_REFUSED(with(&FlowSpec::regions, {{0, 64, 128, 64}}), "128x64 at (0, 64)", "128x96");
    CHECK_REFUSED(with(&FlowSpec::regions, std::vector(33, Rect{0, 0, 128, 32})), "33 regions");
    CHECK(with(&FlowSpec::hints, true, FlowMode::Stereo).ok() == can.hintsInStereo);
    const PotentialValue<FlowSession> unaligned = with(&FlowSpec::regions, {{3, 5, 50, 20}});
    if (can.alignedRegions) {
      CHECK_REFUSED(unaligned, "multiples of 128", "one of 32");
    } else {
      REQUIRE_OK(unaligned);
    }
  });
}

TEST_CASE("Auto says which engine it chose, and a missing engine names the others") {
  const bool hardware = flowCapabilities(FlowEngine::Hardware).ok();
  const auto chosenFor = [](const FlowSpec& spec) { return take(FlowSession::create(spec)).spec().engine; };
  FlowSpec spec = smallSpec(FlowEngine::Auto);
  CHECK(chosenFor(spec) == (hardware ? FlowEngine::Hardware : FlowEngine::Portable));
  CHECK(chosenFor({.width = 128, .height = 96}) == FlowEngine::Portable);
  spec.regions = {{1, 1, 9, 9}};
  CHECK(chosenFor(spec) == FlowEngine::Portable);
  if (!hardware) {
    CHECK_FAILS(FlowSession::create(smallSpec(FlowEngine::Hardware)), UnsupportedAction, "no hardware flow engine",
                "Portable");
  }
}

}  // namespace
}  // namespace ferry::test
