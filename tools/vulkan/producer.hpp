#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "vulkan/device.hpp"

namespace tools {

/// Whether another API works on the images between Vulkan's turns.
enum class Images : bool { StayWithVulkan, ChangeHands };

/// The application's side: it makes NV12 frames in two Vulkan images, and takes the result in an RGBA image. Frame n is
/// a window, moved on a little each time, of one long run of noise.
class Producer {
 public:
  /// The size is even. The last `kept` results stay in host memory, for `checkResults`.
  static ferry::PotentialValue<Producer> create(VulkanDevice& vulkan, VkExtent2D size, std::size_t frames,
                                                std::size_t kept);

  VulkanDevice& vulkan() const { return *vulkan_; }
  ferry::FrameSpec spec(ferry::PixelFormat format) const { return {format, size_.width, size_.height}; }
  std::size_t frames() const { return frames_; }
  /// Luma, and then chroma.
  const SharedImages& planes() const { return planes_; }
  const SharedImages& result() const { return result_; }
  /// Packed.
  std::span<const std::uint8_t> bytesOfFrame(std::size_t frame) const;

  /// Turn n keeps the result of frame n - 1 and writes frame n, so there is one more turn than there are frames.
  ferry::PotentialValue<std::vector<VkCommandBuffer>> recordTurns(Images images) const;
  void downloadLuma(VkCommandBuffer commands, VkBuffer buffer) const;
  void uploadResult(VkCommandBuffer commands, VkBuffer buffer) const;

  /// Each kept result must be its frame's luma as opaque grey. It clears them.
  ferry::Status checkResults() const;

 private:
  Producer(VulkanDevice& vulkan, VkExtent2D size, std::size_t frames, std::size_t kept)
      : vulkan_(&vulkan), size_(size), frames_(frames), firstKept_(frames - std::min(kept, frames)) {}

  void writePlanes(VkCommandBuffer commands, std::size_t frame) const;
  /// Nothing, unless it is one of the last.
  void keepResult(VkCommandBuffer commands, std::size_t frame) const;
  std::size_t pixels() const { return std::size_t{size_.width} * size_.height; }

  VulkanDevice* vulkan_;
  VkExtent2D size_;
  std::size_t frames_;
  std::size_t firstKept_;
  MappedBuffer noiseOnHost_;
  ExportedBuffer noise_;
  SharedImages planes_;
  SharedImages result_;
  MappedBuffer kept_;
};

}  // namespace tools
