#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <ferry/ferry.hpp>

namespace tools {

/// A Vulkan allocation that Ferry can import. The descriptor belongs to the VulkanDevice.
struct SharedMemory {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  ferry::MemoryHandle handle{};
};

/// Each list has an entry for every image. They lie in one allocation, unless they have dedicated ones.
struct SharedImages {
  std::vector<VkImage> images;
  std::vector<ferry::TiledPlace> places;
  std::vector<SharedMemory> memories;
};

/// When an image or a buffer gets an allocation of its own. Some drivers export no other kind.
enum class Dedication : bool { WhereRequired, Always };

struct ExportedBuffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  SharedMemory memory{};
};

struct MappedBuffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::span<std::uint8_t> bytes{};
};

struct SharedSemaphore {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  ferry::SemaphoreHandle handle{};
};

struct ImageSpec {
  VkExtent2D size;
  VkFormat format;
};

/// A semaphore, and its value if it is a timeline. Without a semaphore there is nothing to wait for or signal.
struct SemaphoreStep {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;
};

/// The Vulkan device that is Ferry's default device, with one queue. It owns all that it makes.
class VulkanDevice {
 public:
  /// Fails with SetupFailure if there is none.
  static ferry::PotentialValue<std::unique_ptr<VulkanDevice>> open(Dedication dedication = Dedication::WhereRequired);

  explicit VulkanDevice(Dedication dedication) : dedication_(dedication) {}
  VulkanDevice(const VulkanDevice&) = delete;
  VulkanDevice& operator=(const VulkanDevice&) = delete;
  ~VulkanDevice();

  ferry::PotentialValue<SharedImages> makeImages(std::span<const ImageSpec> specs);
  ferry::PotentialValue<ExportedBuffer> makeBuffer(std::size_t bytes);
  ferry::PotentialValue<MappedBuffer> makeMappedBuffer(std::size_t bytes);
  ferry::PotentialValue<SharedSemaphore> makeSemaphore(ferry::SemaphoreHandleType type);

  /// The commands may be submitted many times, and follow all that was submitted before them.
  ferry::PotentialValue<VkCommandBuffer> record(const std::function<void(VkCommandBuffer)>& commands);
  ferry::Status submit(VkCommandBuffer commands, SemaphoreStep wait = {}, SemaphoreStep signal = {});
  ferry::Status finish();

  /// Records the passing of an image, in the general layout, from Vulkan to another API or back.
  void handOver(VkCommandBuffer commands, VkImage image) const;
  void takeBack(VkCommandBuffer commands, VkImage image) const;
  /// Records its change to the general layout.
  static void initialise(VkCommandBuffer commands, VkImage image);

 private:
  ferry::Status start();
  ferry::Status choosePhysicalDevice();
  ferry::PotentialValue<VkBuffer> createBuffer(std::size_t bytes, const void* extension);
  ferry::PotentialValue<VkDeviceMemory> allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                                                 const void* extension);
  /// `owner` is the one image or buffer that it is dedicated to, if any.
  ferry::PotentialValue<SharedMemory> allocateShared(VkMemoryRequirements needs,
                                                     const VkMemoryDedicatedAllocateInfo* owner);
  ferry::PotentialValue<VkImage> createImage(const ImageSpec& spec);

  Dedication dedication_;
  VkPhysicalDevice physical_ = VK_NULL_HANDLE;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  std::uint32_t family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  /// Run last to first.
  std::vector<std::function<void()>> cleanUps_;
};

}  // namespace tools
