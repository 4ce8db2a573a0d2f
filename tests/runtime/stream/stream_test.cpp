#include <ctime>
#include <numeric>
#include <stdexcept>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

using namespace std::chrono_literals;

static_assert(std::is_trivially_copyable_v<Stream>);

TEST_CASE("the default stream is one real stream") {
  CHECK(Stream::getDefault() == Stream::getDefault());
  CHECK(std::async([] { return Stream::getDefault(); }).get() == Stream::getDefault());
  CHECK_REFUSED(Stream::getDefault().destroy(), "default stream");

  // Unlike CUDA's null stream, it holds up no other.
  const UniqueStream other = take(UniqueStream::create());
  const UniqueHostBuffer<int> host = take(uniqueHostBuffer<int>(1, "host"));
  const UniqueBuffer<int> device = upload<int>({7});
  const Gate gate(Stream::getDefault());
  REQUIRE_OK(memcpyBlocking(host, device, other));
  CHECK(gate.isHolding());
  CHECK(host->span()[0] == 7);
}

TEST_CASE("a stale stream is refused by every call") {
  const Stream stream = take(Stream::create({.name = "uploads"}));
  const UniqueBuffer<int> buffer = upload<int>({1});
  REQUIRE_OK(stream.destroy());
  const UniqueStream successor = take(UniqueStream::create());
  CHECK_REFUSED(stream.destroy(), "'uploads' was destroyed");
  CHECK_REFUSED(stream.synchronize(), "Stream::synchronize", "destroyed");
  CHECK_REFUSED(stream.flush(), "destroyed");
  CHECK_REFUSED(stream.query(), "destroyed");
  CHECK_REFUSED(stream.recordEvent(), "destroyed");
  CHECK_REFUSED(successor->synchronizeOnStream(stream), "destroyed");
  CHECK_REFUSED(memsetToZeroAsync(buffer, stream), "memsetToZeroAsync", "destroyed");
  CHECK_REFUSED(memsetToZeroAsync(buffer, 0, stream), "destroyed");
  CHECK_REFUSED(Stream{}.synchronize(), "never created");
}

TEST_CASE("streams of every priority work") {
  for (const StreamPriority priority : {StreamPriority::Low, StreamPriority::Normal, StreamPriority::High}) {
    const UniqueStream stream = take(UniqueStream::create({.priority = priority}));
    const UniqueBuffer<int> buffer = upload<int>({1, 2});
    REQUIRE_OK(fillBlocking(buffer, 9, stream));
    CHECK(take(stream->priority()) == priority);
    CHECK(take(stream->device()) == Device(take(Device{}.index())));
    CHECK(download(buffer) == std::vector{9, 9});
  }
}

TEST_CASE("callbacks run in stream order, and query does not wait for them") {
  const UniqueStream stream = take(UniqueStream::create());
  CHECK(take(stream->query()));
  std::vector<int> order;
  Gate gate(stream);
  for (int step = 0; step < 20; ++step) {
    REQUIRE_OK(stream->addCallback([&order, step] { order.push_back(step); }));
  }
  REQUIRE_OK(stream->flush());
  CHECK_FALSE(take(stream->query()));
  CHECK(order.empty());
  gate.open();
  while (!take(stream->query())) {
    std::this_thread::yield();
  }
  std::vector<int> expected(20);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(order == expected);
}

TEST_CASE("a callback may drop owners, but not use the device") {
  const UniqueStream stream = take(UniqueStream::create());
  Status waited;
  Status allocated;
  {
    const SharedBuffer<int> shared = upload<int>({1});
    const Event event = take(stream->recordEvent());
    delay(stream);
    REQUIRE_OK(stream->addCallback([&, shared, event] {
      waited = stream->synchronize();
      allocated = Buffer<int>::allocate(1, "inside").status();
    }));
  }
  REQUIRE_OK(stream->synchronize());
  CHECK(getBufferPoolCurrentSize() == 0);
  CHECK_FAILS(waited, UnsupportedAction, "callback");
  CHECK_FAILS(allocated, UnsupportedAction, "callback");
  CHECK_REFUSED(stream->addCallback({}), "empty");
}

TEST_CASE("a callback's exception is reported once") {
  const UniqueStream stream = take(UniqueStream::create());
  REQUIRE_OK(stream->addCallback([] { throw std::runtime_error("disk full"); }));
  CHECK_FAILS(stream->synchronize(), RuntimeError, "disk full");
  REQUIRE_OK(stream->synchronize());
}

TEST_CASE("one stream waits for another without the host waiting") {
  const UniqueStream producer = take(UniqueStream::create());
  const UniqueStream consumer = take(UniqueStream::create());
  const UniqueBuffer<int> first = upload<int>({1});
  const UniqueBuffer<int> second = upload<int>({2});
  REQUIRE_OK(fillBlocking(first, 3));
  REQUIRE_OK(memcpyBlocking(second, first));

  Gate gate(producer);
  REQUIRE_OK(fillAsync(first, 42, producer));
  SUBCASE("by an event") { REQUIRE_OK(consumer->waitOnEvent(take(producer->recordEvent(Timing::Off)))); }
  SUBCASE("by the stream") { REQUIRE_OK(consumer->synchronizeOnStream(producer)); }
  REQUIRE_OK(memcpyAsync(second, first, consumer));
  std::this_thread::sleep_for(20ms);
  CHECK_FALSE(take(consumer->query()));
  CHECK(gate.isHolding());
  gate.open();
  CHECK(download(second) == std::vector{42});
}

TEST_CASE("destroying a busy stream does not wait, and its work and events still happen") {
  const Stream stream = take(Stream::create());
  bool ran = false;
  Gate gate(stream);
  REQUIRE_OK(stream.addCallback([&] { ran = true; }));
  const Event event = take(stream.recordEvent());
  REQUIRE_OK(stream.destroy());
  CHECK(gate.isHolding());
  CHECK_FALSE(take(event.query()));
  gate.open();
  REQUIRE_OK(event.synchronize());
  CHECK(ran);
}

TEST_CASE("events measure the time between them") {
  const UniqueStream stream = take(UniqueStream::create());
  const Event start = take(stream->recordEvent());
  REQUIRE_OK(start.synchronize());
  Gate gate(stream);
  delay(stream, 30ms);
  const Event end = take(stream->recordEvent());
  CHECK_REFUSED(end.elapsedSince(start), "not passed");
  gate.open();
  REQUIRE_OK(end.synchronize());
  CHECK(take(end.query()));
  CHECK(take(end.elapsedSince(start)) >= 29ms);
  CHECK(take(end.elapsedSince(start)) < 30s);
  CHECK_REFUSED(take(stream->recordEvent(Timing::Off)).elapsedSince(start), "Timing::Off");
}

TEST_CASE("a created event has passed, and a default one is refused") {
  const Event passed = take(Event::create());
  CHECK(take(passed.query()));
  REQUIRE_OK(Stream::getDefault().waitOnEvent(passed));
  CHECK_REFUSED(Event{}.synchronize(), "never recorded");
  CHECK_REFUSED(Event{}.query(), "never recorded");
  CHECK_REFUSED(Stream::getDefault().waitOnEvent({}), "never recorded");
}

TEST_CASE("a long wait sleeps") {
  const auto threadTime = [] {
    timespec time{};
    REQUIRE(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) == 0);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const UniqueStream stream = take(UniqueStream::create());
  delay(stream, 400ms);
  const auto before = threadTime();
  SUBCASE("for a stream") { REQUIRE_OK(stream->synchronize()); }
  SUBCASE("for the device") { REQUIRE_OK(Device{}.synchronize()); }
  CHECK(threadTime() - before < 100ms);
}

TEST_CASE("eight threads with a stream and an image each get their single-threaded results") {
  constexpr std::size_t kColumns = 37;
  constexpr std::size_t kRows = 16;
  const auto work = [](std::uint32_t thread) -> PotentialValue<bool> {
    FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
    FERRY_TRY_ASSIGN(Surface image, Surface::allocate(kColumns, kRows, TexelFormat::RGBA8, "image"));
    std::vector<std::uint32_t> expected(kColumns * kRows);
    std::vector<std::uint32_t> actual(expected.size());
    FERRY_TRY(memsetToZeroAsync(image, stream));
    for (std::uint32_t round = 0; round < 1000; ++round) {
      const Rect pixel{round % kColumns, round % kRows, 1, 1};
      FERRY_TRY_ASSIGN(const auto scratch, uniqueBuffer<std::uint32_t>(1, "scratch"));
      FERRY_TRY(fillAsync(scratch, thread << 16U | round, stream));
      FERRY_TRY(memcpyAsync(image.view(pixel), scratch, stream));
      expected[pixel.y * kColumns + pixel.x] = thread << 16U | round;
    }
    FERRY_TRY(memcpyBlocking(actual, image, stream));
    return actual == expected;
  };
  std::vector<std::future<PotentialValue<bool>>> threads;
  for (std::uint32_t thread = 1; thread <= 8; ++thread) {
    threads.push_back(std::async(std::launch::async, work, thread));
  }
  for (auto& thread : threads) {
    CHECK(take(thread.get()));
  }
}

}  // namespace
}  // namespace ferry::test
