#pragma once

#include <cuda_runtime_api.h>

#include "image.hpp"
#include "runtime/seam/external_memory.hpp"
#include "runtime/seam/semaphores.hpp"

// Ferry's handles as CUDA's. They call nothing, so the NvSci forms can be tested where there is no NvSci.
namespace ferry::inline FERRY_ABI::backend {

/// `fd` is the duplicate that the driver takes over.
inline cudaExternalMemoryHandleDesc describeMemory(const MemoryHandle& handle, int fd) {
  cudaExternalMemoryHandleDesc description{};
  if (handle.type == MemoryHandleType::NvSciBuf) {
    description.type = cudaExternalMemoryHandleTypeNvSciBuf;
    description.handle.nvSciBufObject = handle.object;
  } else {
    description.type = cudaExternalMemoryHandleTypeOpaqueFd;
    description.handle.fd = fd;
  }
  description.size = handle.bytes;
  description.flags = handle.dedicated ? cudaExternalMemoryDedicated : 0U;
  return description;
}

inline cudaExternalMemoryMipmappedArrayDesc describeImage(const ImageShape& shape, const TiledPlace& place) {
  cudaExternalMemoryMipmappedArrayDesc description{};
  description.offset = place.offsetBytes;
  description.formatDesc = channelsOf(shape.format);
  description.extent = {shape.width, shape.height, 0};
  description.flags = cudaArraySurfaceLoadStore | (place.renderTarget ? cudaArrayColorAttachment : 0U);
  description.numLevels = 1;
  return description;
}

inline cudaExternalSemaphoreHandleDesc describeSemaphore(const SemaphoreHandle& handle, int fd) {
  cudaExternalSemaphoreHandleDesc description{};
  if (handle.type == SemaphoreHandleType::NvSciSync) {
    description.type = cudaExternalSemaphoreHandleTypeNvSciSync;
    description.handle.nvSciSyncObj = handle.object;
  } else {
    description.type = handle.type == SemaphoreHandleType::TimelineFd
                           ? cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd
                           : cudaExternalSemaphoreHandleTypeOpaqueFd;
    description.handle.fd = fd;
  }
  return description;
}

/// For a wait or a signal.
template <typename Parameters>
Parameters describePoint(const SemaphorePoint& point) {
  Parameters parameters{};
  parameters.params.fence.value = point.value;
  parameters.params.nvSciSync.fence = point.fence.fence;
  return parameters;
}

}  // namespace ferry::inline FERRY_ABI::backend
