#include "transfer/fill/fill_kernels.hpp"

#include <array>
#include <bit>

#include "runtime/launch/builds.hpp"
#include "runtime/launch/enqueue.hpp"
#include "transfer/copy/chunks.hpp"
#include "transfer/fill/fill.kernel.h"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct TileFill {
  Area area;
  kernels::Pattern pattern;
  /// Aligned also means that all chunks are equal.
  Rows alignment;
};

template <Rows Alignment>
struct FillRows {
  static bool suits(const TileFill& fill) { return fill.alignment >= Alignment; }

  static Status run(Encoder& encoder, const TileFill& fill) {
    return enqueue<kernels::fillRows>(encoder, chunkRange(fill.area.layout, Alignment), constant<Alignment>, fill.area,
                                      fill.pattern);
  }
};

template <Rows Alignment>
struct FillImageChunks {
  static bool suits(const TileFill& fill) { return fill.alignment >= Alignment; }

  static Status run(Encoder& encoder, const TileFill& fill) {
    const Area& area = fill.area;
    return enqueue<kernels::fillSurface>(encoder, imageChunkRange(area.layout, Alignment), constant<Alignment>, area,
                                         originOf(area), static_cast<int>(area.layout.widthBytes), fill.pattern.a);
  }
};

/// A template, so that it is compiled only where its list is used.
template <auto Kernel = kernels::fillTexels>
struct FillTexels {
  static Status run(Encoder& encoder, const TileFill& fill) {
    const Area& area = fill.area;
    return enqueue<Kernel>(encoder, texelRange(area), area, originOf(area), static_cast<int>(area.layout.height),
                           fill.pattern.a);
  }
};

#include "transfer/fill/fill_kernels.inst"

using ImageFills = std::conditional_t<backend::kMovesTexelRuns, ChunkFills, TexelFills>;

kernels::Pattern patternOf(std::span<const std::byte> element) {
  std::array<std::byte, kPatternBytes> bytes{};
  for (std::size_t at = 0; at < kPatternBytes; at += element.size()) {
    std::copy_n(element.begin(), std::min(element.size(), kPatternBytes - at), &bytes[at]);
  }
  return std::bit_cast<kernels::Pattern>(bytes);
}

}  // namespace

Status fillByKernel(Encoder& encoder, const Area& area, std::span<const std::byte> element) {
  const kernels::Pattern pattern = patternOf(element);
  const Tiling tiles = launchTiles(area.layout);
  for (std::size_t index = 0; index < tiles.count(); ++index) {
    const Area tile = partOf(area, tiles[index]);
    const bool aligned = kernels::ChunkBytes % element.size() == 0 && rowsAreAligned(tile, kernels::ChunkBytes);
    const TileFill fill{tile, pattern, Rows{aligned}};
    if (isImage(tile)) {
      FERRY_TRY(ImageFills::run(encoder, fill));
    } else {
      FERRY_TRY(RowFills::run(encoder, fill));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
