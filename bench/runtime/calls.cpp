// What a call costs the host, apart from the device's work.

#include "peers.hpp"

namespace ferry::bench {
namespace {

void allocateOnStream(Workload& workload) {
  constexpr std::size_t kBytes = k4K.width * k4K.height * 4;
  workload.timed = Timed::HostOnly;
  workload.ferry.calls.emplace_back([on = workload.stream.borrow()] {
    require(take(Buffer<std::byte>::allocateAsync(kBytes, "frame", on)).releaseAsync(on));
  });
  addPeerAllocationOnStream(workload, kBytes);
}

void callConvert(Workload& workload) {
  const Frame src = workload.keep(take(uniqueFrame({PixelFormat::NV12, 1280, 720}, "benchmark")));
  const Frame dst = workload.keep(take(uniqueFrame({PixelFormat::RGB, 1280, 720}, "benchmark")));
  require(fillBlocking(src, {1, 1, 1}));
  workload.timed = Timed::HostOnly;
  workload.ferry.calls.emplace_back([=, on = workload.stream.borrow()] { require(convert(dst, src, on)); });
  workload.ferry.calls.front()();
  checkOutput(dst.pitchedPlane(0), std::vector(dst.spec().packedBytes(), std::byte{255}));
  addPeerConversion(workload, dst, src);
}

}  // namespace

void addCallCases() {
  addCase("allocate_4k_on_stream", allocateOnStream);
  addCase("call_convert", callConvert);
}

}  // namespace ferry::bench
