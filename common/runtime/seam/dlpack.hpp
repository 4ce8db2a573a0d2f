#pragma once

#include <cstdint>

#include <ferry/dlpack.hpp>

#include "runtime/seam/core.hpp"

// The group for DLPack. Its last two functions are optional.
namespace ferry::inline FERRY_ABI::backend {

/// Its DLDeviceType for the backend's memory.
std::int32_t dlpackDeviceType();
/// The bytes that lie from `first` on, counted from a tensor's `data`, as Foreign memory. Or why they cannot be used.
PotentialValue<detail::MemoryRef> memoryOfTensor(void* data, std::int64_t first, std::size_t bytes, int device);

/// Nothing where DLPack has no streams.
DLPackStream dlpackStreamOf(StreamObject* stream);
/// Only where it has, and not for -1.
Status orderDLPackStream(DLPackStream consumer, EventObject* after);

}  // namespace ferry::inline FERRY_ABI::backend
