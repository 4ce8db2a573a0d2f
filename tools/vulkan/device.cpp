#include "vulkan/device.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace tools {
namespace {

constexpr auto kOpaqueMemory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto kOpaqueSemaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
constexpr VkPipelineStageFlags kAnyStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

ferry::Status checkVulkan(VkResult result, const char* call, ferry::ErrType type = ferry::ErrType::RuntimeError) {
  return result >= VK_SUCCESS ? ferry::Status::OK()
                              : ferry::Status(ferry::Origin::ExternalModule, type,
                                              fmt::format("{} failed with {}", call, static_cast<int>(result)));
}

#define TRY_VULKAN(function, ...) FERRY_TRY(checkVulkan(function(__VA_ARGS__), #function))

/// A struct with its type and its extension set, and zeros elsewhere.
template <typename Struct>
Struct blank(VkStructureType type, decltype(Struct::pNext) extension = nullptr) {
  Struct result{};
  result.sType = type;
  result.pNext = extension;
  return result;
}

struct Needs {
  VkMemoryRequirements memory;
  bool dedicated;
};

/// `ask` is vkGetImageMemoryRequirements2 or its twin for buffers.
template <typename Ask, typename Subject>
Needs needsOf(Ask ask, VkDevice device, const Subject& subject, Dedication dedication) {
  auto dedicated = blank<VkMemoryDedicatedRequirements>(VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS);
  auto needs = blank<VkMemoryRequirements2>(VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated);
  ask(device, &subject, &needs);
  return {needs.memoryRequirements,
          dedication == Dedication::Always || dedicated.requiresDedicatedAllocation == VK_TRUE};
}

VkMemoryDedicatedAllocateInfo dedicatedTo(VkImage image, VkBuffer buffer) {
  return {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, image, buffer};
}

void imageBarrier(VkCommandBuffer commands, VkImage image, VkImageLayout before, std::uint32_t from, std::uint32_t to) {
  const VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     kAnyAccess,
                                     kAnyAccess,
                                     before,
                                     VK_IMAGE_LAYOUT_GENERAL,
                                     from,
                                     to,
                                     image,
                                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, kAnyStage, kAnyStage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

ferry::PotentialValue<std::unique_ptr<VulkanDevice>> VulkanDevice::open(Dedication dedication) {
  auto device = std::make_unique<VulkanDevice>(dedication);
  FERRY_TRY(device->start());
  return device;
}

VulkanDevice::~VulkanDevice() {
  if (device_ != VK_NULL_HANDLE) {
    vkDeviceWaitIdle(device_);
  }
  for (const std::function<void()>& cleanUp : cleanUps_ | std::views::reverse) {
    cleanUp();
  }
  if (instance_ != VK_NULL_HANDLE) {
    vkDestroyDevice(device_, nullptr);
    vkDestroyInstance(instance_, nullptr);
  }
}

ferry::Status VulkanDevice::choosePhysicalDevice() {
  FERRY_TRY_ASSIGN(const ferry::DeviceInfo wanted, ferry::Device{}.info());
  std::array<VkPhysicalDevice, 32> devices{};
  auto count = static_cast<std::uint32_t>(devices.size());
  FERRY_TRY(checkVulkan(vkEnumeratePhysicalDevices(instance_, &count, devices.data()), "vkEnumeratePhysicalDevices",
                        ferry::ErrType::SetupFailure));
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    auto id = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    auto properties = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id);
    auto driver = blank<VkPhysicalDeviceDriverProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    id.pNext = &driver;
    vkGetPhysicalDeviceProperties2(device, &properties);
    // Memory passes only between the APIs of one driver, and Mesa may offer NVIDIA's GPU too.
    constexpr std::uint32_t kNvidia = 0x10DE;
    if (properties.properties.vendorID == kNvidia && driver.driverID != VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
      continue;
    }
    if (const auto same = ferry::Device::byUuid(id.deviceUUID);
        same.ok() && same.value() == ferry::Device(wanted.index)) {
      physical_ = device;
      return ferry::Status::OK();
    }
  }
  return {ferry::Origin::ExternalModule, ferry::ErrType::SetupFailure,
          fmt::format("no Vulkan device has the UUID of {}", wanted.name)};
}

ferry::Status VulkanDevice::start() {
  auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_2;
  auto instance = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  instance.pApplicationInfo = &application;
  FERRY_TRY(checkVulkan(vkCreateInstance(&instance, nullptr, &instance_), "no Vulkan driver: vkCreateInstance",
                        ferry::ErrType::SetupFailure));
  FERRY_TRY(choosePhysicalDevice());

  std::array<VkQueueFamilyProperties, 16> families{};
  auto count = static_cast<std::uint32_t>(families.size());
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  while (family_ + 1 < count && (families[family_].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    ++family_;
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family_, 1, &priority};
  const VkPhysicalDeviceTimelineSemaphoreFeatures timelines{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, nullptr, VK_TRUE};
  const std::array extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
  const VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  &timelines,
                                  0,
                                  1,
                                  &queue,
                                  0,
                                  nullptr,
                                  extensions.size(),
                                  extensions.data(),
                                  nullptr};
  TRY_VULKAN(vkCreateDevice, physical_, &device, nullptr, &device_);
  vkGetDeviceQueue(device_, family_, 0, &queue_);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family_};
  TRY_VULKAN(vkCreateCommandPool, device_, &pool, nullptr, &pool_);
  cleanUps_.emplace_back([this] { vkDestroyCommandPool(device_, pool_, nullptr); });
  return ferry::Status::OK();
}

ferry::PotentialValue<VkDeviceMemory> VulkanDevice::allocate(VkMemoryRequirements needs,
                                                             VkMemoryPropertyFlags properties, const void* extension) {
  VkPhysicalDeviceMemoryProperties available{};
  vkGetPhysicalDeviceMemoryProperties(physical_, &available);
  for (std::uint32_t type = 0; type < available.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) != 0 &&
        (available.memoryTypes[type].propertyFlags & properties) == properties) {
      const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, extension, needs.size, type};
      VkDeviceMemory memory = VK_NULL_HANDLE;
      TRY_VULKAN(vkAllocateMemory, device_, &allocation, nullptr, &memory);
      cleanUps_.emplace_back([this, memory] { vkFreeMemory(device_, memory, nullptr); });
      return memory;
    }
  }
  return checkVulkan(VK_ERROR_FEATURE_NOT_PRESENT, "the search for a memory type");
}

ferry::PotentialValue<SharedMemory> VulkanDevice::allocateShared(VkMemoryRequirements needs,
                                                                 const VkMemoryDedicatedAllocateInfo* owner) {
  const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, owner, kOpaqueMemory};
  SharedMemory shared{
      .handle = {.type = ferry::MemoryHandleType::OpaqueFd, .bytes = needs.size, .dedicated = owner != nullptr}};
  FERRY_TRY_ASSIGN(shared.memory, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &exported));
  const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, shared.memory, kOpaqueMemory};
  const auto getMemoryFd = reinterpret_cast<PFN_vkGetMemoryFdKHR>(vkGetDeviceProcAddr(device_, "vkGetMemoryFdKHR"));
  TRY_VULKAN(getMemoryFd, device_, &request, &shared.handle.fd);
  cleanUps_.emplace_back([fd = shared.handle.fd] { close(fd); });
  return shared;
}

ferry::PotentialValue<VkImage> VulkanDevice::createImage(const ImageSpec& spec) {
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 kOpaqueMemory};
  auto description = blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, &external);
  description.imageType = VK_IMAGE_TYPE_2D;
  description.format = spec.format;
  description.extent = {spec.size.width, spec.size.height, 1};
  description.mipLevels = description.arrayLayers = 1;
  description.samples = VK_SAMPLE_COUNT_1_BIT;
  description.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                      VK_IMAGE_USAGE_STORAGE_BIT;
  VkImage image = VK_NULL_HANDLE;
  TRY_VULKAN(vkCreateImage, device_, &description, nullptr, &image);
  cleanUps_.emplace_back([this, image] { vkDestroyImage(device_, image, nullptr); });
  return image;
}

ferry::PotentialValue<SharedImages> VulkanDevice::makeImages(std::span<const ImageSpec> specs) {
  SharedImages shared;
  std::vector<Needs> needs;
  for (const ImageSpec& spec : specs) {
    FERRY_TRY_ASSIGN(shared.images.emplace_back(), createImage(spec));
    const VkImageMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                                 shared.images.back()};
    needs.push_back(needsOf(vkGetImageMemoryRequirements2, device_, subject, dedication_));
  }
  shared.places.resize(specs.size());
  shared.memories.resize(specs.size());
  if (std::ranges::any_of(needs, &Needs::dedicated)) {
    for (std::size_t index = 0; index < specs.size(); ++index) {
      const VkMemoryDedicatedAllocateInfo owner = dedicatedTo(shared.images[index], VK_NULL_HANDLE);
      FERRY_TRY_ASSIGN(shared.memories[index], allocateShared(needs[index].memory, &owner));
    }
  } else {
    VkMemoryRequirements together{0, 1, ~0U};
    for (std::size_t index = 0; index < specs.size(); ++index) {
      const auto [size, alignment, types] = needs[index].memory;
      shared.places[index].offsetBytes = (together.size + alignment - 1) / alignment * alignment;
      together = {shared.places[index].offsetBytes + size, 1, together.memoryTypeBits & types};
    }
    FERRY_TRY_ASSIGN(const SharedMemory memory, allocateShared(together, nullptr));
    std::ranges::fill(shared.memories, memory);
  }
  for (std::size_t index = 0; index < specs.size(); ++index) {
    TRY_VULKAN(vkBindImageMemory, device_, shared.images[index], shared.memories[index].memory,
               shared.places[index].offsetBytes);
  }
  return shared;
}

ferry::PotentialValue<VkBuffer> VulkanDevice::createBuffer(std::size_t bytes, const void* extension) {
  auto description = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, extension);
  description.size = bytes;
  description.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  VkBuffer buffer = VK_NULL_HANDLE;
  TRY_VULKAN(vkCreateBuffer, device_, &description, nullptr, &buffer);
  cleanUps_.emplace_back([this, buffer] { vkDestroyBuffer(device_, buffer, nullptr); });
  return buffer;
}

ferry::PotentialValue<ExportedBuffer> VulkanDevice::makeBuffer(std::size_t bytes) {
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                  kOpaqueMemory};
  ExportedBuffer shared;
  FERRY_TRY_ASSIGN(shared.buffer, createBuffer(bytes, &external));
  const VkBufferMemoryRequirementsInfo2 subject{VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2, nullptr,
                                                shared.buffer};
  const Needs needs = needsOf(vkGetBufferMemoryRequirements2, device_, subject, dedication_);
  const VkMemoryDedicatedAllocateInfo owner = dedicatedTo(VK_NULL_HANDLE, shared.buffer);
  FERRY_TRY_ASSIGN(shared.memory, allocateShared(needs.memory, needs.dedicated ? &owner : nullptr));
  TRY_VULKAN(vkBindBufferMemory, device_, shared.buffer, shared.memory.memory, 0);
  return shared;
}

ferry::PotentialValue<MappedBuffer> VulkanDevice::makeMappedBuffer(std::size_t bytes) {
  constexpr VkMemoryPropertyFlags kOnHost =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  FERRY_TRY_ASSIGN(VkBuffer buffer, createBuffer(bytes, nullptr));
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  FERRY_TRY_ASSIGN(VkDeviceMemory memory, allocate(needs, kOnHost, nullptr));
  TRY_VULKAN(vkBindBufferMemory, device_, buffer, memory, 0);
  void* start = nullptr;
  TRY_VULKAN(vkMapMemory, device_, memory, 0, bytes, 0, &start);
  return MappedBuffer{buffer, {static_cast<std::uint8_t*>(start), bytes}};
}

ferry::PotentialValue<SharedSemaphore> VulkanDevice::makeSemaphore(ferry::SemaphoreHandleType type) {
  const bool timeline = type == ferry::SemaphoreHandleType::TimelineFd;
  const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       timeline ? VK_SEMAPHORE_TYPE_TIMELINE : VK_SEMAPHORE_TYPE_BINARY, 0};
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, &kind, kOpaqueSemaphore};
  const VkSemaphoreCreateInfo description{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
  SharedSemaphore shared{.handle = {type}};
  TRY_VULKAN(vkCreateSemaphore, device_, &description, nullptr, &shared.semaphore);
  cleanUps_.emplace_back([this, semaphore = shared.semaphore] { vkDestroySemaphore(device_, semaphore, nullptr); });
  const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, shared.semaphore,
                                        kOpaqueSemaphore};
  const auto getSemaphoreFd =
      reinterpret_cast<PFN_vkGetSemaphoreFdKHR>(vkGetDeviceProcAddr(device_, "vkGetSemaphoreFdKHR"));
  TRY_VULKAN(getSemaphoreFd, device_, &request, &shared.handle.fd);
  cleanUps_.emplace_back([fd = shared.handle.fd] { close(fd); });
  return shared;
}

ferry::PotentialValue<VkCommandBuffer> VulkanDevice::record(const std::function<void(VkCommandBuffer)>& commands) {
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer buffer = VK_NULL_HANDLE;
  TRY_VULKAN(vkAllocateCommandBuffers, device_, &one, &buffer);
  const VkCommandBufferBeginInfo reusable{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                          VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, nullptr};
  TRY_VULKAN(vkBeginCommandBuffer, buffer, &reusable);
  commands(buffer);
  const VkMemoryBarrier everything{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kAnyAccess, kAnyAccess};
  vkCmdPipelineBarrier(buffer, kAnyStage, kAnyStage | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &everything, 0, nullptr, 0,
                       nullptr);
  TRY_VULKAN(vkEndCommandBuffer, buffer);
  return buffer;
}

ferry::Status VulkanDevice::submit(VkCommandBuffer commands, SemaphoreStep wait, SemaphoreStep signal) {
  const std::uint32_t waits = wait.semaphore != VK_NULL_HANDLE ? 1 : 0;
  const std::uint32_t signals = signal.semaphore != VK_NULL_HANDLE ? 1 : 0;
  const VkTimelineSemaphoreSubmitInfo values{
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &wait.value, signals, &signal.value};
  const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           &values,
                           waits,
                           &wait.semaphore,
                           &kAnyStage,
                           1,
                           &commands,
                           signals,
                           &signal.semaphore};
  return checkVulkan(vkQueueSubmit(queue_, 1, &batch, VK_NULL_HANDLE), "vkQueueSubmit");
}

ferry::Status VulkanDevice::finish() { return checkVulkan(vkQueueWaitIdle(queue_), "vkQueueWaitIdle"); }

void VulkanDevice::handOver(VkCommandBuffer commands, VkImage image) const {
  imageBarrier(commands, image, VK_IMAGE_LAYOUT_GENERAL, family_, VK_QUEUE_FAMILY_EXTERNAL);
}

void VulkanDevice::takeBack(VkCommandBuffer commands, VkImage image) const {
  imageBarrier(commands, image, VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_EXTERNAL, family_);
}

void VulkanDevice::initialise(VkCommandBuffer commands, VkImage image) {
  imageBarrier(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED);
}

}  // namespace tools
