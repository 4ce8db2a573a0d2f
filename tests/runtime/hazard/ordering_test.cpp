#include <future>

#include "interop/dlpack_abi.hpp"
#include "runtime/hazard/hazards.hpp"
#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

void awaitCallback(Stream stream) {
  const auto reached = std::make_shared<std::promise<void>>();
  REQUIRE_OK(stream.addCallback([reached] { reached->set_value(); }));
  reached->get_future().wait();
}

/// 'image' is being written on the early stream.
struct PendingWrite : TwoStreams {
  PendingWrite() { REQUIRE_OK(memsetAsync(image, 7, early)); }

  Status read() const { return memcpyAsync(copy, image, late); }

  UniqueBuffer<std::uint8_t> copy = upload(Bytes(256, 1), "copy");
  UniqueBuffer<std::uint8_t> image = upload(Bytes(256), "image");
};

TEST_CASE_FIXTURE(PendingWrite, "a hazard names the memory, both operations and both streams, and queues nothing") {
  CHECK(read().getErrorMessage() ==
        "memcpyAsync: a wait is missing: it reads 'image' on the stream 'late', while memsetAsync may still be writing "
        "it on the stream 'early'");
  CHECK_HAZARD(memsetToZeroAsync(image, Stream::getDefault()), "on the default stream");
  const UniqueStream unnamed = take(UniqueStream::create());
  CHECK_HAZARD(memsetToZeroBlocking(image, unnamed), "memsetToZeroBlocking", "on unnamed stream ");
  CHECK(download(copy) == Bytes(256, 1));
  CHECK(download(image) == Bytes(256, 7));
}

TEST_CASE_FIXTURE(PendingWrite, "each way of waiting orders the streams") {
  const UniqueStream third = take(UniqueStream::create());
  SUBCASE("an event") { REQUIRE_OK(late->waitOnEvent(take(early->recordEvent()))); }
  SUBCASE("a stream") { REQUIRE_OK(late->synchronizeOnStream(early)); }
  SUBCASE("a stream that happens to be idle") {
    finishByLuck(early);
    REQUIRE_OK(late->synchronizeOnStream(early));
  }
  SUBCASE("a third stream, since destroyed") {
    UniqueStream relay = take(UniqueStream::create());
    REQUIRE_OK(relay->synchronizeOnStream(early));
    const Event relayed = take(relay->recordEvent());
    relay.reset();
    REQUIRE_OK(late->waitOnEvent(relayed));
  }
  SUBCASE("the host, for the stream") { REQUIRE_OK(early->synchronize()); }
  SUBCASE("the host, for an event") { REQUIRE_OK(take(early->recordEvent()).synchronize()); }
  SUBCASE("another thread") {
    REQUIRE_OK(std::async(std::launch::async, [&] { return early->synchronize(); }).get());
  }
  SUBCASE("the host, for a stream that follows") {
    REQUIRE_OK(third->synchronizeOnStream(early));
    REQUIRE_OK(third->synchronize());
  }
  SUBCASE("polling the stream") {
    while (!take(early->query())) {
    }
  }
  SUBCASE("polling an event") {
    for (const Event event = take(early->recordEvent()); !take(event.query());) {
    }
  }
  SUBCASE("a blocking call on the stream") { REQUIRE_OK(memsetToZeroBlocking(copy, early)); }
  SUBCASE("a blocking call without a stream") { REQUIRE_OK(memsetToZeroBlocking(copy)); }
  SUBCASE("a blocking call, after the stream is gone") {
    finishByLuck(early);
    early.reset();
    REQUIRE_OK(memsetToZeroBlocking(copy));
  }
  SUBCASE("a callback that has begun, and then a query of an event before it") {
    const Event before = take(early->recordEvent());
    awaitCallback(early);
    CHECK(take(before.query()));
  }
  SUBCASE("an export") {
    auto* const tensor = reinterpret_cast<detail::dlpack::Versioned*>(take(toDLPack(image, early)));
    tensor->deleter(tensor);
    finishByLuck(early);
  }
  REQUIRE_OK(read());
  CHECK(download(copy) == Bytes(256, 7));
}

TEST_CASE_FIXTURE(PendingWrite, "what only happens to wait orders nothing") {
  const Bytes ordinary(256);
  SUBCASE("a flush") { REQUIRE_OK(early->flush()); }
  SUBCASE("an event that nobody waits for") { REQUIRE_OK(early->recordEvent()); }
  SUBCASE("a wait in the wrong direction") { REQUIRE_OK(early->synchronizeOnStream(late)); }
  SUBCASE("a wait for another stream") { REQUIRE_OK(Stream::getDefault().synchronize()); }
  SUBCASE("an event from before the write") {
    const Event before = take(early->recordEvent());
    REQUIRE_OK(memsetAsync(image, 8, early));
    REQUIRE_OK(before.synchronize());
    REQUIRE_OK(late->waitOnEvent(before));
  }
  SUBCASE("an upload of ordinary memory") {
    const auto elsewhere = take(uniqueBuffer<std::uint8_t>(256, "elsewhere"));
    REQUIRE_OK(memcpyAsync(elsewhere, ordinary, early));
  }
  SUBCASE("the pool's fences") {
    REQUIRE_OK(uniqueBuffer<int>(1, "released"));
    REQUIRE_OK(MemoryPool::ofDevice().trim());
  }
  SUBCASE("a callback, since nothing says that anyone waits for it") { awaitCallback(early); }
  SUBCASE("dropping another handle to the memory") {
    REQUIRE_OK(ImportedTensor::fromDLPack(take(toDLPack(image, early, -1)), "alias"));
  }
  SUBCASE("destroying the stream") { early.reset(); }
  CHECK_HAZARD(read(), "'image'");
  REQUIRE_OK(memsetToZeroBlocking(copy));
}

TEST_CASE_FIXTURE(PendingWrite, "memory that an export keeps past its release keeps its history") {
  const auto alias = take(ImportedTensor::fromDLPack(take(toDLPack(image, early, -1)), "alias"));
  image.reset();
  CHECK_HAZARD(memcpyAsync(copy, take(alias.buffer<std::uint8_t>()), late), "reads 'alias'", "memsetAsync");
  REQUIRE_OK(early->synchronize());
}

TEST_CASE_FIXTURE(TwoStreams, "a poll that says busy orders nothing") {
  const auto image = upload(Bytes(16), "image");
  const Gate gate(early);
  REQUIRE_OK(memsetToZeroAsync(image, early));
  CHECK_FALSE(take(take(early->recordEvent()).query()));
  CHECK_FALSE(take(early->query()));
  CHECK_HAZARD(memsetToZeroAsync(image, late), "'image'");
}

TEST_CASE_FIXTURE(TwoStreams, "disjoint rectangles do not conflict, and one texel in common does") {
  Surface surface = take(Surface::allocate(32, 32, TexelFormat::RGBA8, "surface"));
  REQUIRE_OK(memsetToZeroAsync(surface.view({0, 0, 16, 16}), early));
  REQUIRE_OK(memsetToZeroAsync(surface.view({16, 0, 16, 32}), late));
  CHECK_HAZARD(memsetToZeroAsync(surface.view({15, 15, 1, 9}), late), "'surface'");

  CubemapSurface cubemap = take(CubemapSurface::allocate(8, TexelFormat::R8, "cubemap"));
  REQUIRE_OK(memsetToZeroAsync(cubemap.face(CubeFace::PositiveY), early));
  REQUIRE_OK(memsetToZeroAsync(cubemap.face(CubeFace::NegativeY), late));
  CHECK_HAZARD(memsetToZeroAsync(cubemap.face(CubeFace::PositiveY), late), "'cubemap'");

  const UniqueFrame frame = take(uniqueFrame({PixelFormat::NV12, 33, 33}, "frame"));
  const auto tensor = take(uniqueBuffer<float>(48, "tensor"));
  const auto cutOut = [&](Rect crop) { return toTensor(tensor, {{frame, crop}}, {.width = 4, .height = 4}, late); };
  REQUIRE_OK(fillBlocking(frame, Rgba{}));
  REQUIRE_OK(fillAsync(frame->crop({0, 0, 16, 33}), Rgba{}, early));
  REQUIRE_OK(cutOut({17, 1, 16, 32}));
  CHECK_HAZARD(cutOut({15, 31, 2, 2}), "'frame'");
}

TEST_CASE_FIXTURE(TwoStreams, "host memory is checked by its address, whatever it is given as") {
  const auto device = upload(Bytes(64), "device");
  const auto pinned = take(uniqueHostBuffer<std::uint8_t>(64, "pinned"));
  Bytes ordinary(64);
  REQUIRE_OK(memcpyAsync(pinned, device, early));
  CHECK_HAZARD(memcpyAsync(ordinary, pinned->hostPtr() + 63, 1, late), "reads 'pinned'");
  REQUIRE_OK(memcpyAsync(ordinary, device, early));
  CHECK_HAZARD(memsetToZeroAsync(std::span(ordinary).last(1), late), "writes (host memory)");
  REQUIRE_OK(early->synchronize());
}

TEST_CASE_FIXTURE(TwoStreams, "memory that the pool hands out again has no history") {
  const FrameSpec spec{PixelFormat::I420, 64, 64};
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  UniqueFrame frame = take(uniqueFrame(spec, "first"));
  const detail::Address address = detail::Access::ref(frame.borrow()).planes[0].memory.address;
  REQUIRE_OK(fillAsync(frame, Rgba{}, early));
  finishByLuck(early);
  REQUIRE_OK(frame.recreate(spec, "second"));
  REQUIRE(detail::Access::ref(frame.borrow()).planes[0].memory.address == address);
  REQUIRE_OK(fillAsync(frame, Rgba{}, late));
}

TEST_CASE_FIXTURE(TwoStreams,
                  "streams within a recording are checked against each other, and not against the outside") {
  const auto image = upload(Bytes(16), "image");
  REQUIRE_OK(memsetToZeroAsync(image, Stream::getDefault()));
  const auto record = [&](bool waits) {
    return Recording::record([&] {
      FERRY_TRY(memsetAsync(image, 1, early));
      FERRY_TRY(waits ? late->synchronizeOnStream(early) : Status::OK());
      return fillAsync(image, 2, late);
    });
  };
  CHECK_HAZARD(record(false), "Recording::record", "fillAsync", "memsetAsync", "'early'", "'late'");
  const Recording inner = take(record(true));
  const Recording outer = take(Recording::record([&] { return inner.replay(early); }));
  CHECK_HAZARD(outer.replay(early), "Recording::replay", "its fillAsync writes 'image'");

  // Replays follow each other of their own accord.
  REQUIRE_OK(outer.replay(Stream::getDefault()));
  REQUIRE_OK(outer.replay(early));
  REQUIRE_OK(inner.replay(late));
  CHECK_HAZARD(memsetToZeroAsync(image, early), "fillAsync in Recording::replay");
}

TEST_CASE_FIXTURE(TwoStreams,
                  "a flow session orders its own calls, and its input is the application's until the push") {
  FlowSession session = take(FlowSession::create({.width = 64, .height = 64, .engine = FlowEngine::Portable}));
  const auto field = take(uniqueField<FlowVector>(session.spec().fieldShape(), "field"));
  Frame input;
  for (int frame = 0; frame < 8; ++frame) {
    UniqueStream writer = take(UniqueStream::create());
    input = take(session.nextInput(writer));
    REQUIRE_OK(fillAsync(input, Rgba{}, writer));
    finishByLuck(writer);
    writer.reset();
    REQUIRE_OK(Event::create());  // Making a stream clears the destroyed ones away.
    REQUIRE_OK(session.push(input, late));
    REQUIRE_OK(frame == 0 ? Status::OK() : session.estimate(field, frame % 2 == 0 ? early : late));
  }
  CHECK_HAZARD(fillAsync(input, Rgba{}, Stream::getDefault()), "writes 'flow'");
  CHECK_HAZARD(memsetToZeroAsync(field->cells(), early), "FlowSession::estimate", "'field'");
}

TEST_CASE_FIXTURE(TwoStreams, "a frame is not handed to another process while another stream uses it") {
  if (!exportsOrSkip()) {
    return;
  }
  const auto [near, far] = channelPair();
  SharedFrame frame = take(SharedFrame::allocate({PixelFormat::Gray8, 8, 8}, "shared"));
  REQUIRE_OK(fillAsync(frame.borrow(), Rgba{}, early));
  CHECK_HAZARD(near.send(std::move(frame), late), "FrameChannel::send", "'shared'");
  REQUIRE_OK(near.send(std::move(frame), early));  // NOLINT(bugprone-use-after-move): a failure leaves it.
  const SharedFrame received = take(far.receive(Milliseconds(10000)));
  REQUIRE_OK(fillAsync(received.borrow(), Rgba{}, late));
}

}  // namespace
}  // namespace ferry::test
