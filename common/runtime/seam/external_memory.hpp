#pragma once

#include <span>

#include <ferry/external_memory.hpp>

#include "runtime/seam/core.hpp"

// The group for other APIs' and processes' memory. A handle is of a type that the device's capabilities list, and a
// descriptor in it is open and stays the caller's.
namespace ferry::inline FERRY_ABI::backend {

struct MemoryObject;

PotentialValue<MemoryObject*> importMemory(int device, const MemoryHandle& handle);
/// After all work on it, and after its images are freed.
void destroyMemory(MemoryObject* memory);
/// All of it. Called at most once.
PotentialValue<Address> mapLinear(MemoryObject* memory);
/// `freeImage` frees the result. Its packed size fits.
PotentialValue<Address> mapImage(MemoryObject* memory, const ImageShape& shape, const TiledPlace& place);

enum class AccessChange : bool { End, Begin };
/// For the linear mapping and the images that are alive, which `mapped` lists.
Status changeAccess(StreamObject* stream, std::span<const Address> mapped, AccessChange change);

/// New memory of at least that size, as a descriptor that the caller owns and imports.
PotentialValue<MemoryHandle> createExportable(int device, std::size_t bytes);

}  // namespace ferry::inline FERRY_ABI::backend
