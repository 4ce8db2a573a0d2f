#include "transfer/copy/copy_kernels.hpp"

#include "runtime/launch/builds.hpp"
#include "runtime/launch/enqueue.hpp"
#include "transfer/copy/chunks.hpp"
#include "transfer/copy/copy.kernel.h"

namespace ferry::inline FERRY_ABI::detail {
namespace {

template <Rows Alignment>
struct CopyRows {
  static bool suits(const Area& dst, const Area& src) { return alignmentOf(dst, src) >= Alignment; }

  static Status run(Encoder& encoder, const Area& dst, const Area& src) {
    return enqueue<kernels::copyRows>(encoder, chunkRange(dst.layout, Alignment), constant<Alignment>, dst, src);
  }
};

template <Rows Alignment>
struct CopyImageChunks {
  static bool suits(const Area& dst, const Area& src) { return alignmentOf(dst, src) >= Alignment; }

  static Status run(Encoder& encoder, const Area& dst, const Area& src) {
    constexpr auto kAligned = constant<Alignment>;
    const Range range = imageChunkRange(dst.layout, Alignment);
    if (!isImage(src)) {
      return enqueue<kernels::copyToSurface>(encoder, range, kAligned, dst, originOf(dst), src);
    }
    if (!isImage(dst)) {
      return enqueue<kernels::copyFromSurface>(encoder, range, kAligned, dst, src, originOf(src));
    }
    return enqueue<kernels::copySurface>(encoder, range, kAligned, dst, originOf(dst), src, originOf(src),
                                         static_cast<int>(dst.layout.widthBytes));
  }
};

/// A template, so that it is compiled only where its list is used.
template <auto Kernel = kernels::texelsBetweenSurfaces>
struct CopyTexelsBetweenImages {
  static bool suits(const Area& dst, const Area& src) { return isImage(dst) && isImage(src); }

  static Status run(Encoder& encoder, const Area& dst, const Area& src) {
    return enqueue<Kernel>(encoder, texelRange(dst), dst, originOf(dst), src, originOf(src),
                           static_cast<int>(dst.layout.height));
  }
};

constexpr TexelFormat kAnyTexel{.channels = 0};

/// Between an image and rows.
template <TexelFormat Format>
struct CopyTexels {
  static bool suits(const Area& dst, const Area& src) {
    return (isImage(dst) ? dst : src).format == Format && rowsAreAligned(dst, Format.bytes()) &&
           rowsAreAligned(src, Format.bytes());
  }

  static Status run(Encoder& encoder, const Area& dst, const Area& src) {
    constexpr auto kUnit = constant<Format.bytes()>;
    constexpr auto kChannel = constant < Format == kAnyTexel ? 0 : Format.channelBytes() > ;
    if (isImage(dst)) {
      return enqueue<kernels::texelsToSurface>(encoder, texelRange(dst), kUnit, kChannel, dst, originOf(dst), src);
    }
    return enqueue<kernels::texelsFromSurface>(encoder, texelRange(src), kUnit, kChannel, dst, src, originOf(src));
  }
};

#include "transfer/copy/copy_kernels.inst"

using ImageCopies = std::conditional_t<backend::kMovesTexelRuns, ChunkCopies, TexelCopies>;

}  // namespace

Status copyByKernel(Encoder& encoder, const Transfer& transfer) {
  const Tiling tiles = launchTiles(transfer.dst.layout);
  for (std::size_t index = 0; index < tiles.count(); ++index) {
    const Area dst = partOf(transfer.dst, tiles[index]);
    const Area src = partOf(transfer.src, tiles[index]);
    if (isImage(dst) || isImage(src)) {
      FERRY_TRY(ImageCopies::run(encoder, dst, src));
    } else {
      FERRY_TRY(RowCopies::run(encoder, dst, src));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
