#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/block_pool.hpp"

// The table of live allocations, which is how handles are checked.
namespace ferry::detail {

/// Takes a block from the right pool, and lists it. An empty request takes none.
PotentialValue<MemoryRef> allocate(const BlockSpec& request, std::string_view name, Device device);

/// Lists an image over the application's memory. It counts as no bytes, and is freed instead of cached.
Area adoptImage(Address image, const backend::ImageShape& shape, std::string_view name, int device);

/// A handle that every operation rejects with this reason.
MemoryRef invalidView(MemoryKind kind, std::string reason);

/// `role` is how the message refers to the memory, such as "the destination".
Status checkLive(const MemoryRef& memory, std::string_view role);

/// For messages: the allocation's name in quotes, or what kind of foreign memory it is.
std::string nameOf(const MemoryRef& memory);

/// The whole of the image that the memory lies in; empty if it has been released.
backend::ImageShape shapeOfImage(const MemoryRef& memory);

/// The whole of the live HostBuffer that contains the address, if any.
std::optional<MemoryRef> findHostBuffer(Address address);

std::vector<LiveAllocation> liveAllocationsIn(const BlockPool& pool);

}  // namespace ferry::detail
