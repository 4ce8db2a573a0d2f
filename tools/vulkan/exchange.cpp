#include "vulkan/exchange.hpp"

#include <chrono>

namespace tools {
namespace {

using ferry::PixelFormat;
using Clock = std::chrono::steady_clock;

/// A semaphore as both sides know it.
struct CommonSemaphore {
  static ferry::PotentialValue<CommonSemaphore> make(VulkanDevice& vulkan, ferry::SemaphoreHandleType type,
                                                     std::string_view name) {
    FERRY_TRY_ASSIGN(const SharedSemaphore shared, vulkan.makeSemaphore(type));
    FERRY_TRY_ASSIGN(const ferry::ExternalSemaphore imported, ferry::ExternalSemaphore::import(shared.handle, name));
    return CommonSemaphore{shared.semaphore, imported};
  }

  VkSemaphore forVulkan;
  ferry::ExternalSemaphore forFerry;
};

ferry::Microseconds timePerFrame(Clock::time_point start, const Producer& producer) {
  return ferry::Microseconds(Clock::now() - start) / static_cast<double>(producer.frames());
}

}  // namespace

ferry::PotentialValue<ferry::Microseconds> exchangeInPlace(const Producer& producer, ferry::SemaphoreHandleType type) {
  VulkanDevice& vulkan = producer.vulkan();
  FERRY_TRY_ASSIGN(const auto planes, ferry::ExternalMemory::import(producer.planes().memories[0].handle, "planes"));
  FERRY_TRY_ASSIGN(const auto result, ferry::ExternalMemory::import(producer.result().memories[0].handle, "result"));
  FERRY_TRY_ASSIGN(const auto luma,
                   planes.tiledFrame(producer.spec(PixelFormat::Gray8), {producer.planes().places[0]}));
  FERRY_TRY_ASSIGN(const auto grey, result.tiledFrame(producer.spec(PixelFormat::RGBA), producer.result().places));
  FERRY_TRY_ASSIGN(const CommonSemaphore written, CommonSemaphore::make(vulkan, type, "written"));
  FERRY_TRY_ASSIGN(const CommonSemaphore converted, CommonSemaphore::make(vulkan, type, "converted"));
  FERRY_TRY_ASSIGN(const std::vector<VkCommandBuffer> turns, producer.recordTurns(Images::ChangeHands));
  FERRY_TRY_ASSIGN(const ferry::UniqueStream stream, ferry::UniqueStream::create());

  const Clock::time_point start = Clock::now();
  SemaphoreStep lastConverted;
  for (std::size_t frame = 0; frame < producer.frames(); ++frame) {
    const std::uint64_t value = type == ferry::SemaphoreHandleType::TimelineFd ? frame + 1 : 0;
    FERRY_TRY(vulkan.submit(turns[frame], lastConverted, {written.forVulkan, value}));

    FERRY_TRY(stream->wait(written.forFerry, value));
    FERRY_TRY(planes.beginAccess(stream));
    FERRY_TRY(result.beginAccess(stream));
    FERRY_TRY(ferry::convert(grey, luma, stream));
    FERRY_TRY(planes.endAccess(stream));
    FERRY_TRY(result.endAccess(stream));
    FERRY_TRY(stream->signal(converted.forFerry, value));
    lastConverted = {converted.forVulkan, value};
  }
  FERRY_TRY(vulkan.submit(turns.back(), lastConverted));
  FERRY_TRY(stream->synchronize());
  FERRY_TRY(vulkan.finish());
  return timePerFrame(start, producer);
}

ferry::PotentialValue<ferry::Microseconds> exchangeThroughHost(const Producer& producer) {
  VulkanDevice& vulkan = producer.vulkan();
  const ferry::FrameSpec lumaSpec = producer.spec(PixelFormat::Gray8);
  const ferry::FrameSpec greySpec = producer.spec(PixelFormat::RGBA);
  FERRY_TRY_ASSIGN(const MappedBuffer lumaBytes, vulkan.makeMappedBuffer(lumaSpec.packedBytes()));
  FERRY_TRY_ASSIGN(const MappedBuffer greyBytes, vulkan.makeMappedBuffer(greySpec.packedBytes()));
  FERRY_TRY_ASSIGN(const ferry::Frame luma, ferry::Frame::wrap(lumaSpec, lumaBytes.bytes));
  FERRY_TRY_ASSIGN(const ferry::Frame grey, ferry::Frame::wrap(greySpec, greyBytes.bytes));
  FERRY_TRY_ASSIGN(VkCommandBuffer download,
                   vulkan.record([&](VkCommandBuffer commands) { producer.downloadLuma(commands, lumaBytes.buffer); }));
  FERRY_TRY_ASSIGN(VkCommandBuffer upload,
                   vulkan.record([&](VkCommandBuffer commands) { producer.uploadResult(commands, greyBytes.buffer); }));
  FERRY_TRY_ASSIGN(const std::vector<VkCommandBuffer> turns, producer.recordTurns(Images::StayWithVulkan));
  FERRY_TRY_ASSIGN(const ferry::UniqueStream stream, ferry::UniqueStream::create());

  const Clock::time_point start = Clock::now();
  for (std::size_t frame = 0; frame < producer.frames(); ++frame) {
    FERRY_TRY(vulkan.submit(turns[frame]));
    FERRY_TRY(vulkan.submit(download));
    FERRY_TRY(vulkan.finish());
    FERRY_TRY(ferry::convert(grey, luma, stream));
    FERRY_TRY(stream->synchronize());
    FERRY_TRY(vulkan.submit(upload));
  }
  FERRY_TRY(vulkan.submit(turns.back()));
  FERRY_TRY(vulkan.finish());
  return timePerFrame(start, producer);
}

}  // namespace tools
