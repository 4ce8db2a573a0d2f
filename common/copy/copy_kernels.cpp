#include "copy/copy_kernels.hpp"

#include <array>

#include "copy/chunks.hpp"
#include "copy/copy.kernel.h"
#include "launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <int Unit, int Channel>
[[maybe_unused]] Status copyTexels(Queue& queue, const Area& dst, const Area& src) {
  if (isImage(dst)) {
    return enqueue<kernels::texelsToSurface>(queue, texelRange(dst), constant<Unit>, constant<Channel>, dst,
                                             originOf(dst), src);
  }
  return enqueue<kernels::texelsFromSurface>(queue, texelRange(src), constant<Unit>, constant<Channel>, dst, src,
                                             originOf(src));
}

template <Rows Alignment>
Status copyWithImage(Queue& queue, const Area& dst, const Area& src) {
  if constexpr (backend::kMovesTexelRuns) {
    constexpr auto kAligned = constant<Alignment>;
    const Range range = imageChunkRange(dst.layout, Alignment);
    if (!isImage(src)) {
      return enqueue<kernels::copyToSurface>(queue, range, kAligned, dst, originOf(dst), src);
    }
    if (!isImage(dst)) {
      return enqueue<kernels::copyFromSurface>(queue, range, kAligned, dst, src, originOf(src));
    }
    return enqueue<kernels::copySurface>(queue, range, kAligned, dst, originOf(dst), src, originOf(src),
                                         static_cast<int>(dst.layout.widthBytes));
  } else if (isImage(dst) && isImage(src)) {
    return enqueue<kernels::texelsBetweenSurfaces>(queue, texelRange(dst), dst, originOf(dst), src, originOf(src),
                                                   static_cast<int>(dst.layout.height));
  } else {
    // By channel type, U8 or U16, and then by 1, 2 or 4 channels.
    constexpr std::array kAligned{std::array{copyTexels<1, 1>, copyTexels<2, 1>, copyTexels<4, 1>},
                                  std::array{copyTexels<2, 2>, copyTexels<4, 2>, copyTexels<8, 2>}};
    const TexelFormat format = (isImage(dst) ? dst : src).format;
    if (rowsAreAligned(dst, format.bytes()) && rowsAreAligned(src, format.bytes())) {
      return kAligned[format.channelBytes() - 1][static_cast<std::size_t>(format.channels / 2)](queue, dst, src);
    }
    return copyTexels<0, 0>(queue, dst, src);
  }
}

template <Rows Alignment>
Status copyTile(Queue& queue, const Area& dst, const Area& src) {
  if (isImage(dst) || isImage(src)) {
    return copyWithImage<Alignment>(queue, dst, src);
  }
  return enqueue<kernels::copyRows>(queue, chunkRange(dst.layout, Alignment), constant<Alignment>, dst, src);
}

#include "copy/copy_kernels.inst"

}  // namespace

Status copyByKernel(Queue& queue, const Transfer& transfer) {
  const Tiling tiles = launchTiles(transfer.dst.layout);
  for (std::size_t index = 0; index < tiles.count(); ++index) {
    const Area dst = partOf(transfer.dst, tiles[index]);
    const Area src = partOf(transfer.src, tiles[index]);
    const bool aligned = alignmentOf(dst, src) == Rows::Aligned;
    FERRY_TRY(aligned ? copyTile<Rows::Aligned>(queue, dst, src) : copyTile<Rows::Unaligned>(queue, dst, src));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
