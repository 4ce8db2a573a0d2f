// A program of its own, since devices are opened once: here that fails.

#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdlib>

#include "fault/faults.hpp"
#include "support/imports.hpp"

#define CHECK_NO_DEVICE(...) CHECK_FAILS((__VA_ARGS__), RuntimeError, kInjected)

namespace ferry::test {
namespace {

constexpr FrameSpec kSmallGray{PixelFormat::Gray8, 4, 4};

/// A backend that could not open has no driver to call.
void checkNoDriverCall() {
  for (const std::string_view function : calledFunctions()) {
    CAPTURE(function);
    CHECK((function == "openDevices" || function == "beginRange" || function == "endRange"));
  }
}

TEST_CASE("questions about devices say why there is none") {
  CHECK_NO_DEVICE(listDevices());
  CHECK_NO_DEVICE(Device::byIndex(0));
  CHECK_NO_DEVICE(Device::choose("most-free"));
  CHECK_NO_DEVICE(Device::choose("GPU-00"));
  CHECK_NO_DEVICE(Device{}.info());
  CHECK_NO_DEVICE(Device{}.freeMemoryBytes());
  CHECK_NO_DEVICE(Device(1).synchronize());
  CHECK_NO_DEVICE(setDefaultBackendDevice(0));
  CHECK_NO_DEVICE(useDefaultBackendDevice());
  CHECK_NO_DEVICE(flowCapabilities(FlowEngine::Portable));
  CHECK_NO_DEVICE(flowCapabilities(FlowEngine::Hardware));
  CHECK_NO_DEVICE(dlpackDevice());
  checkNoDriverCall();
}

TEST_CASE("nothing can be made") {
  const SocketPair sockets;
  CHECK_NO_DEVICE(uniqueBuffer<int>(1, "buffer"));
  CHECK_NO_DEVICE(uniqueHostBuffer<int>(1, "pinned"));
  CHECK_NO_DEVICE(uniqueBuffer2D(4, 4, "rows"));
  CHECK_NO_DEVICE(Surface::allocate(4, 4, TexelFormat::R8, "surface"));
  CHECK_NO_DEVICE(CubemapSurface::allocate(4, TexelFormat::R8, "cubemap"));
  for (const FrameStorage storage : {FrameStorage::Pitched, FrameStorage::Surfaces, FrameStorage::Pinned}) {
    CHECK_NO_DEVICE(uniqueFrame(kSmallGray, "frame", storage));
  }
  CHECK_NO_DEVICE(uniqueField<FlowVector>({4, 4}, "field"));
  CHECK_NO_DEVICE(FlowSession::create({.width = 160, .height = 128}));
  CHECK_NO_DEVICE(Stream::create());
  CHECK_NO_DEVICE(FrameRing::create({.work = [](std::size_t, Stream) { return Status::OK(); }}));
  CHECK_NO_DEVICE(ExternalMemory::allocate(16, "exported"));
  CHECK_NO_DEVICE(ExternalMemory::import({.fd = sockets.near.get(), .bytes = 16}, "imported"));
  CHECK_NO_DEVICE(ExternalSemaphore::import({.fd = sockets.near.get()}, "semaphore"));
  CHECK_NO_DEVICE(SharedFrame::allocate(kSmallGray, "shared"));
  CHECK_NO_DEVICE(FrameChannel::over(sockets.near.get()));
  checkNoDriverCall();
}

TEST_CASE("no work is done, even on host memory") {
  const Stream stream = Stream::getDefault();
  const Bytes from(16, 1);
  Bytes to(16);
  const ConstFrame src = take(ConstFrame::wrap(kSmallGray, from));
  const Frame dst = take(Frame::wrap(kSmallGray, to));
  CHECK_NO_DEVICE(stream.flush());
  CHECK_NO_DEVICE(stream.query());
  CHECK_NO_DEVICE(stream.synchronize());
  CHECK_NO_DEVICE(stream.recordEvent());
  CHECK_NO_DEVICE(stream.addCallback([] {}));
  CHECK_NO_DEVICE(dlpackStream(stream));
  CHECK_NO_DEVICE(memcpyAsync(to, from, stream));
  CHECK_NO_DEVICE(memcpyBlocking(to, from));
  CHECK_NO_DEVICE(memsetBlocking(to, 2));
  CHECK_NO_DEVICE(memcpyBlocking(dst, src));
  CHECK_NO_DEVICE(fillBlocking(dst, {.red = 1}));
  CHECK_NO_DEVICE(convert(dst, src, stream));
  CHECK_NO_DEVICE(resize(dst, src, stream));
  CHECK_NO_DEVICE(orient(dst, src, Orientation::Rotate90, stream));
  CHECK_NO_DEVICE(warpAffine(dst, src, {}, stream));
  CHECK_NO_DEVICE(gaussianBlur(dst, src, {}, stream));
  CHECK_NO_DEVICE(halveFrame(dst, src, stream));
  CHECK_NO_DEVICE(statistics({}, src, stream));
  CHECK_NO_DEVICE(histogram({}, src, stream));
  CHECK_NO_DEVICE(remap(dst, src, {}, stream));
  CHECK_NO_DEVICE(blend(dst, {{src}}, stream));
  CHECK_NO_DEVICE(drawRectangles(dst, {{}}, stream));
  CHECK_NO_DEVICE(fromTensor(dst, Buffer<float>{}, {}, stream));
  CHECK_NO_DEVICE(Recording::record([&] { return stream.addCallback([] {}); }));
  REQUIRE_OK(Frame::wrapPlanes(kSmallGray, pitched(to, {4, 4})));
  CHECK(to == Bytes(16));
  checkNoDriverCall();
}

TEST_CASE("pools and the tuning cache hold nothing") {
  CHECK(getBufferPoolCurrentSize() == 0);
  CHECK(getBufferPoolCurrentSizeByDevices().empty());
  CHECK(getHostBufferPoolCurrentSize() == 0);
  CHECK(take(MemoryPool::pinned().statistics()).reservedBytes == 0);
  REQUIRE_OK(MemoryPool::pinned().trim());
  const MemoryPool pool = MemoryPool::ofDevice();
  CHECK_NO_DEVICE(pool.statistics());
  CHECK_NO_DEVICE(pool.liveAllocations());
  CHECK_NO_DEVICE(pool.setCap(kMiB));
  CHECK_NO_DEVICE(pool.resetCap());
  CHECK_NO_DEVICE(pool.trim());
  CHECK_NO_DEVICE(TuningCache::load(TuningCache::toBlob()));
  CHECK(TuningCache::size() == 0);
  checkNoDriverCall();
}

}  // namespace
}  // namespace ferry::test

int main(int argc, char** argv) {
  ferry::test::armFault({0});
  const bool opened = ferry::listDevices().ok();
  const bool struck = ferry::test::disarmFault() == "openDevices";
  return !opened && struck ? doctest::Context(argc, argv).run() : EXIT_FAILURE;
}
