#pragma once

#include <cstddef>
#include <span>

#include <ferry/detail/memory_ref.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// Queues a fill of a checked area that is not empty, and whose rows hold whole elements.
Status enqueueFill(Encoder& encoder, Area area, std::span<const std::byte> element);

}  // namespace ferry::inline FERRY_ABI::detail
