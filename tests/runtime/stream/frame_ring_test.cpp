#include <algorithm>
#include <stdexcept>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

/// Each frame is one number, which passes through the device unchanged.
struct Relay {
  explicit Relay(std::size_t slots)
      : in(take(uniqueHostBuffer<std::size_t>(slots, "in"))),
        uploaded(take(uniqueBuffer<std::size_t>(slots, "uploaded"))),
        moved(take(uniqueBuffer<std::size_t>(slots, "moved"))),
        out(take(uniqueHostBuffer<std::size_t>(slots, "out"))) {}

  /// Each stage starts late, so that one which did not wait for the last would pass on an older number.
  FrameRingOptions options(bool record) const {
    const auto stage = [](auto dst, auto src, int lateBy) -> FrameStage {
      return [=](std::size_t slot, Stream stream) {
        delay(stream, std::chrono::milliseconds(lateBy));
        return memcpyAsync(dst.createSubBuffer(slot, 1), src.createSubBuffer(slot, 1), stream);
      };
    };
    return {in->numElements(), stage(uploaded.borrow(), in.borrow(), 2), stage(moved.borrow(), uploaded.borrow(), 1),
            stage(out.borrow(), moved.borrow(), 0), record};
  }

  UniqueHostBuffer<std::size_t> in;
  UniqueBuffer<std::size_t> uploaded, moved;
  UniqueHostBuffer<std::size_t> out;
};

TEST_CASE("a ring gives every frame back in order, with all its slots in flight and no allocation or device wait") {
  for (const bool record : {true, false}) {
    for (const std::size_t slots : {1U, 3U}) {
      const Relay relay(slots);
      FrameRing ring = take(FrameRing::create(relay.options(record)));
      const auto counts = [] {
        return take(MemoryPool::ofDevice().statistics()).allocations +
               take(MemoryPool::pinned().statistics()).allocations + deviceWideWaitCount();
      };
      const std::size_t before = counts();
      std::size_t produced = 0;
      std::size_t consumed = 0;
      std::size_t mostInFlight = 0;
      REQUIRE_OK(ring.run(
          [&](std::size_t slot) {
            relay.in->span()[slot] = 500 + produced;
            return produced++ < 20;
          },
          [&](const FinishedFrame& frame) {
            mostInFlight = std::max(mostInFlight, ring.inFlight() + 1);
            CHECK(frame.number == consumed++);
            CHECK(relay.out->span()[frame.slot] == 500 + frame.number);
            CHECK(frame.latency >= std::chrono::milliseconds(3));
            return Status::OK();
          }));
      CHECK(consumed == 20);
      CHECK(mostInFlight == slots);
      CHECK(counts() == before);
      REQUIRE_OK(uniqueBuffer<int>(1, "counted"));
      REQUIRE_OK(Device{}.synchronize());
      CHECK(counts() == before + 2);
    }
  }
}

TEST_CASE("a full ring refuses a frame, an empty one has none to give, and a failure leaves it empty and usable") {
  const Relay relay(2);
  FrameRing ring = take(FrameRing::create(relay.options(true)));
  std::ranges::fill(relay.in->span(), 7);
  CHECK_REFUSED(ring.collect(), "no frame");
  REQUIRE_OK(ring.submit());
  REQUIRE_OK(ring.submit());
  CHECK_FAILS(ring.submit(), OutOfResources, "all 2 slots");
  Status full(Origin::Output, ErrType::RuntimeError, "the disk is full");
  CHECK_FAILS(ring.run([](std::size_t /*slot*/) { return true; }, [&](const FinishedFrame& /*frame*/) { return full; }),
              RuntimeError, "disk");
  CHECK(ring.inFlight() == 0);
  relay.in->span()[ring.nextSlot()] = 8;
  REQUIRE_OK(ring.submit());
  CHECK(relay.out->span()[take(ring.collect()).slot] == 8);

  CHECK_REFUSED(FrameRing::create({.slots = 0}), "1 to 64");
  CHECK_REFUSED(FrameRing::create({}), "no stage");
  CHECK_REFUSED(FrameRing().submit(), "never created");
  CHECK_FAILS(FrameRing::create({.work = [](std::size_t /*slot*/, Stream stream) { return stream.synchronize(); }}),
              UnsupportedAction, "the work stage", "cannot be recorded");
}

TEST_CASE("a ring finishes the frames before a bad input, empties after a throw, and reports its callbacks'") {
  const Relay relay(3);
  FrameRing ring = take(FrameRing::create(relay.options(true)));
  std::size_t produced = 0;
  std::size_t consumed = 0;
  const auto count = [&](const FinishedFrame& /*frame*/) {
    ++consumed;
    return Status::OK();
  };
  const auto cutShort = [&](std::size_t /*slot*/) -> PotentialValue<bool> {
    return produced++ < 4 ? PotentialValue(true) : Status(Origin::Input, ErrType::RuntimeError, "cut short");
  };
  CHECK_FAILS(ring.run(cutShort, count), RuntimeError, "cut short");
  CHECK(consumed == 4);
  const auto throwing = [&](std::size_t /*slot*/) { return ring.inFlight() < 2 ? true : throw std::runtime_error(""); };
  CHECK_THROWS(static_cast<void>(ring.run(throwing, count)));
  CHECK(ring.inFlight() == 0);

  const auto spill = [](std::size_t /*slot*/, Stream stream) {
    return stream.addCallback([] { throw std::runtime_error("spilt"); });
  };
  for (const bool record : {true, false}) {
    ring = take(FrameRing::create({.work = spill, .record = record}));
    REQUIRE_OK(ring.submit());
    CHECK_FAILS(ring.collect(), RuntimeError, "spilt");
  }
}

TEST_CASE("a packed host frame gives its bytes, and any other says why not") {
  const FrameSpec spec{PixelFormat::I420, 5, 3};
  Bytes bytes(spec.packedBytes());
  const ConstFrame frame = take(ConstFrame::wrap(spec, bytes));
  CHECK(take(frame.hostBytes()).data() == std::as_bytes(std::span(bytes)).data());
  CHECK(take(take(uniqueFrame(spec, "pinned", FrameStorage::Pinned))->hostBytes()).size() == 27);
  CHECK_REFUSED(frame.crop({0, 0, 2, 2}).hostBytes(), "packed");
  CHECK_REFUSED(take(uniqueFrame(spec, "far"))->hostBytes(), "'far'", "host memory");
}

}  // namespace
}  // namespace ferry::test
