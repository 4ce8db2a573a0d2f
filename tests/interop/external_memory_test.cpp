#include <sys/mman.h>

#include <algorithm>

#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

bool importsType(MemoryHandleType type) {
  return std::ranges::count(take(Device{}.info()).capabilities.memoryImports, type) > 0;
}

TEST_CASE("an import is the exporter's memory, as elements, rows and a frame") {
  if (!exportsOrSkip()) {
    return;
  }
  const ExternalMemory exported = take(ExternalMemory::allocate(4096, "exported"));
  const ExternalMemory memory = take(ExternalMemory::import(exported.handle(), "imported"));
  const Bytes bytes = Random(90).bytes(4096);
  REQUIRE_OK(memcpyBlocking(take(exported.buffer<std::uint8_t>()), bytes));

  CHECK(take(memory.buffer<int>(8)).numElements() == memory.byteSize() / 4 - 2);
  REQUIRE_BYTES(download(take(memory.buffer<std::uint16_t>(6, 2)), 4), {&bytes[6], &bytes[10]});
  REQUIRE_BYTES(download(take(memory.buffer2D({2, 2, 100}, 7)), 4), {bytes[7], bytes[8], bytes[107], bytes[108]});
  const Frame frame = take(memory.frame({PixelFormat::NV12, 2, 2}, {{1000, 64}, {3, 2}}));
  REQUIRE_BYTES(download(frame.pitchedPlane(0), 4), {bytes[1000], bytes[1001], bytes[1064], bytes[1065]});
  REQUIRE_BYTES(download(frame.pitchedPlane(1), 2), {bytes[3], bytes[4]});
}

TEST_CASE("an import outlives the work that is queued on it, and its views go stale") {
  if (!exportsOrSkip()) {
    return;
  }
  const UniqueStream stream = take(UniqueStream::create());
  const auto result = upload(std::vector(1000, 0));
  std::optional memory(take(ExternalMemory::allocate(4000, "brief")));
  const Buffer<int> words = take(memory->buffer<int>(0, 1000));
  REQUIRE_OK(memcpyBlocking(result, words));
  REQUIRE_OK(fillBlocking(words, 7));
  CHECK_REFUSED(words.release(), "view of 'brief'");
  Gate gate(stream);
  REQUIRE_OK(memcpyAsync(result, words, stream));
  memory.reset();
  CHECK(gate.isHolding());
  CHECK_REFUSED(fillAsync(words, 0, stream), "'brief' was already released");
  gate.open();
  CHECK(download(result) == std::vector(1000, 7));

  REQUIRE_OK(stream->synchronize());
  const std::size_t before = openDescriptors();
  REQUIRE_OK(stream->addCallback([dropped = take(ExternalMemory::allocate(1, "dropped in a callback"))] {}));
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  REQUIRE_OK(stream->synchronize());
  CHECK(openDescriptors() == before);
}

TEST_CASE("a descriptor is imported 2,000 times, stays open and leaves none behind") {
  if (!exportsOrSkip()) {
    return;
  }
  const ExternalMemory exported = take(ExternalMemory::allocate(4096, "exported"));
  const std::size_t before = openDescriptors();
  for (int round = 0; round < 2000; ++round) {
    requireImportSparesOtherFiles([&] { return take(ExternalMemory::import(exported.handle(), "again")); });
  }
  REQUIRE_OK(MemoryPool::ofDevice().trim());
  CHECK(openDescriptors() == before);
}

TEST_CASE("shared memory holds an NV12 frame as images, each with its own texel format") {
  if (!importsType(MemoryHandleType::SharedMemoryFd)) {
    skip("the device imports no shared memory");
    return;
  }
  const Bytes bytes = Random(91).bytes(96);
  const detail::Descriptor file(memfd_create("frame", MFD_CLOEXEC));
  REQUIRE(write(file.get(), bytes.data(), bytes.size()) == 96);
  std::optional memory(
      take(ExternalMemory::import({MemoryHandleType::SharedMemoryFd, file.get(), nullptr, 96}, "shared")));
  const FrameSpec spec{PixelFormat::NV12, 8, 4};
  CHECK_REFUSED(memory->tiledFrame(spec, {{0}, {96}}), "plane 1", "4x2 RG8 texels at offset 96",
                "96 bytes of 'shared'");
  CHECK_REFUSED(memory->tiledFrame(spec, {{0}, {16}}), "planes 0 and 1 overlap");
  CHECK_REFUSED(memory->tiledFrame(spec, {{0}, {33}}), "offset 33");
  const UniqueFrame frame = take(memory->tiledFrame(spec, {{64}, {16}}));
  memory.reset();

  CHECK(frame->surfacePlane(0).format() == TexelFormat::R8);
  CHECK(frame->surfacePlane(1).format() == TexelFormat::RG8);
  REQUIRE_BYTES(download(frame->surfacePlane(0), 32), {bytes.begin() + 64, bytes.end()});
  REQUIRE_OK(memsetBlocking(frame->surfacePlane(1), 9));
  Bytes chroma(16);
  REQUIRE(pread(file.get(), chroma.data(), 16, 16) == 16);
  REQUIRE_BYTES(chroma, Bytes(16, 9));
}

TEST_CASE("a closed or wrong descriptor is refused for every type, and leaks nothing") {
  const DeviceCapabilities can = take(Device{}.info()).capabilities;
  const detail::Descriptor wrong(open("/dev/null", O_RDWR | O_CLOEXEC));
  REQUIRE_OK(uniqueBuffer<int>(1, "starts the driver"));
  const std::size_t before = openDescriptors();
  for (const MemoryHandleType type :
       {MemoryHandleType::OpaqueFd, MemoryHandleType::CudaAllocationFd, MemoryHandleType::SharedMemoryFd}) {
    INFO(toString(type));
    const auto importing = [&](int fd, std::size_t bytes) {
      return ExternalMemory::import({type, fd, nullptr, bytes}, "bad");
    };
    CHECK_REFUSED(importing(-1, 4096), "ExternalMemory::import 'bad'", "descriptor -1 is not open");
    CHECK_REFUSED(importing(1'000'000, 4096), "not open");
    if (importsType(type)) {
      CHECK_REFUSED(importing(wrong.get(), 2 * kMiB), "'bad'");
      CHECK_REFUSED(importing(wrong.get(), 0), "0 bytes");
    } else {
      CHECK_FAILS(importing(wrong.get(), 4096), UnsupportedAction, toString(type));
    }
  }
  for (const SemaphoreHandleType type : {SemaphoreHandleType::BinaryFd, SemaphoreHandleType::TimelineFd}) {
    INFO(toString(type));
    CHECK_REFUSED(ExternalSemaphore::import({type, -1}, "bad"), "not open");
    if (std::ranges::count(can.semaphoreImports, type) > 0) {
      CHECK_REFUSED(ExternalSemaphore::import({type, wrong.get()}, "bad"), "'bad'", toString(type));
    } else {
      CHECK_FAILS(ExternalSemaphore::import({type, wrong.get()}, "bad"), UnsupportedAction, toString(type));
    }
  }
  if (!importsType(MemoryHandleType::NvSciBuf)) {
    CHECK_FAILS(ExternalMemory::import({MemoryHandleType::NvSciBuf, -1, &can, 16}, "bad"), UnsupportedAction,
                "NvSciBuf");
  }
  if (!can.memoryExport) {
    CHECK_FAILS(ExternalMemory::allocate(16, "none"), UnsupportedAction, "cannot export");
  }
  CHECK(openDescriptors() == before);
  CHECK_REFUSED(ExternalMemory{}.buffer<int>(), "never imported");
  CHECK_REFUSED(Stream::getDefault().wait(ExternalSemaphore{}), "never imported");
}

TEST_CASE("views that exceed an import, and tiled planes of three channels, are refused") {
  if (!exportsOrSkip()) {
    return;
  }
  const ExternalMemory memory = take(ExternalMemory::allocate(4096, "small"));
  const std::size_t bytes = memory.byteSize();
  MemoryHandle tooLarge = memory.handle();
  tooLarge.bytes *= 2;
  CHECK_REFUSED(ExternalMemory::import(tooLarge, "twice"), "'twice'");
  CHECK_REFUSED(memory.buffer<int>(bytes + 4), "'small'");
  CHECK_REFUSED(memory.buffer<int>(4, bytes / 4), "'small'");
  CHECK_REFUSED(memory.buffer<int>(2), "alignment");
  CHECK_REFUSED(memory.buffer2D({16, 2, bytes}), "do not fit", "'small'");
  CHECK_REFUSED(memory.frame({PixelFormat::NV12, 16, 16}, {{0, 16}, {bytes - 127, 16}}), "plane 1", "'small'");
  CHECK_REFUSED(memory.tiledFrame({PixelFormat::RGB, 4, 4}, {{0}}), "three channels");
  CHECK_REFUSED(memory.tiledFrame({PixelFormat::NV12, 4, 4}, {{0}}), "2 planes");
  CHECK_REFUSED(memory.surface(4, 4, {ChannelType::U8, 3}), "not 3");
  CHECK_REFUSED(memory.surface(4096, 4096, TexelFormat::R8), "4096x4096 R8", "'small'");
  CHECK_FAILS(ExternalMemory::allocate(SIZE_MAX, "huge"), OutOfResources, "'huge'");
}

}  // namespace
}  // namespace ferry::test
