#pragma once

#include <ferry/range.hpp>

#include "base/layout/area.hpp"
#include "transfer/copy/chunks.kernel.h"
#include "transfer/copy/texels.kernel.h"

// The host's side of chunks.kernel.h and texels.kernel.h.
namespace ferry::inline FERRY_ABI::detail {

enum class Rows : bool { Unaligned, Aligned };

inline Rows alignmentOf(const Area& dst, const Area& src) {
  return Rows{rowsAreAligned(dst, kernels::ChunkBytes) && rowsAreAligned(src, kernels::ChunkBytes)};
}

/// Kernels count in ints, so huge areas take several launches. The width keeps both chunks and fill patterns in phase.
inline Tiling launchTiles(const Layout2D& layout) { return {layout, 768 * kMiB, kGiB}; }

/// An item for every chunk, and enough for the edges.
inline Range chunkRange(const Layout2D& layout, Rows rows) {
  const std::size_t chunks = layout.widthBytes / kernels::ChunkBytes;
  const std::size_t edges = std::min<std::size_t>(layout.widthBytes, kernels::MaxEdgeBytes);
  return {rows == Rows::Aligned ? chunks : std::max(chunks + 1, edges), layout.height};
}

/// An image is stored in tiles 64 bytes wide. Wider groups touch many tiles partly, and take up to twice as long.
inline Range imageChunkRange(const Layout2D& layout, Rows rows) { return chunkRange(layout, rows).grouped({8, 32}); }

inline Range texelRange(const Area& image) {
  const std::size_t pairs = divideRoundingUp<std::size_t>(image.layout.height, 2 * kernels::TexelsPerItem);
  return Range(image.layout.widthBytes / image.format.bytes(), 2 * pairs).grouped({16, 8});
}

inline kernels::TexelRun originOf(const Area& image) {
  const ByteRect place = placeInImage(image);
  return {static_cast<int>(place.xBytes),
          static_cast<int>(place.y),
          0,
          static_cast<int>(image.format.bytes()),
          static_cast<int>(image.format.channelBytes()),
          static_cast<int>(place.y / (image.layout.pitchBytes / image.format.bytes()))};
}

}  // namespace ferry::inline FERRY_ABI::detail
