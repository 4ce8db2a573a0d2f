#include <chrono>
#include <thread>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

using std::chrono::microseconds;

/// A sleep is too coarse to land inside another thread's call.
void spinFor(microseconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  while (std::chrono::steady_clock::now() < end) {
  }
}

TEST_CASE("a stream keeps a wait that it is given while another thread replays on it") {
  const UniqueStream shared = take(UniqueStream::create());
  const UniqueStream producer = take(UniqueStream::create());
  const auto values = take(uniqueBuffer<int>(64, "values"));
  const Recording recording = take(Recording::record([&] { return fillAsync(values, 0x01020304, shared); }));
  const std::jthread replayer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      CHECK(recording.replay(shared).ok());
      CHECK(shared->synchronize().ok());
    }
  });

  Random random(1);
  int lostWaits = 0;
  for (int round = 0; round < 2000; ++round) {
    Gate gate(producer);
    const Event produced = take(producer->recordEvent());
    spinFor(microseconds(random.between(0, 50)));
    REQUIRE_OK(shared->waitOnEvent(produced));
    spinFor(microseconds(50));
    const Event consumed = take(shared->recordEvent());
    spinFor(microseconds(100));
    lostWaits += take(consumed.query()) ? 1 : 0;
    gate.open();
    REQUIRE_OK(consumed.synchronize());
  }
  CHECK(lostWaits == 0);
}

}  // namespace
}  // namespace ferry::test
