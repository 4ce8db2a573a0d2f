#include "fill/fill_kernels.hpp"

#include <array>
#include <bit>

#include "copy/chunks.hpp"
#include "fill/fill.kernel.h"
#include "launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <Rows Alignment>
Status fillTile(Queue& queue, const Area& area, const kernels::Pattern& pattern) {
  if (!isImage(area)) {
    return enqueue<kernels::fillRows>(queue, chunkRange(area.layout, Alignment), constant<Alignment>, area, pattern);
  }
  if constexpr (backend::kMovesTexelRuns) {
    return enqueue<kernels::fillSurface>(queue, imageChunkRange(area.layout, Alignment), constant<Alignment>, area,
                                         originOf(area), static_cast<int>(area.layout.widthBytes), pattern.a);
  } else {
    return enqueue<kernels::fillTexels>(queue, texelRange(area), area, originOf(area),
                                        static_cast<int>(area.layout.height), pattern.a);
  }
}

#include "fill/fill_kernels.inst"

kernels::Pattern patternOf(std::span<const std::byte> element) {
  std::array<std::byte, kPatternBytes> bytes{};
  for (std::size_t at = 0; at < kPatternBytes; at += element.size()) {
    std::copy_n(element.begin(), std::min(element.size(), kPatternBytes - at), &bytes[at]);
  }
  return std::bit_cast<kernels::Pattern>(bytes);
}

}  // namespace

Status fillByKernel(Queue& queue, const Area& area, std::span<const std::byte> element) {
  const kernels::Pattern pattern = patternOf(element);
  const Tiling tiles = launchTiles(area.layout);
  for (std::size_t index = 0; index < tiles.count(); ++index) {
    const Area tile = partOf(area, tiles[index]);
    const bool aligned = kernels::ChunkBytes % element.size() == 0 && rowsAreAligned(tile, kernels::ChunkBytes);
    FERRY_TRY(aligned ? fillTile<Rows::Aligned>(queue, tile, pattern)
                      : fillTile<Rows::Unaligned>(queue, tile, pattern));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
