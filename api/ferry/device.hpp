#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ferry/handle_types.hpp>
#include <ferry/potential_value.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
struct Access;
}

struct DeviceLimits {
  std::size_t maxAllocationBytes = 0;
  std::size_t maxSurfaceWidth = 0;
  std::size_t maxSurfaceHeight = 0;
  std::size_t maxCubemapLength = 0;
  /// Every allocation starts at a multiple of this.
  std::size_t bufferAlignmentBytes = 0;
  /// The pitch of an allocated Buffer2D is a multiple of this.
  std::size_t pitchAlignmentBytes = 0;
};

/// What differs between devices. Branch on these, not on the backend's name.
struct DeviceCapabilities {
  /// It is a GPU, and not the host's processor.
  bool gpu = false;
  /// Buffers have addresses: `devicePtr()` and `wrap()` exist.
  bool devicePointers = kHasDevicePointers;
  /// Surfaces can hold F16 channels.
  bool halfFloats = false;
  /// A stream's priority affects scheduling. Elsewhere it is accepted and has no effect.
  bool streamPriorities = false;
  std::vector<MemoryHandleType> memoryImports{};
  /// An imported tiled image may start anywhere in its memory, and not only at 0.
  bool tiledImportOffsets = false;
  /// The type of `ExternalMemory::allocate`. Without one there are no SharedFrames either.
  std::optional<MemoryHandleType> memoryExport{};
  std::vector<SemaphoreHandleType> semaphoreImports{};
  /// OpenGL's textures and buffers are mapped in place. Elsewhere they are copied through page-locked memory.
  bool openGLSharing = false;
  /// Its memory is the host's, as on a Jetson, an integrated GPU or a processor. Its pool and the pinned pool then keep
  /// within that memory together.
  bool sharesHostMemory = false;
};

struct DeviceInfo {
  int index = 0;
  std::string name;
  /// In the 8-4-4-4-12 form, lower case.
  std::string uuid;
  std::string driverVersion;
  std::size_t totalMemoryBytes = 0;
  DeviceLimits limits;
  DeviceCapabilities capabilities;
};

/// Names a device. `Device{}` stands for whichever is the default when it is used.
class FERRY_API Device {
 public:
  constexpr Device() = default;
  /// Unchecked: a bad index is reported by the call that uses it.
  constexpr explicit Device(int index) : ref_(index) {}

  static PotentialValue<Device> byIndex(int index);
  /// In either case, and with or without dashes and NVIDIA's "GPU-" prefix.
  static PotentialValue<Device> byUuid(std::string_view uuid);
  /// As Vulkan's VkPhysicalDeviceIDProperties has it.
  static PotentialValue<Device> byUuid(std::span<const std::uint8_t, 16> uuid);
  static PotentialValue<Device> withMostFreeMemory();
  /// An index, a UUID or "most-free": the forms that the environment variable FERRY_DEVICE takes.
  static PotentialValue<Device> choose(std::string_view choice);

  PotentialValue<int> index() const;
  PotentialValue<DeviceInfo> info() const;
  /// What the driver could still hand out, not counting Ferry's cached blocks.
  PotentialValue<std::size_t> freeMemoryBytes() const;
  /// Sleeps until all work queued on the device so far is done.
  Status synchronize() const;

  bool operator==(const Device&) const = default;

 private:
  friend detail::Access;
  std::optional<int> ref_;
};

/// All devices, GPUs first. Fails, saying why, if there is none.
FERRY_API PotentialValue<std::vector<DeviceInfo>> listDevices();

/// How often this process has waited for a whole device through Ferry: `Device::synchronize`, and blocking calls
/// without a stream. In a pipeline that has started it should not grow.
FERRY_API std::size_t deviceWideWaitCount();

/// Chooses the default device of the whole process, and makes it current for this thread's native launches.
/// Until then the default is the one that FERRY_DEVICE names, or else device 0.
FERRY_API Status setDefaultBackendDevice(int index);
FERRY_API Status setDefaultBackendDevice(Device device);

/// Makes the default device current for this thread's native launches. Ferry's own calls never need it.
FERRY_API Status useDefaultBackendDevice();

}  // namespace ferry::inline FERRY_ABI
