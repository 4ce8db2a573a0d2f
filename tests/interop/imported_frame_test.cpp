#include "support/frames.hpp"
#include "support/gate.hpp"

namespace ferry::test {
namespace {

/// Gray rows in device memory or the host's, with `owner` left for the test.
ForeignFrame grayAt(void* top, std::ptrdiff_t pitchBytes, std::size_t width, std::size_t height) {
  return {.spec = {PixelFormat::Gray8, width, height}, .planes = {{{top, pitchBytes}}}};
}

TEST_CASE("an imported frame is read where it lies, from the top or the bottom and past a crop") {
  Bytes memory{0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23};
  ForeignFrame foreign = grayAt(memory.data(), 4, 2, 2);
  foreign.cropLeft = foreign.cropTop = 1;
  const ImportedFrame down = take(ImportedFrame::create(foreign, "down"));
  CHECK(down.view().hostPlane(0).hostPtr() == &memory[5]);
  REQUIRE_BYTES(download(down).bytes, {11, 12, 21, 22});
  foreign.planes[0] = {&memory[8], -4};
  REQUIRE_BYTES(download(take(ImportedFrame::create(foreign, "up"))).bytes, {11, 12, 1, 2});
  CHECK_REFUSED(down.writableView(), "'down'", "read-only");
  REQUIRE_OK(Device{}.synchronize());
}

template <typename Memory>
void* addressOf(const Memory& buffer) {
  if constexpr (kHasDevicePointers) {
    return buffer.devicePtr();
  }
  return nullptr;
}

TEST_CASE("an imported frame in device memory is written in place") {
  if (!kHasDevicePointers) {
    skip("buffers have no addresses");
    return;
  }
  const UniqueBuffer<std::uint8_t> memory = upload(Bytes(6, 7));
  ForeignFrame foreign = grayAt(addressOf(memory.borrow()), 3, 2, 2);
  foreign.residence = Residence::Device;
  foreign.writable = true;
  const ImportedFrame frame = take(ImportedFrame::create(foreign, "frame"));
  CHECK(frame.view().pitchedPlane(0).wasAllocated());
  REQUIRE_OK(fillBlocking(take(frame.writableView()), {1, 1, 1}));
  REQUIRE_BYTES(download(memory), {255, 255, 7, 255, 255, 7});
}

TEST_CASE("a dropped import's views go stale at once, and its owner lasts until the queued work is done") {
  const UniqueStream stream = take(UniqueStream::create());
  auto memory = std::make_shared<Bytes>(4, 9);
  const std::weak_ptr<Bytes> watched = memory;
  ForeignFrame foreign = grayAt(memory->data(), 2, 2, 2);
  foreign.owner = std::move(memory);
  ImportedFrame frame = take(ImportedFrame::create(std::move(foreign), "camera"));
  const ConstFrame view = frame;
  const UniqueFrame copy = take(uniqueFrame(view.spec(), "copy"));
  CHECK_REFUSED(view.release(), "view of 'camera'");
  Gate gate(stream);
  frame = {};
  CHECK_REFUSED(memcpyAsync(copy, view, stream), "'camera'", "released");
  CHECK(gate.isHolding());
  CHECK_FALSE(watched.expired());
  gate.open();
  REQUIRE_OK(stream->synchronize());
  CHECK(watched.expired());
}

TEST_CASE("imports wait for a stream that has fallen far behind") {
  const UniqueStream stream = take(UniqueStream::create());
  const auto memory = std::make_shared<Bytes>(4);
  delay(stream, std::chrono::milliseconds(300));
  long mostHeld = 0;
  for (std::size_t count = 0; count < kMaxHeldFrames; ++count) {
    ForeignFrame foreign = grayAt(memory->data(), 2, 2, 2);
    foreign.owner = memory;
    foreign.maxHeld = 5;
    REQUIRE_OK(ImportedFrame::create(std::move(foreign), "frame"));
    mostHeld = std::max(mostHeld, memory.use_count() - 1);
  }
  CHECK(mostHeld <= 5);
  REQUIRE_OK(stream->synchronize());
  CHECK(memory.use_count() == 1);
}

TEST_CASE("a bad foreign frame is refused, and its owner dropped") {
  const auto memory = std::make_shared<Bytes>(64);
  const auto created = [&](ForeignFrame foreign) {
    foreign.owner = memory;
    return ImportedFrame::create(std::move(foreign), "bad");
  };
  void* const start = memory->data();
  CHECK_REFUSED(created(grayAt(nullptr, 4, 4, 4)), "'bad'", "plane 0", "cannot lie");
  CHECK_REFUSED(created(grayAt(start, 3, 4, 4)), "pitch of 3");
  CHECK_REFUSED(created(grayAt(start, PTRDIFF_MIN, 4, 4)), "cannot lie");
  CHECK_REFUSED(created(grayAt(start, 4, 0, 4)), "no picture");
  ForeignFrame nv12{.spec = {PixelFormat::NV12, 2, 2}, .planes = {{{start, 4}, {&(*memory)[32], -4}}}};
  CHECK_REFUSED(created(nv12), "all be negative");
  nv12.planes[1].pitchBytes = 4;
  nv12.cropLeft = 1;
  CHECK_REFUSED(created(nv12), "splits chroma");
  CHECK(memory.use_count() == 1);
  CHECK_REFUSED(ImportedFrame().writableView(), "never allocated");
}

}  // namespace
}  // namespace ferry::test
