#include "vulkan/producer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace tools {
namespace {

constexpr std::size_t kFrameStepBytes = 4;

VkBufferImageCopy wholeImage(VkExtent2D size, std::size_t bufferOffset = 0) {
  return {bufferOffset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {size.width, size.height, 1}};
}

VkExtent2D halved(VkExtent2D size) { return {size.width / 2, size.height / 2}; }

void copyToImage(VkCommandBuffer commands, VkImage image, VkBuffer buffer, const VkBufferImageCopy& copy) {
  vkCmdCopyBufferToImage(commands, buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
}

void copyFromImage(VkCommandBuffer commands, VkBuffer buffer, VkImage image, const VkBufferImageCopy& copy) {
  vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &copy);
}

}  // namespace

ferry::PotentialValue<Producer> Producer::create(VulkanDevice& vulkan, VkExtent2D size, std::size_t frames,
                                                 std::size_t kept) {
  Producer producer(vulkan, size, frames, kept);
  const VkBufferCopy noise{0, 0, producer.pixels() * 3 / 2 + frames * kFrameStepBytes};
  FERRY_TRY_ASSIGN(producer.noiseOnHost_, vulkan.makeMappedBuffer(noise.size));
  std::ranges::generate(producer.noiseOnHost_.bytes,
                        [random = std::mt19937()]() mutable { return static_cast<std::uint8_t>(random()); });
  FERRY_TRY_ASSIGN(producer.noise_, vulkan.makeBuffer(noise.size));
  FERRY_TRY_ASSIGN(producer.planes_, vulkan.makeImages(std::array{ImageSpec{size, VK_FORMAT_R8_UNORM},
                                                                  ImageSpec{halved(size), VK_FORMAT_R8G8_UNORM}}));
  FERRY_TRY_ASSIGN(producer.result_, vulkan.makeImages(std::array{ImageSpec{size, VK_FORMAT_R8G8B8A8_UNORM}}));
  FERRY_TRY_ASSIGN(producer.kept_, vulkan.makeMappedBuffer((frames - producer.firstKept_) * producer.pixels() * 4));
  FERRY_TRY_ASSIGN(VkCommandBuffer setUp, vulkan.record([&](VkCommandBuffer commands) {
    vkCmdCopyBuffer(commands, producer.noiseOnHost_.buffer, producer.noise_.buffer, 1, &noise);
    for (VkImage image : {producer.planes_.images[0], producer.planes_.images[1], producer.result_.images[0]}) {
      VulkanDevice::initialise(commands, image);
    }
  }));
  FERRY_TRY(vulkan.submit(setUp));
  FERRY_TRY(vulkan.finish());
  return producer;
}

std::span<const std::uint8_t> Producer::bytesOfFrame(std::size_t frame) const {
  return noiseOnHost_.bytes.subspan(frame * kFrameStepBytes, pixels() * 3 / 2);
}

void Producer::writePlanes(VkCommandBuffer commands, std::size_t frame) const {
  copyToImage(commands, planes_.images[0], noise_.buffer, wholeImage(size_, frame * kFrameStepBytes));
  copyToImage(commands, planes_.images[1], noise_.buffer,
              wholeImage(halved(size_), frame * kFrameStepBytes + pixels()));
}

void Producer::keepResult(VkCommandBuffer commands, std::size_t frame) const {
  if (frame >= firstKept_) {
    copyFromImage(commands, kept_.buffer, result_.images[0], wholeImage(size_, (frame - firstKept_) * pixels() * 4));
  }
}

ferry::PotentialValue<std::vector<VkCommandBuffer>> Producer::recordTurns(Images images) const {
  const std::array all{planes_.images[0], planes_.images[1], result_.images[0]};
  const std::span passed = std::span(all).first(images == Images::ChangeHands ? all.size() : 0);
  std::vector<VkCommandBuffer> turns(frames_ + 1);
  for (std::size_t turn = 0; turn < turns.size(); ++turn) {
    FERRY_TRY_ASSIGN(turns[turn], vulkan_->record([&](VkCommandBuffer commands) {
      if (turn > 0) {
        std::ranges::for_each(passed, [&](VkImage image) { vulkan_->takeBack(commands, image); });
        keepResult(commands, turn - 1);
      }
      if (turn < frames_) {
        writePlanes(commands, turn);
        std::ranges::for_each(passed, [&](VkImage image) { vulkan_->handOver(commands, image); });
      }
    }));
  }
  return turns;
}

void Producer::downloadLuma(VkCommandBuffer commands, VkBuffer buffer) const {
  copyFromImage(commands, buffer, planes_.images[0], wholeImage(size_));
}

void Producer::uploadResult(VkCommandBuffer commands, VkBuffer buffer) const {
  copyToImage(commands, result_.images[0], buffer, wholeImage(size_));
}

ferry::Status Producer::checkResults() const {
  for (std::size_t frame = firstKept_; frame < frames_; ++frame) {
    const std::span result = kept_.bytes.subspan((frame - firstKept_) * pixels() * 4, pixels() * 4);
    const std::span luma = bytesOfFrame(frame);
    for (std::size_t byte = 0; byte < result.size(); ++byte) {
      if (const int wanted = byte % 4 == 3 ? 255 : luma[byte / 4]; result[byte] != wanted) {
        return {ferry::Origin::Output, ferry::ErrType::RuntimeError,
                fmt::format("byte {} of result {} is {}, not {}", byte, frame, result[byte], wanted)};
      }
    }
  }
  std::ranges::fill(kept_.bytes, 0);
  return ferry::Status::OK();
}

}  // namespace tools
