#pragma once

#include <cstdint>
#include <string_view>

#include <ferry/detail/abi.hpp>

// The kinds of handle through which other APIs and processes share their objects. DeviceCapabilities says which a
// device takes.
namespace ferry::inline FERRY_ABI {

enum class MemoryHandleType : std::uint8_t {
  /// Vulkan's VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, from the device with the same UUID.
  OpaqueFd,
  /// From cuMemExportToShareableHandle.
  CudaAllocationFd,
  /// From memfd_create or shm_open, or an ordinary file.
  SharedMemoryFd,
  /// An NvSciBufObj, on Jetson and DRIVE.
  NvSciBuf,
};

enum class SemaphoreHandleType : std::uint8_t {
  /// Vulkan's VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT, for each of its two kinds of semaphore.
  BinaryFd,
  TimelineFd,
  /// An NvSciSyncObj, on Jetson and DRIVE.
  NvSciSync,
};

/// The enumerator's name.
FERRY_API std::string_view toString(MemoryHandleType type);
FERRY_API std::string_view toString(SemaphoreHandleType type);

}  // namespace ferry::inline FERRY_ABI
