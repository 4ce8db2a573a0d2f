#include "base/host/host_copy.hpp"

#include <cstring>

#include "base/host/parallel.hpp"
#include "base/layout/area.hpp"

namespace ferry::inline FERRY_ABI::detail {

void copyOnThisThread(const Area& dst, const Area& src) {
  std::byte* const to = dst.memory.address.pointer();
  const std::byte* const from = src.memory.address.pointer();
  if (isContiguous(dst) && isContiguous(src)) {
    std::memcpy(to, from, payloadBytes(dst.layout));
    return;
  }
  for (std::size_t row = 0; row < dst.layout.height; ++row) {
    std::memcpy(to + row * dst.layout.pitchBytes, from + row * src.layout.pitchBytes, dst.layout.widthBytes);
  }
}

void copyOnHost(const Area& dst, const Area& src) {
  const Tiling tiles = Tiling::bySize(dst.layout, kMiB);
  parallelFor(tiles.count(),
              [&](std::size_t index) { copyOnThisThread(partOf(dst, tiles[index]), partOf(src, tiles[index])); });
}

}  // namespace ferry::inline FERRY_ABI::detail
