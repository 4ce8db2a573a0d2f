#include "copy/copy_kernels.hpp"

#include "copy/chunks.hpp"
#include "copy/copy.kernel.h"
#include "launch/enqueue.hpp"

namespace ferry::detail {
namespace {

template <Rows Alignment>
Status copyTile(Queue& queue, const Area& dst, const Area& src) {
  constexpr auto kAligned = constant<Alignment>;
  if (!isImage(dst) && !isImage(src)) {
    return enqueue<kernels::copyRows>(queue, chunkRange(dst.layout, Alignment), kAligned, dst, src);
  }
  const Range range = imageChunkRange(dst.layout, Alignment);
  if (!isImage(src)) {
    return enqueue<kernels::copyToSurface>(queue, range, kAligned, dst, originOf(dst), src);
  }
  if (!isImage(dst)) {
    return enqueue<kernels::copyFromSurface>(queue, range, kAligned, dst, src, originOf(src));
  }
  return enqueue<kernels::copySurface>(queue, range, kAligned, dst, originOf(dst), src, originOf(src),
                                       static_cast<int>(dst.layout.widthBytes));
}

#include "copy/copy_kernels.inst"

}  // namespace

Status copyByKernel(Queue& queue, const Transfer& transfer) {
  const Tiling tiles = launchTiles(transfer.dst.layout);
  for (std::size_t index = 0; index < tiles.count(); ++index) {
    const Area dst = partOf(transfer.dst, tiles[index]);
    const Area src = partOf(transfer.src, tiles[index]);
    const bool aligned = rowsAreAligned(dst, kernels::ChunkBytes) && rowsAreAligned(src, kernels::ChunkBytes);
    FERRY_TRY(aligned ? copyTile<Rows::Aligned>(queue, dst, src) : copyTile<Rows::Unaligned>(queue, dst, src));
  }
  return Status::OK();
}

}  // namespace ferry::detail
