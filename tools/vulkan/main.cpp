// ferry-vulkan: works on a Vulkan application's frames where they lie, and times that against copies through the host.

#include <CLI/CLI.hpp>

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
  VkExtent2D size{1920, 1080};
  std::size_t frames = 1000;
  CLI::App app(
      "Vulkan writes NV12 frames, and Ferry turns their luma into grey RGBA images: in place, and through the host.");
  app.add_option("--width", size.width)->check(CLI::Range(2, 16384))->capture_default_str();
  app.add_option("--height", size.height)->check(CLI::Range(2, 16384))->capture_default_str();
  app.add_option("--frames", frames)->check(CLI::Range(1, 100'000))->capture_default_str();
  CLI11_PARSE(app, argc, argv);
  return tools::exitCode("ferry-vulkan", tools::compare(size, frames));
} catch (const std::exception& exception) {
  return tools::exitCode("ferry-vulkan", exception);
}
