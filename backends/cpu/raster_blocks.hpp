#pragma once

#include <cstddef>

#include "base/layout/shape.hpp"

// The loops that move one block of a raster on the CPU.
namespace ferry::inline FERRY_ABI::backend {

/// Cells along two axes, of which `inner` is the closer in the destination.
struct CellBlock {
  std::byte* dst;
  const std::byte* src;
  detail::ByteOffset cellBytes;
  detail::Axis inner;
  detail::Axis outer;
};

using BlockMover = void (*)(const CellBlock&);

/// For any strides, one cell at a time.
BlockMover cellMover(detail::ByteOffset cellBytes);

/// For blocks of a plane whose inner axis is contiguous in the destination, and whose outer axis is in the source,
/// forwards. A block has all of an axis that is only a few channels long.
BlockMover crossingMover(detail::ByteOffset cellBytes, const detail::Axis& inner, const detail::Axis& outer);

/// The same for a result that is too large to stay in the cache, or null where that is no faster.
BlockMover streamingMover(detail::ByteOffset cellBytes, const detail::Axis& inner, const detail::Axis& outer);

}  // namespace ferry::inline FERRY_ABI::backend
