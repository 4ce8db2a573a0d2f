#pragma once

#include <cstdint>

#include <ferry/dlpack.hpp>
#include <ferry/external_memory.hpp>
#include <ferry/external_semaphore.hpp>

#include "backend.hpp"

// The seam's group for other people's handles. Each is of a type that the device's capabilities list, and a descriptor
// in it is open and stays the caller's.
namespace ferry::inline FERRY_ABI::backend {

// Memory

struct MemoryObject;

PotentialValue<MemoryObject*> importMemory(int device, const MemoryHandle& handle);
/// After all work on it, and after its images are freed.
void destroyMemory(MemoryObject* memory);
/// All of it. Called at most once.
PotentialValue<Address> mapLinear(MemoryObject* memory);
/// `freeImage` frees the result. Its packed size fits.
PotentialValue<Address> mapImage(MemoryObject* memory, const ImageShape& shape, const TiledPlace& place);

enum class Turn : bool { End, Begin };
/// For the linear mapping and the images that are alive, which `mapped` lists.
Status changeAccess(StreamObject* stream, std::span<const Address> mapped, Turn turn);

/// New memory of at least that size, as a descriptor that the caller owns and imports.
PotentialValue<MemoryHandle> createExportable(int device, std::size_t bytes);

// Semaphores

struct SemaphoreObject;

/// A timeline's value, or an NvSciSync's fence.
struct SemaphorePoint {
  std::uint64_t value = 0;
  NvSciFence fence{};
};

PotentialValue<SemaphoreObject*> importSemaphore(int device, const SemaphoreHandle& handle);
/// After all work on it.
void destroySemaphore(SemaphoreObject* semaphore);
Status enqueueWait(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point);
/// The signal is certain to be reached without a further call.
Status enqueueSignal(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& point);

// DLPack

/// Its DLDeviceType for the backend's memory.
std::int32_t dlpackDeviceType();
/// The bytes that lie from `first` on, counted from a tensor's `data`, as Foreign memory. Or why they cannot be used.
PotentialValue<detail::MemoryRef> memoryOfTensor(void* data, std::int64_t first, std::size_t bytes, int device);
/// Nothing where DLPack has no streams.
DLPackStream dlpackStreamOf(StreamObject* stream);
/// Only where it has, and not for -1.
Status orderDLPackStream(DLPackStream consumer, EventObject* after);

}  // namespace ferry::inline FERRY_ABI::backend
