#pragma once

#include <cstddef>
#include <span>

#include <ferry/detail/memory_ref.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Queue;

/// Queues a fill of a checked area that is not empty, and whose rows hold whole elements.
Status enqueueFill(Queue& queue, Area area, std::span<const std::byte> element);

}  // namespace ferry::inline FERRY_ABI::detail
