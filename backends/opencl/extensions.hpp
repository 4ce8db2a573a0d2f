#pragma once

#include <cstdint>

#include "driver.hpp"

// What sets one driver and device apart, with cl_khr_external_memory and cl_khr_external_semaphore, which are newer
// than the headers and loaders that Ferry needs.
namespace ferry::inline FERRY_ABI::backend {

using Property = cl_ulong;

inline constexpr Property kMemoryOpaqueFd = 0x2060;
inline constexpr Property kSemaphoreType = 0x203D;
inline constexpr Property kSemaphoreBinary = 1;
inline constexpr Property kSemaphoreOpaqueFd = 0x2055;
/// Each list of devices ends with 0.
inline constexpr Property kMemoryDevices = 0x2051;
inline constexpr Property kSemaphoreDevices = 0x2053;

struct NativeSemaphore;

/// Those of one device. What it lacks is null.
struct Extensions {
  explicit Extensions(cl_device_id id);

  bool importsMemory() const {
    return createBuffer != nullptr && createImage != nullptr && acquire != nullptr && release != nullptr;
  }
  bool importsSemaphores() const {
    return createSemaphore != nullptr && releaseSemaphore != nullptr && wait != nullptr && signal != nullptr;
  }

  bool takesNvidiaOptions = false;
  bool isPocl = false;
  bool isRusticl = false;
  /// See `expectDriverToEndAtExit`.
  bool endsAtExit = false;
  bool hasUuid = false;
  /// Whether it takes an imported image for rows, whatever its tiling.
  bool importsImagesAsLinear = false;
  std::size_t maxArgumentBytes = 0;
  /// Of a group: in all, across and down.
  std::size_t maxGroupItems = 1, maxGroupWidth = 1, maxGroupHeight = 1;

  using ChangeAccess = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);
  using UseSemaphores = cl_int (*)(cl_command_queue, cl_uint, NativeSemaphore* const*, const cl_ulong*, cl_uint,
                                   const cl_event*, cl_event*);

  cl_mem (*createBuffer)(cl_context, const Property*, cl_mem_flags, std::size_t, void*, cl_int*) = nullptr;
  cl_mem (*createImage)(cl_context, const Property*, cl_mem_flags, const cl_image_format*, const cl_image_desc*, void*,
                        cl_int*) = nullptr;
  ChangeAccess acquire = nullptr;
  ChangeAccess release = nullptr;
  NativeSemaphore* (*createSemaphore)(cl_context, const Property*, cl_int*) = nullptr;
  cl_int (*releaseSemaphore)(NativeSemaphore*) = nullptr;
  UseSemaphores wait = nullptr;
  UseSemaphores signal = nullptr;
};

const Extensions& extensionsOf(int device);

}  // namespace ferry::inline FERRY_ABI::backend
