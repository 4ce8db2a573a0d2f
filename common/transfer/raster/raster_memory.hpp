#pragma once

#include <span>

#include "transfer/raster/executor.hpp"

// The checks that a raster's memory needs at every run.
namespace ferry::inline FERRY_ABI::detail {

/// All of it is live device memory on one device.
Status checkRasterMemory(const Area& dst, std::span<const Source> sources);

/// How far the source starts after the destination, if their spans share a byte.
std::optional<ByteOffset> aliasOf(const Area& dst, const Area& src);
Aliasing aliasingOf(const Area& dst, std::span<const Source> sources);

inline ByteOffset alignmentOf(const Area& area) {
  return alignmentOf(static_cast<ByteOffset>(area.memory.address.offset % kWidestUnit));
}

}  // namespace ferry::inline FERRY_ABI::detail
