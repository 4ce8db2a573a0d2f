#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include <ferry/launch.hpp>

#include "runtime/record/recording.kernel.h"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

using Ints = std::vector<int>;

Status scaleAndAdd(const UniqueBuffer<int>& values, int scale, int factor, const UniqueBuffer<int>& others,
                   Stream stream) {
  return launch<kernels::scaleAndAdd>(values->numElements(), stream, values, kernels::int2{scale, factor}, others);
}

TEST_CASE("a recording runs nothing, and each replay runs all of it on what the memory then holds") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto host = take(uniqueHostBuffer<int>(3, "host"));
  const auto total = upload(Ints{1, 2, 3});
  const auto incoming = upload(Ints(3));
  std::atomic<int> callbacks = 0;
  const Recording recording = take(Recording::record([&] {
    FERRY_TRY(memcpyAsync(incoming, host, stream));
    FERRY_TRY(scaleAndAdd(total, 10, 1, incoming, stream));
    FERRY_TRY(memcpyAsync(host, total, stream));
    return stream->addCallback([&] { ++callbacks; });
  }));
  CHECK(recording.stepCount() == 4);
  CHECK(download(total) == Ints{1, 2, 3});
  CHECK(callbacks == 0);
  std::ranges::fill(host->span(), 5);
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_OK(recording.replay(Stream::getDefault()));
  CHECK(download(total) == Ints{165, 275, 385});
  CHECK(host->span()[2] == 385);
  CHECK(callbacks == 2);
}

TEST_CASE("a recording keeps the order between its streams, and a replay is one operation on its own") {
  const auto left = upload(Ints{0});
  const auto right = upload(Ints{0});
  const auto aside = upload(Ints{0});
  const auto result = upload(Ints{0});
  const Recording recording = take(Recording::record([&] {
    const std::array streams{take(UniqueStream::create()), take(UniqueStream::create()), take(UniqueStream::create())};
    delay(streams[0]);
    FERRY_TRY(scaleAndAdd(left, 2, 0, aside, streams[0]));
    FERRY_TRY_ASSIGN(const Event doubled, streams[0]->recordEvent());
    FERRY_TRY(fillAsync(right, 100, streams[1]));
    FERRY_TRY(streams[1]->waitOnEvent(doubled));
    FERRY_TRY(scaleAndAdd(right, 1, 1, left, streams[1]));
    FERRY_TRY(streams[2]->synchronizeOnStream(streams[1]));
    FERRY_TRY(scaleAndAdd(left, 1, 1, right, streams[2]));
    // Nothing in the recording waits for this one.
    delay(streams[0]);
    return fillAsync(aside, 1000, streams[0]);
  }));
  const UniqueStream stream = take(UniqueStream::create());
  delay(stream);
  REQUIRE_OK(fillAsync(left, 7, stream));
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_OK(memcpyAsync(result, left, stream));
  REQUIRE_OK(scaleAndAdd(result, 1, 1, aside, stream));
  CHECK(download(result) == Ints{1128});
}

TEST_CASE("conversions, resizes and rasters are recorded with their scratch memory, which no one else gets") {
  constexpr std::size_t kSide = 64;
  const Stream stream = Stream::getDefault();
  const UniqueFrame gray = take(uniqueFrame({PixelFormat::Gray8, kSide, kSide}, "gray", FrameStorage::Pinned));
  const UniqueFrame deep = take(uniqueFrame({PixelFormat::Gray16, kSide, kSide}, "deep", FrameStorage::Pinned));
  const UniqueFrame half = take(uniqueFrame({PixelFormat::Gray8, kSide / 2, kSide / 2}, "half", FrameStorage::Pinned));
  const UniqueBuffer2D source = take(uniqueBuffer2D(kSide, kSide, "source"));
  const UniqueBuffer2D once = take(uniqueBuffer2D(kSide, kSide, "once"));
  const UniqueBuffer2D planned = take(uniqueBuffer2D(kSide, kSide, "planned"));
  const std::vector<RectCopy> copies{{{0, 0, 9, 3}, 50, 60}, {{20, 30, 5, 7}, 0, 0}};
  RasterPlan plan = take(copyRectangles<std::uint8_t>(planned, {source}, copies).withFill(1).plan());
  const Recording inner = take(Recording::record([&] {
    FERRY_TRY(convert(deep, gray, stream));
    FERRY_TRY(resize(half, gray, stream));
    FERRY_TRY(memcpyAsync(source, gray->hostPlane(0), stream));
    FERRY_TRY(copyRectangles<std::uint8_t>(once, {source}, copies).withFill(1).run(stream));
    return plan.run(stream);
  }));
  plan = {};
  const Recording outer = take(Recording::record([&] { return inner.replay(stream); }));
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(MemoryPool::pinned().trim());

  Random random(3);
  for (const Recording* recording : {&inner, &outer}) {
    const Bytes pixels = random.bytes(kSide * kSide);
    REQUIRE_OK(memcpyBlocking(gray->hostPlane(0), pixels));
    const std::size_t allocations = take(MemoryPool::ofDevice().statistics()).allocations;
    REQUIRE_OK(recording->replay(stream));
    CHECK(take(MemoryPool::ofDevice().statistics()).allocations == allocations);
    CHECK(download<std::uint16_t>(deep->hostPlane(0), pixels.size())[777] == pixels[777] * 257);
    CHECK(std::abs(4 * download(half->hostPlane(0), pixels.size() / 4)[0] -
                   (pixels[0] + pixels[1] + pixels[kSide] + pixels[kSide + 1])) <= 4);
    Bytes expected(pixels.size(), 1);
    for (const auto& [from, toX, toY, index] : copies) {
      for (std::size_t row = 0; row < from.height; ++row) {
        std::copy_n(&pixels[(from.y + row) * kSide + from.x], from.width, &expected[(toY + row) * kSide + toX]);
      }
    }
    REQUIRE_BYTES(download(once, pixels.size()), expected);
    REQUIRE_BYTES(download(planned, pixels.size()), expected);
    REQUIRE_OK(memsetToZeroBlocking(once));
    REQUIRE_OK(memsetToZeroBlocking(planned));
  }
}

TEST_CASE("a replay is refused once any of its memory is released") {
  const Stream stream = Stream::getDefault();
  const auto rows = [](std::string_view name) { return take(uniqueBuffer2D(16, 16, name)); };
  const auto frameOver = [](const UniqueBuffer2D& memory, std::size_t side) {
    return take(Frame::wrap({PixelFormat::Gray8, side, side}, memory));
  };
  using Operation = std::function<Status(const UniqueBuffer2D&, const UniqueBuffer2D&)>;
  const std::vector<Operation> operations{
      [&](const auto& dst, const auto& src) { return memcpyAsync(dst, src, stream); },
      [&](const auto& dst, const auto& src) { return transpose<std::uint8_t>(dst, src).run(stream); },
      [&](const auto& dst, const auto& src) { return resize(frameOver(dst, 5), frameOver(src, 16), stream); },
      [&](const auto& dst, const auto& src) {
        return convert(take(Frame::wrap({PixelFormat::Gray16, 8, 8}, dst)), frameOver(src, 8), stream);
      }};
  for (const Operation& operation : operations) {
    for (const std::size_t released : {0U, 1U}) {
      std::array memory{rows("written"), rows("read")};
      const Recording recording = take(Recording::record([&] { return operation(memory[0], memory[1]); }));
      const Recording outer = take(Recording::record([&] { return recording.replay(stream); }));
      REQUIRE_OK(recording.replay(stream));
      memory[released].reset();
      const char* const name = released == 0 ? "'written'" : "'read'";
      CHECK_REFUSED(recording.replay(stream), "Recording::replay", name, "released");
      CHECK_REFUSED(outer.replay(stream), name);
    }
  }
}

TEST_CASE("what cannot be recorded is named, fails the recording even if ignored, and leaves the stream usable") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(Ints{1});
  const auto others = upload(Ints{2});
  Ints ordinary{9};
  const Event earlier = take(stream->recordEvent());
  FlowSession session = take(FlowSession::create({.width = 8, .height = 8}));
  const std::vector<std::pair<std::string_view, std::function<Status()>>> operations{
      {"a blocking call", [&] { return memcpyBlocking(values, others, stream); }},
      {"a blocking call", [&] { return memcpyBlocking(values, others); }},
      {"a blocking call", [&] { return Device{}.synchronize(); }},
      {"waiting for a stream", [&] { return stream->synchronize(); }},
      {"idle", [&] { return stream->query().status(); }},
      {"ordinary host memory", [&] { return memcpyAsync(values, ordinary, stream); }},
      {"ordinary host memory", [&] { return fillAsync(ordinary, 3, stream); }},
      {"from outside", [&] { return stream->waitOnEvent(earlier); }},
      {"flow session", [&] { return session.nextInput(stream).status(); }},
      {"making a recording", [&] { return Recording::record([] { return Status::OK(); }).status(); }}};
  for (const auto& operation : operations) {
    const PotentialValue<Recording> recording = Recording::record([&] {
      FERRY_TRY(fillAsync(values, 5, stream));
      CHECK_FAILS(operation.second(), UnsupportedAction, operation.first, "cannot be recorded");
      return Status::OK();
    });
    CHECK_FAILS(recording, UnsupportedAction, "Recording::record", operation.first);
  }
  Event inside;
  REQUIRE_OK(Recording::record([&] {
    FERRY_TRY_ASSIGN(inside, stream->recordEvent());
    return Status::OK();
  }));
  CHECK_FAILS(inside.synchronize(), UnsupportedAction, "never passes");
  CHECK_REFUSED(stream->waitOnEvent(inside), "part of a recording");
  CHECK_REFUSED(Recording::record([&] { return fillAsync(take(uniqueBuffer<int>(1, "brief")), 1, stream); }),
                "'brief'");
  CHECK_REFUSED(Recording().replay(stream), "never recorded");
  CHECK_THROWS(static_cast<void>(Recording::record([]() -> Status { throw std::runtime_error("mine"); })));
  REQUIRE_OK(scaleAndAdd(values, 10, 1, others, stream));
  CHECK(download(values) == Ints{12});
}

TEST_CASE("other threads use a stream while it is recorded, and a recording may go while it runs") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(Ints{1});
  const auto ones = upload(Ints{1});
  Recording recording = take(Recording::record([&] {
    FERRY_TRY(std::async(std::launch::async, [&] { return fillBlocking(values, 4, stream); }).get());
    return scaleAndAdd(values, 2, 1, ones, stream);
  }));
  REQUIRE_OK(recording.replay(stream));
  Gate gate(stream);
  REQUIRE_OK(recording.replay(stream));
  recording = {};
  CHECK(gate.isHolding());
  gate.open();
  CHECK(download(values) == Ints{19});
}

TEST_CASE("replays of one recording take turns, nested or not, and wait for nothing else on each other's streams") {
  const std::array streams{take(UniqueStream::create()), take(UniqueStream::create())};
  const auto count = upload(Ints{0});
  const auto copy = upload(Ints{0});
  const auto one = upload(Ints{1});
  // Two at once would lose a step.
  const Recording increment = take(Recording::record([&] {
    FERRY_TRY(memcpyAsync(copy, count, streams[0]));
    delay(streams[0]);
    FERRY_TRY(scaleAndAdd(copy, 1, 1, one, streams[0]));
    return memcpyAsync(count, copy, streams[0]);
  }));
  const Recording twice = take(Recording::record([&] {
    FERRY_TRY(increment.replay(streams[0]));
    return increment.replay(streams[1]);
  }));
  REQUIRE_OK(twice.replay(streams[0]));
  REQUIRE_OK(increment.replay(streams[1]));
  CHECK(download(count) == Ints{3});

  const Recording plain = take(Recording::record([&] { return scaleAndAdd(count, 1, 1, one, streams[0]); }));
  REQUIRE_OK(plain.replay(streams[0]));
  Gate gate(streams[0]);
  REQUIRE_OK(plain.replay(streams[1]));
  REQUIRE_OK(streams[1]->synchronize());
  CHECK(gate.isHolding());
  gate.open();
  CHECK(download(count) == Ints{5});
}

TEST_CASE("an exception from a recorded callback is reported by the next replay, once") {
  const Stream stream = Stream::getDefault();
  const Recording inner =
      take(Recording::record([&] { return stream.addCallback([] { throw std::runtime_error("spilt"); }); }));
  Recording recording = inner;
  SUBCASE("its own") {}
  SUBCASE("of one that it replays") {
    recording = take(Recording::record([&] { return inner.replay(stream); }));
  }
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_OK(stream.synchronize());
  CHECK_FAILS(recording.replay(stream), RuntimeError, "spilt");
  REQUIRE_OK(recording.replay(stream));
  REQUIRE_OK(stream.synchronize());
}

}  // namespace
}  // namespace ferry::test
