// A program of its own, since Vulkan is optional.

#include <algorithm>

#include "support/imports.hpp"
#include "vulkan/exchange.hpp"

namespace ferry::test {
namespace {

using tools::Producer;
using tools::VulkanDevice;

/// Null, and the test skipped, where there is none to share with.
std::unique_ptr<VulkanDevice> vulkanOrSkip(tools::Dedication dedication = tools::Dedication::WhereRequired) {
  if (std::ranges::count(take(Device{}.info()).capabilities.memoryImports, MemoryHandleType::OpaqueFd) == 0) {
    skip("the device imports no Vulkan memory");
    return nullptr;
  }
  PotentialValue<std::unique_ptr<VulkanDevice>> vulkan = VulkanDevice::open(dedication);
  if (vulkan.status().getType() == ErrType::SetupFailure) {
    skip(vulkan.status().toString());
    return nullptr;
  }
  return take(std::move(vulkan));
}

TEST_CASE("1,000 frames of Vulkan's come back grey, with each kind of semaphore and through the host") {
  const auto vulkan = vulkanOrSkip();
  if (!vulkan) {
    return;
  }
  const Producer producer = take(Producer::create(*vulkan, {322, 182}, 1000, 1000));
  CHECK_FAILS(producer.checkResults(), RuntimeError, "result 0");
  for (const SemaphoreHandleType type : take(Device{}.info()).capabilities.semaphoreImports) {
    if (type != SemaphoreHandleType::NvSciSync) {
      INFO(toString(type));
      REQUIRE_OK(exchangeInPlace(producer, type));
      REQUIRE_OK(producer.checkResults());
    }
  }
  REQUIRE_OK(exchangeThroughHost(producer));
  REQUIRE_OK(producer.checkResults());
}

TEST_CASE("images in dedicated memory come back grey too") {
  const auto vulkan = vulkanOrSkip(tools::Dedication::Always);
  if (!vulkan) {
    return;
  }
  const Producer producer = take(Producer::create(*vulkan, {322, 182}, 10, 10));
  CHECK(producer.result().memories[0].handle.dedicated);
  REQUIRE_OK(exchangeInPlace(producer, SemaphoreHandleType::BinaryFd));
  REQUIRE_OK(producer.checkResults());
}

TEST_CASE("each plane of Vulkan's NV12 frame has its own offset and texel format") {
  const auto vulkan = vulkanOrSkip();
  if (!vulkan) {
    return;
  }
  const Producer producer = take(Producer::create(*vulkan, {1280, 720}, 1, 1));
  const MemoryHandle handle = producer.planes().memories[0].handle;
  if (handle.dedicated) {
    skip("the driver keeps no two images in one allocation");
    return;
  }
  REQUIRE_OK(vulkan->submit(take(producer.recordTurns(tools::Images::ChangeHands))[0]));
  REQUIRE_OK(vulkan->finish());
  const FrameSpec spec = producer.spec(PixelFormat::NV12);
  const ExternalMemory memory = take(ExternalMemory::import(handle, "planes"));
  const PotentialValue<UniqueFrame> frame = memory.tiledFrame(spec, producer.planes().places);
  if (!take(Device{}.info()).capabilities.tiledImportOffsets) {
    CHECK_FAILS(frame, UnsupportedAction, "plane 1", "offset 0");
    return;
  }
  REQUIRE_OK(frame);
  CHECK(frame.value()->surfacePlane(0).format() == TexelFormat::R8);
  CHECK(frame.value()->surfacePlane(1).format() == TexelFormat::RG8);
  Bytes packed(spec.packedBytes());
  REQUIRE_OK(memcpyBlocking(take(Frame::wrap(spec, packed)), frame.value()));
  REQUIRE_BYTES(packed, {producer.bytesOfFrame(0).begin(), producer.bytesOfFrame(0).end()});
}

TEST_CASE("a buffer of Vulkan's is read and written in place, after its timeline allows") {
  const auto vulkan = vulkanOrSkip();
  if (!vulkan) {
    return;
  }
  const tools::ExportedBuffer shared = take(vulkan->makeBuffer(4096));
  const tools::MappedBuffer seen = take(vulkan->makeMappedBuffer(4096));
  const bool hasTimelines = take(Device{}.info()).capabilities.semaphoreImports.size() > 1;
  const tools::SharedSemaphore written =
      take(vulkan->makeSemaphore(hasTimelines ? SemaphoreHandleType::TimelineFd : SemaphoreHandleType::BinaryFd));
  VkCommandBuffer write = take(
      vulkan->record([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, shared.buffer, 0, 2048, 0x07070707); }));
  const std::uint64_t value = hasTimelines ? 5 : 0;
  const UniqueStream stream = take(UniqueStream::create());
  const auto scratch = take(uniqueBuffer<int>(1024, "loads the kernel"));
  REQUIRE_OK(memcpyBlocking(scratch->createSubBuffer(512), scratch->createSubBuffer(0, 512)));
  if (!hasTimelines) {
    REQUIRE_OK(vulkan->submit(write, {}, {written.semaphore}));
  }
  {
    // All of these are dropped while the work is pending.
    const ExternalMemory memory = take(ExternalMemory::import(shared.memory.handle, "buffer"));
    const ExternalSemaphore semaphore = take(ExternalSemaphore::import(written.handle, "written"));
    const Buffer<int> words = take(memory.buffer<int>());
    REQUIRE_OK(stream->wait(semaphore, value));
    REQUIRE_OK(memory.beginAccess(stream));
    REQUIRE_OK(memcpyAsync(words.createSubBuffer(512, 512), words.createSubBuffer(0, 512), stream));
    REQUIRE_OK(memory.endAccess(stream));
  }
  if (hasTimelines) {
    CHECK(!take(stream->query()));
    REQUIRE_OK(vulkan->submit(write, {}, {written.semaphore, value}));
  }
  REQUIRE_OK(stream->synchronize());
  const VkBufferCopy all{0, 0, 4096};
  REQUIRE_OK(vulkan->submit(take(vulkan->record(
      [&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, shared.buffer, seen.buffer, 1, &all); }))));
  REQUIRE_OK(vulkan->finish());
  REQUIRE_BYTES({seen.bytes.begin(), seen.bytes.end()}, Bytes(4096, 7));
}

TEST_CASE("Vulkan's descriptors are imported 2,000 times, stay open and leave none behind") {
  const auto vulkan = vulkanOrSkip();
  if (!vulkan) {
    return;
  }
  const MemoryHandle memory = take(vulkan->makeBuffer(4096)).memory.handle;
  const SemaphoreHandle semaphore = take(vulkan->makeSemaphore(SemaphoreHandleType::BinaryFd)).handle;
  const auto descriptorsLeftBy = [](const auto& import) {
    requireImportSparesOtherFiles(import);
    const std::size_t before = openDescriptors();
    for (int round = 0; round < 2000; ++round) {
      requireImportSparesOtherFiles(import);
    }
    return static_cast<std::ptrdiff_t>(openDescriptors() - before);
  };
  const auto importMemory = [&] {
    ExternalMemory imported = take(ExternalMemory::import(memory, "again"));
    REQUIRE_OK(imported.buffer<int>());
    return imported;
  };
  const auto importSemaphore = [&] { return take(ExternalSemaphore::import(semaphore, "again")); };
  CHECK(descriptorsLeftBy(importMemory) == 0);
  CHECK(descriptorsLeftBy(importSemaphore) == 0);

  const ExternalSemaphore binary = take(ExternalSemaphore::import(semaphore, "binary"));
  int fence = 0;
  CHECK_REFUSED(Stream::getDefault().signal(binary, 3), "'binary'", "no value 3");
  CHECK_REFUSED(Stream::getDefault().wait(binary, NvSciFence{&fence}), "'binary'", "fence");
}

}  // namespace
}  // namespace ferry::test
