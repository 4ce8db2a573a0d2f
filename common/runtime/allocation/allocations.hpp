#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pool/block_pool.hpp"
#include "runtime/stream/deferred_leases.hpp"

// The table of live allocations, which is how handles are checked.
namespace ferry::inline FERRY_ABI::detail {

/// Takes a block from the right pool, and lists it. An empty request takes none.
PotentialValue<MemoryRef> allocate(const BlockSpec& request, std::string_view name, int device,
                                   const StreamOrder& order = {});

/// `release`, without its name in a failure. With a queue, only that queue's work may still use the memory.
Status releaseAfter(Queue* queue, const MemoryRef& memory);
/// Whether that would succeed.
Status checkReleasable(const MemoryRef& memory);

/// Lists memory that is no pool's as an allocation. Its release drops the lease.
MemoryRef listLeased(MemoryRef memory, std::string_view name, Lease lease, const backend::ImageShape& shape = {});

/// Lists an image over other people's memory, which `under` keeps alive. It is freed after its release and its work.
Area adoptImage(Address image, const backend::ImageShape& shape, std::string_view name, int device, Lease under = {});

/// Keeps the live allocation that the memory lies in from being reused after its release. Empty for Foreign memory.
Lease leaseOf(const MemoryRef& memory);

/// Whether it lies in a live block of a pool, and is not imported, adopted or wrapped.
bool isPooled(const MemoryRef& memory);

/// A view of the first elements, by default all that fit, or why there is none.
PotentialValue<MemoryRef> firstElementsOf(const MemoryRef& memory, std::optional<std::size_t> count,
                                          ElementType element);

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

}  // namespace ferry::inline FERRY_ABI::detail
