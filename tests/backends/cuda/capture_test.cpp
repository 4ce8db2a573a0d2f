#include <link.h>

#include <atomic>
#include <future>

#include <ferry/native.hpp>

#include "support/flow.hpp"

namespace ferry::test {
namespace {

/// The application's own graph, captured in the strictest mode.
class OwnGraph {
 public:
  OwnGraph(Stream stream, const std::function<void()>& work) : stream_(stream) {
    REQUIRE_OK(useDefaultBackendDevice());
    REQUIRE(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
    work();
    cudaGraph_t graph = nullptr;
    REQUIRE(cudaStreamEndCapture(stream.get(), &graph) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&native_, graph, 0) == cudaSuccess);
    REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);
  }
  OwnGraph(const OwnGraph&) = delete;
  OwnGraph& operator=(const OwnGraph&) = delete;
  ~OwnGraph() { cudaGraphExecDestroy(native_); }

  void run() const {
    REQUIRE(cudaGraphLaunch(native_, stream_.get()) == cudaSuccess);
    REQUIRE_OK(stream_.synchronize());
  }

 private:
  Stream stream_;
  cudaGraphExec_t native_ = nullptr;
};

TEST_CASE("Ferry's operations, their scratch memory and a second stream go into the application's capture") {
  const UniqueStream stream = take(UniqueStream::create());
  const UniqueStream side = take(UniqueStream::create());
  const UniqueFrame gray = take(uniqueFrame({PixelFormat::Gray8, 40, 30}, "gray", FrameStorage::Pinned));
  const UniqueFrame deep = take(uniqueFrame({PixelFormat::Gray16, 40, 30}, "deep", FrameStorage::Pinned));
  const auto filled = upload(std::vector(4, 0));
  const auto copied = upload(std::vector(4, 0));
  const Recording copy = take(Recording::record([&] { return memcpyAsync(copied, filled, stream); }));
  std::atomic<int> callbacks = 0;
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(uniqueBuffer<int>(123'456, "released before the capture"));

  const OwnGraph graph(stream, [&] {
    REQUIRE_OK(side->synchronizeOnStream(stream));
    REQUIRE_OK(fillAsync(filled, 6, side));
    REQUIRE_OK(convert(deep, gray, stream));
    REQUIRE_OK(stream->synchronizeOnStream(side));
    REQUIRE_OK(copy.replay(stream));
    REQUIRE_OK(stream->addCallback([&] { ++callbacks; }));
  });
  CHECK(download(copied) == std::vector(4, 0));
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  for (const int level : {3, 200}) {
    REQUIRE_OK(memsetBlocking(gray->hostPlane(0), static_cast<std::uint8_t>(level)));
    graph.run();
    CHECK(download<std::uint16_t>(deep->hostPlane(0), 1200)[1199] == level * 257);
  }
  CHECK(download(copied) == std::vector(4, 6));
  CHECK(callbacks == 2);
}

TEST_CASE("what a capture cannot hold is refused without breaking it, and a native handle fails a recording") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(std::vector{1});
  std::vector ordinary{2};
  const OwnGraph graph(stream, [&] {
    CHECK_FAILS(memcpyAsync(values, ordinary, stream), UnsupportedAction, "ordinary host memory", "captured");
    CHECK_FAILS(fillBlocking(values, 3, stream), UnsupportedAction, "blocking");
    CHECK_FAILS(fillBlocking(values, 3), UnsupportedAction, "captured");
    CHECK_FAILS(stream->synchronize(), UnsupportedAction, "captured");
    CHECK_FAILS(take(stream->recordEvent()).synchronize(), UnsupportedAction, "never passes");
    REQUIRE_OK(fillAsync(values, 4, stream));
  });
  graph.run();
  CHECK(download(values) == std::vector{4});
  const auto takeHandle = [&] {
    static_cast<void>(stream->get());
    return Status::OK();
  };
  CHECK_FAILS(Recording::record(takeHandle), UnsupportedAction, "native handle");
}

/// Repeats the work while another thread makes recordings, which spends most of its time in Ferry's own captures.
void checkBesideRecordings(const std::function<void()>& work) {
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(std::vector{0});
  const auto fillOften = [&] {
    for (int value = 1; value <= 100; ++value) {
      FERRY_TRY(fillAsync(values, value, stream));
    }
    return Status::OK();
  };
  std::future<void> worker = std::async(std::launch::async, [&] {
    for (int round = 0; round < 20; ++round) {
      work();
    }
  });
  // Under compute-sanitizer, freeing memory starves until launches pause.
  constexpr std::chrono::milliseconds kPause{1};
  do {
    REQUIRE_OK(take(Recording::record(fillOften)).replay(stream));
    REQUIRE_OK(stream->synchronize());
  } while (worker.wait_for(kPause) != std::future_status::ready);
  worker.get();
  CHECK(download(values) == std::vector{100});
}

bool isUnderComputeSanitizer() {
  const auto isItsLibrary = [](dl_phdr_info* library, std::size_t /*bytes*/, void* /*unused*/) {
    return int{std::string_view(library->dlpi_name).ends_with("/libsanitizer-collection.so")};
  };
  return dl_iterate_phdr(isItsLibrary, nullptr) != 0;
}

TEST_CASE("recordings and another thread's calls that wait for the whole device leave each other alone") {
  SUBCASE("blocking calls") {
    checkBesideRecordings([] {
      CHECK(download(upload(std::vector{7})) == std::vector{7});
      REQUIRE_OK(Device{}.synchronize());
    });
  }
  SUBCASE("memory going back to the driver") {
    checkBesideRecordings([] {
      REQUIRE_OK(uniqueBuffer<int>(kMiB, "buffer"));
      REQUIRE_OK(uniqueHostBuffer<int>(kMiB, "pinned"));
      REQUIRE_OK(Surface::allocate(64, 64, TexelFormat::RGBA8, "surface"));
      REQUIRE_OK(take(ExternalMemory::allocate(4096, "exported")).buffer<int>());
      REQUIRE_OK(MemoryPool::ofDevice().trim());
      REQUIRE_OK(MemoryPool::pinned().trim());
    });
  }
  SUBCASE("flow sessions") {
    const std::array pictures{paintMoved(128, 96, {}), paintMoved(128, 96, {3, 1})};
    forEachEngine([&](FlowEngine engine) {
      if (engine == FlowEngine::Hardware && isUnderComputeSanitizer()) {
        skip("it ran without the hardware engine, since compute-sanitizer breaks captures when a session is freed");
        return;
      }
      const FlowSpec spec{.format = PixelFormat::Gray8, .width = 128, .height = 96, .grid = 4, .engine = engine};
      checkBesideRecordings(
          [&] { CHECK(meanError(flowBetween(pictures[0], pictures[1], spec), spec.fieldShape(), {3, 1}) < 1); });
    });
  }
}

}  // namespace
}  // namespace ferry::test
