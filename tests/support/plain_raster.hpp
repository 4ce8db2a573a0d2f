#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <ferry/raster.hpp>

// What a raster means, as plain loops.
namespace ferry::test {

/// Calls `visit(dstElement, srcElement)` for every element of the region.
template <typename Visit>
void forEachElement(const Region& region, const Visit& visit, std::size_t axis = 0, std::int64_t dst = 0,
                    std::int64_t src = 0) {
  if (axis == region.size.size()) {
    visit(region.dst.offset + static_cast<std::size_t>(dst), region.src.offset + static_cast<std::size_t>(src));
    return;
  }
  for (std::int64_t index = 0; index < static_cast<std::int64_t>(region.size[axis]); ++index) {
    forEachElement(region, visit, axis + 1, dst + index * region.dst.strides[axis],
                   src + index * region.src.strides[axis]);
  }
}

inline void copyPlainly(const Region& region, std::size_t elementBytes, void* dst, const void* src) {
  forEachElement(region, [&](std::size_t to, std::size_t from) {
    std::memcpy(static_cast<char*>(dst) + to * elementBytes, static_cast<const char*>(src) + from * elementBytes,
                elementBytes);
  });
}

}  // namespace ferry::test
