// One scenario for each capability, with every call to the backend failed in turn.

#include <algorithm>
#include <cstring>

#include "fault/faults.hpp"
#include "fault/sweep.hpp"
#include "interop/dlpack_abi.hpp"
#include "runtime/submit/encoder.hpp"
#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

constexpr std::size_t kFaultSide = 32;
constexpr std::size_t kFaultBytes = kFaultSide * kFaultSide;
constexpr FrameSpec kFaultGray{PixelFormat::Gray8, kFaultSide, kFaultSide};

struct Noise {
  Bytes noise = Random(1).bytes(kFaultBytes);
};

TEST_CASE_FIXTURE(Noise, "copies through each kind of memory, over two streams") {
  sweepFaults(noise, [&](Bytes& output) {
    FERRY_TRY_ASSIGN(const UniqueStream first, UniqueStream::create());
    FERRY_TRY_ASSIGN(const UniqueStream second, UniqueStream::create());
    FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(kFaultBytes, "buffer"));
    FERRY_TRY_ASSIGN(const auto pinned, uniqueHostBuffer<std::uint8_t>(kFaultBytes, "pinned"));
    FERRY_TRY_ASSIGN(const auto rows, uniqueBuffer2D(16 * sizeof(float), 16, "rows"));
    FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(16, 16, TexelFormat::R32F, "surface"));
    FERRY_TRY_ASSIGN(CubemapSurface cubemap, CubemapSurface::allocate(16, TexelFormat::R32F, "cubemap"));
    FERRY_TRY(memcpyAsync(buffer, noise, first));
    FERRY_TRY(memcpyAsync(rows, buffer, first));
    FERRY_TRY(memcpyAsync(surface, rows, first));
    FERRY_TRY_ASSIGN(const Event copied, first->recordEvent());
    FERRY_TRY(first->flush());
    FERRY_TRY(second->waitOnEvent(copied));
    FERRY_TRY(memcpyAsync(cubemap.face(CubeFace::NegativeY), surface, second));
    FERRY_TRY(memcpyAsync(pinned, cubemap.face(CubeFace::NegativeY), second));
    FERRY_TRY(second->addCallback([] {}));
    FERRY_TRY(first->synchronizeOnStream(second));
    FERRY_TRY(memcpyBlocking(output, pinned, first));
    return copied.elapsedSince(copied).status();
  });
}

TEST_CASE("large copies of ordinary memory") {
  const Bytes large = Random(2).bytes(kMiB + 5);
  sweepFaults(large, [&](Bytes& output) {
    FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(large.size(), "large"));
    FERRY_TRY(memcpyBlocking(buffer, large));
    return memcpyBlocking(output, buffer);
  });
}

TEST_CASE("fills, from a pool that must reclaim") {
  const MemoryPool pool = MemoryPool::ofDevice();
  REQUIRE_OK(pool.setCap(kMiB));
  sweepFaults(Bytes(kFaultBytes, 9), [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY(Device{}.freeMemoryBytes());
    for (const std::size_t bytes : {kMiB, kMiB * 3 / 4, kMiB * 3 / 4}) {
      FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(bytes, "large"));
      FERRY_TRY(memsetToZeroAsync(buffer, stream));
    }
    FERRY_TRY(pool.trim());
    FERRY_TRY_ASSIGN(Surface surface, Surface::allocate(kFaultSide / 4, kFaultSide, TexelFormat::RGBA8, "surface"));
    FERRY_TRY(fillAsync(surface, std::uint32_t{0x09090909}, stream));
    return memcpyBlocking(output, surface);
  });
  REQUIRE_OK(pool.resetCap());
}

TEST_CASE("memory in stream order, under a cap and a limit that make it wait") {
  const MemoryPool pool = MemoryPool::ofDevice();
  REQUIRE_OK(pool.setCap(2 * kMiB));
  REQUIRE_OK(pool.setPendingLimit(kMiB / 2));
  sweepFaults(Bytes(kFaultBytes, 9), [&](Bytes& output) {
    FERRY_TRY_ASSIGN(const UniqueStream first, UniqueStream::create());
    FERRY_TRY_ASSIGN(const UniqueStream second, UniqueStream::create());
    for (const auto& [bytes, stream] :
         {std::pair<std::size_t, Stream>(kMiB, first), {kMiB / 2, first}, {kMiB * 3 / 2, second}}) {
      FERRY_TRY_ASSIGN(const auto buffer, uniqueBufferAsync<std::uint8_t>(bytes, "ordered", stream));
      FERRY_TRY(memsetToZeroAsync(buffer, stream));
    }
    FERRY_TRY_ASSIGN(const auto last, uniqueBufferAsync<std::uint8_t>(kFaultBytes, "last", second));
    FERRY_TRY(memsetAsync(last, 9, second));
    return memcpyBlocking(output, last, second);
  });
  REQUIRE_OK(pool.resetCap());
  REQUIRE_OK(pool.setPendingLimit(kDefaultPendingLimitBytes));
}

TEST_CASE("streams that are dropped while busy cost a bounded number of driver calls each") {
  constexpr std::size_t kStreams = 300;
  const UniqueStream held = take(UniqueStream::create());
  Gate gate(held);
  const Event never = take(held->recordEvent());
  // A fault this far off is reached only if the calls grow with the square.
  armFault({40 * kStreams});
  for (std::size_t index = 0; index < kStreams; ++index) {
    REQUIRE_OK(take(UniqueStream::create())->waitOnEvent(never));
    take(uniqueBuffer<int>(1, "temporary"));
  }
  CHECK_FALSE(disarmFault());
  gate.open();
  REQUIRE_OK(Device{}.synchronize());
}

TEST_CASE("frames: conversion from the host, resizing, and a tensor") {
  const Bytes white(kFaultBytes * 4, 255);
  sweepFaults(Bytes(8 * 8 * 3, 255), [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY_ASSIGN(const ConstFrame rgba, ConstFrame::wrap({PixelFormat::RGBA, kFaultSide, kFaultSide}, white));
    FERRY_TRY_ASSIGN(const auto nv12,
                     uniqueFrame({PixelFormat::NV12, kFaultSide, kFaultSide}, "nv12", FrameStorage::Surfaces));
    FERRY_TRY_ASSIGN(const auto small, uniqueFrame({PixelFormat::I420, 16, 16}, "small"));
    FERRY_TRY_ASSIGN(const auto tensor, uniqueBuffer<std::uint8_t>(output.size(), "tensor"));
    FERRY_TRY(fillAsync(small, Rgba{}, stream));
    FERRY_TRY(convert(nv12, rgba, stream));
    FERRY_TRY(resize(small, nv12, stream));
    FERRY_TRY(toTensor(tensor, {small, nv12}, {.width = 4, .height = 4, .resize = {ResizeFilter::Bicubic}}, stream));
    FERRY_TRY(fromTensor(nv12, tensor, {.width = 4, .height = 4}, stream));
    FERRY_TRY_ASSIGN(const auto boxes, uniqueBuffer<float>(4, "boxes"));
    FERRY_TRY(memsetToZeroBlocking(boxes));
    FERRY_TRY(boxesToTensor(tensor, nv12, {boxes.borrow(), 1}, {.width = 4, .height = 4}, stream));
    FERRY_TRY(toTensor(tensor, {small}, {.width = 8, .height = 8}, stream));
    return memcpyBlocking(output, tensor, stream);
  });
}

TEST_CASE("frames: a turn, warps, layers and rectangles") {
  const Bytes white(kFaultBytes, 255);
  sweepFaults(white, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    const FrameSpec spec{PixelFormat::Gray8, kFaultSide, kFaultSide};
    FERRY_TRY_ASSIGN(const ConstFrame source, ConstFrame::wrap(spec, white));
    FERRY_TRY_ASSIGN(const Frame result, Frame::wrap(spec, output));
    FERRY_TRY_ASSIGN(const auto turned, uniqueFrame(spec, "turned", FrameStorage::Surfaces));
    FERRY_TRY_ASSIGN(const auto tensor, uniqueBuffer<std::uint8_t>(24, "tensor"));
    FERRY_TRY(orient(turned, source, Orientation::Rotate90, stream));
    FERRY_TRY(
        toTensor(tensor, {{turned, AffineMatrix{}}, {turned, AffineMatrix{}}}, {.width = 2, .height = 2}, stream));
    FERRY_TRY(warpAffine(result, turned, {}, stream, {.border = Border::Leave}));
    FERRY_TRY(blend(result, {{turned, 3}, {.frame = turned, .mask = source}}, stream));
    FERRY_TRY(drawRectangles(result, {{{1, 1, 9, 9}, {{1, 1, 1}, 2}}}, stream));
    return stream.synchronize();
  });
}

TEST_CASE("frames: a decoder's, a change of light, a lens table, and a detector's boxes over a copy") {
  const Bytes white(kFaultBytes, 255);
  sweepFaults(white, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    const auto decoded = std::make_shared<Bytes>(white);
    FERRY_TRY_ASSIGN(
        const ImportedFrame source,
        ImportedFrame::create({.spec = kFaultGray, .planes = {{{decoded->data(), kFaultSide}}}, .owner = decoded},
                              "decoded"));
    FERRY_TRY_ASSIGN(const Frame result, Frame::wrap(kFaultGray, output));
    FERRY_TRY_ASSIGN(const auto lit, uniqueFrame(kFaultGray, "lit"));
    FERRY_TRY_ASSIGN(const auto warped, uniqueFrame(kFaultGray, "warped"));
    FERRY_TRY_ASSIGN(const auto zeros, uniqueBuffer<float>(9, "positions and boxes"));
    FERRY_TRY(memsetToZeroAsync(zeros, stream));
    FERRY_TRY(convert(lit->tagged({.transfer = TransferFunction::SRGB}),
                      source.view().tagged({.transfer = TransferFunction::PQ}), stream));
    FERRY_TRY(remap(warped, lit, {pitched(zeros.borrow(), {2 * sizeof(SourcePosition), 2})}, stream));
    FERRY_TRY(warpPerspective(lit, warped, {}, stream));
    FERRY_TRY(blendInto(result, lit, {{source, 5}}, stream));
    FERRY_TRY(drawBoxes(result, {zeros.borrow(), 2}, {}, stream));
    FERRY_TRY(drawDeviceRectangles(result, {zeros->as<StyledBox>()}, stream));
    return stream.synchronize();
  });
}

TEST_CASE("frames: measures, a blur and a pyramid's steps") {
  const Bytes white(kFaultBytes, 255);
  sweepFaults(white, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    const FrameSpec spec{PixelFormat::Gray8, kFaultSide, kFaultSide};
    FERRY_TRY_ASSIGN(const ConstFrame source, ConstFrame::wrap(spec, white));
    FERRY_TRY_ASSIGN(const Frame result, Frame::wrap(spec, output));
    FERRY_TRY_ASSIGN(const auto blurred, uniqueFrame(spec, "blurred"));
    FERRY_TRY_ASSIGN(const auto small, uniqueFrame(halved(spec), "small"));
    FERRY_TRY_ASSIGN(const auto measures, uniqueBuffer<ChannelStatistics>(1, "measures"));
    FERRY_TRY(gaussianBlur(blurred, source, {}, stream, {.mask = source}));
    FERRY_TRY(statistics(measures.borrow(), blurred, stream));
    FERRY_TRY(histogram(measures->as<std::uint32_t>(), blurred, stream));
    FERRY_TRY(boxBlur(blurred, source, 1, stream));
    FERRY_TRY(halveFrame(small, blurred, stream));
    FERRY_TRY(doubleFrame(result, small, stream));
    return stream.synchronize();
  });
}

TEST_CASE_FIXTURE(Noise, "rasters, planned and not") {
  // Neighbouring pairs of bytes swap places, and then all is reversed.
  Bytes expected(kFaultBytes);
  std::vector<Region> swaps;
  for (std::size_t at = 0; at < kFaultBytes; ++at) {
    swaps.push_back({{}, {at ^ 2U}, {at}});
    expected[kFaultBytes - 1 - (at ^ 2U)] = noise[at];
  }
  sweepFaults(expected, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY_ASSIGN(const auto first, uniqueBuffer<std::uint8_t>(kFaultBytes, "first"));
    FERRY_TRY_ASSIGN(const auto second, uniqueBuffer<std::uint8_t>(kFaultBytes, "second"));
    FERRY_TRY(memcpyAsync(first, noise, stream));
    FERRY_TRY_ASSIGN(const RasterPlan plan, raster(second, {first}, swaps).plan());
    FERRY_TRY(plan.run(stream));
    FERRY_TRY(flip(tensorView(first, {kFaultBytes}), tensorView(second, {kFaultBytes}), 0).withFill(0).run(stream));
    return memcpyBlocking(output, first, stream);
  });
}

TEST_CASE("a ring of frames") {
  sweepFaults({0, 1, 2}, [](Bytes& output) {
    FERRY_TRY_ASSIGN(const auto host, uniqueHostBuffer<std::uint8_t>(4, "host"));
    FERRY_TRY_ASSIGN(const auto device, uniqueBuffer<std::uint8_t>(2, "device"));
    const auto upload = [&](std::size_t slot, Stream stream) {
      return memcpyAsync(device->createSubBuffer(slot), host->createSubBuffer(slot, 1), stream);
    };
    const auto download = [&](std::size_t slot, Stream stream) {
      return memcpyAsync(host->createSubBuffer(2 + slot), device->createSubBuffer(slot, 1), stream);
    };
    FERRY_TRY_ASSIGN(FrameRing ring, FrameRing::create({.slots = 2, .upload = upload, .download = download}));
    std::uint8_t next = 0;
    return ring.run(
        [&](std::size_t slot) {
          host->hostPtr()[slot] = next;
          return next++ < output.size();
        },
        [&](const FinishedFrame& frame) {
          output[frame.number] = host->hostPtr()[2 + frame.slot];
          return Status::OK();
        });
  });
}

TEST_CASE("flow between equal pictures, and a warp by it") {
  FlowSpec spec{.width = 160, .height = 128, .grid = 4, .quality = FlowQuality::Fast};
  SUBCASE("portable") { spec.engine = FlowEngine::Portable; }
  SUBCASE("hardware") { spec.engine = FlowEngine::Hardware; }
  if (const auto engine = flowCapabilities(spec.engine); !engine.ok()) {
    skip("the hardware's half: " + engine.status().toString());
    return;
  }
  const Bytes gray(spec.width * spec.height, 77);
  sweepFaults(gray, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY_ASSIGN(const ConstFrame picture, ConstFrame::wrap({spec.format, spec.width, spec.height}, gray));
    FERRY_TRY_ASSIGN(FlowSession session, FlowSession::create(spec));
    FERRY_TRY_ASSIGN(const auto motion, uniqueField<FlowVector>(spec.fieldShape(), "motion"));
    FERRY_TRY_ASSIGN(const Frame warped, Frame::wrap(picture.spec(), output));
    FERRY_TRY(session.estimate(motion, picture, picture, stream));
    FERRY_TRY(warp(warped, picture, motion, stream));
    return stream.synchronize();
  });
}

TEST_CASE_FIXTURE(Noise, "a tensor out through DLPack, and in again") {
  sweepFaults(noise, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY_ASSIGN(const auto buffer, uniqueBuffer<std::uint8_t>(kFaultBytes, "exported"));
    FERRY_TRY(memcpyAsync(buffer, noise, stream));
    FERRY_TRY_ASSIGN(DLManagedTensorVersioned* const tensor, toDLPack(buffer, stream));
    FERRY_TRY_ASSIGN(const ImportedTensor imported, ImportedTensor::fromDLPack(tensor, "imported"));
    FERRY_TRY_ASSIGN(const auto elements, imported.buffer<std::uint8_t>());
    return memcpyBlocking(output, elements, stream);
  });
}

TEST_CASE_FIXTURE(Noise, "external memory") {
  if (!exportsOrSkip()) {
    return;
  }
  sweepFaults(noise, [&](Bytes& output) {
    const Stream stream = Stream::getDefault();
    FERRY_TRY_ASSIGN(const ExternalMemory exported, ExternalMemory::allocate(kFaultBytes, "exported"));
    FERRY_TRY_ASSIGN(const ExternalMemory imported, ExternalMemory::import(exported.handle(), "imported"));
    FERRY_TRY_ASSIGN(const auto written, exported.buffer<std::uint8_t>(0, kFaultBytes));
    FERRY_TRY_ASSIGN(const auto read, imported.buffer<std::uint8_t>(0, kFaultBytes));
    FERRY_TRY(memcpyAsync(written, noise, stream));
    FERRY_TRY(imported.beginAccess(stream));
    FERRY_TRY(memcpyBlocking(output, read, stream));
    return imported.endAccess(stream);
  });
}

TEST_CASE_FIXTURE(Noise, "a frame through a channel") {
  if (!exportsOrSkip()) {
    return;
  }
  sweepFaults(noise, [&](Bytes& output) {
    const auto [near, far] = channelPair();
    FERRY_TRY_ASSIGN(SharedFrame frame, SharedFrame::allocate(kFaultGray, "shared"));
    FERRY_TRY(memcpyAsync(frame.borrow().pitchedPlane(0), noise, Stream::getDefault()));
    FERRY_TRY(near.send(std::move(frame), Stream::getDefault()));
    FERRY_TRY_ASSIGN(const SharedFrame received, far.receive(Milliseconds(20000)));
    return memcpyBlocking(output, received.borrow().pitchedPlane(0));
  });
}

// A sweep's work is too quick to show memory being reused early, so these hold the stream.

TEST_CASE("a destroyed stream that cannot be asked still keeps its memory from being reused") {
  const MemoryPool pool = MemoryPool::ofDevice();
  REQUIRE_OK(pool.trim());
  UniqueStream stream = take(UniqueStream::create());
  const Gate gate(stream);
  REQUIRE_OK(memsetToZeroAsync(take(uniqueBuffer<int>(1, "in use")), stream));
  stream.reset();
  const std::size_t before = take(pool.statistics()).driverAllocations;
  armFault({0});
  const auto next = uniqueBuffer<int>(1, "next");
  REQUIRE(disarmFault() == "recordEvent");
  REQUIRE_OK(next);
  CHECK(take(pool.statistics()).driverAllocations == before + 1);
}

TEST_CASE("work that could not be marked is waited for all the same") {
  const UniqueStream first = take(UniqueStream::create());
  const UniqueStream second = take(UniqueStream::create());
  const auto finished = std::make_shared<std::atomic<bool>>();
  delay(first);
  REQUIRE_OK(first->addCallback([finished] { *finished = true; }));
  detail::LastUse use;
  armFault({0});
  CHECK_FAILS(take(detail::Encoder::open(first)).moveHere(use), RuntimeError, kInjected);
  disarmFault();
  SUBCASE("by the host") { REQUIRE_OK(use.awaitOnHost()); }
  SUBCASE("by a stream") {
    REQUIRE_OK(take(detail::Encoder::open(second)).waitOn(use));
    REQUIRE_OK(second->synchronize());
  }
  CHECK(*finished);
}

}  // namespace
}  // namespace ferry::test
