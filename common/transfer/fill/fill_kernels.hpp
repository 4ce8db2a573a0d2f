#pragma once

#include <cstddef>
#include <span>

#include <ferry/detail/memory_ref.hpp>

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

inline constexpr std::size_t kPatternBytes = 48;

/// Repeats the element along each row of an area on the stream's device. Its size divides kPatternBytes, or else the
/// rows are no longer than it.
Status fillByKernel(Encoder& encoder, const Area& area, std::span<const std::byte> element);

}  // namespace ferry::inline FERRY_ABI::detail
