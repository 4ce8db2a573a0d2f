// ferry-vulkan: works on a Vulkan application's frames where they lie, and times that against copies through the host.

#include <algorithm>

#include "command_line.hpp"
#include "io/errors.hpp"
#include "vulkan/exchange.hpp"

namespace tools {
namespace {

ferry::Status compare(VkExtent2D size, std::size_t frames) {
  using enum ferry::SemaphoreHandleType;
  if (size.width % 2 != 0 || size.height % 2 != 0) {
    return inputError("--width and --height", "{}x{} is not even", size.width, size.height);
  }
  FERRY_TRY_ASSIGN(const ferry::DeviceInfo device, ferry::Device{}.info());
  const auto& types = device.capabilities.semaphoreImports;
  const ferry::SemaphoreHandleType type = std::ranges::count(types, TimelineFd) > 0 ? TimelineFd : BinaryFd;
  FERRY_TRY_ASSIGN(const auto vulkan, VulkanDevice::open());

  // A few frames first, so that loading kernels and filling pools is not timed.
  FERRY_TRY_ASSIGN(const Producer warmUp, Producer::create(*vulkan, size, 4, 1));
  FERRY_TRY(exchangeInPlace(warmUp, type));
  FERRY_TRY(exchangeThroughHost(warmUp));

  FERRY_TRY_ASSIGN(const Producer producer, Producer::create(*vulkan, size, frames, 1));
  FERRY_TRY_ASSIGN(const ferry::Microseconds inPlace, exchangeInPlace(producer, type));
  FERRY_TRY(producer.checkResults());
  FERRY_TRY_ASSIGN(const ferry::Microseconds throughHost, exchangeThroughHost(producer));
  FERRY_TRY(producer.checkResults());
  fmt::print("{}x{} on {}, per frame:\n{:10.1f} us in place, with {} semaphores\n{:10.1f} us through the host\n",
             size.width, size.height, device.name, inPlace.count(), toString(type), throughHost.count());
  return ferry::Status::OK();
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) try {
  const tools::VulkanOptions options = tools::parseVulkanOptions(argc, argv);
  return tools::exitCode("ferry-vulkan", tools::compare({options.width, options.height}, options.frames));
} catch (const std::exception& exception) {
  return tools::exitCode("ferry-vulkan", exception);
}
