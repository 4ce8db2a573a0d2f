#include "transfer/raster/methods.hpp"

#include <cstdlib>

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// A smaller plane leaves most of a tile idle, and stays in the cache while it is gathered.
constexpr ByteOffset kLeastTiledPlaneBytes = 2048;
/// The most that counts as a few channels.
constexpr std::int64_t kMostPackedChannels = 64;
constexpr ByteOffset kMostPackedPixelBytes = 128;
/// Shorter runs are mostly edges.
constexpr ByteOffset kLeastGatheredRunBytes = 32;
/// A gather keeps the offsets of one widest unit's parts in 32 bits, the jumps back to a row's start included.
constexpr ByteOffset kMostGatheredStride = ByteOffset{1} << 25U;
/// Shorter rows go faster several to an item.
constexpr ByteOffset kLeastPitchedRowBytes = 1024;

Technique tiledTechnique(const Shape& shape, const Crossing& crossing, ByteOffset dstBits, ByteOffset srcBits,
                         ByteOffset padding) {
  const Axis& down = shape.axes[0];
  const Axis& across = shape.axes[crossing.axis];
  const ByteOffset srcRowBytes = across.size * shape.cellBytes;
  // Rows start at their lowest address.
  srcBits |= across.srcStride < 0 ? srcRowBytes - shape.cellBytes : 0;
  srcBits |= crossing.packedSource ? (down.size - 1) * down.srcStride + srcRowBytes : srcRowBytes | down.srcStride;
  dstBits |=
      crossing.packedDestination ? across.size * across.dstStride : (shape.runBytes() + padding) | across.dstStride;
  for (std::size_t index = 1; index < shape.axes.size(); ++index) {
    dstBits |= index != crossing.axis ? shape.axes[index].dstStride : 0;
    srcBits |= index != crossing.axis ? shape.axes[index].srcStride : 0;
  }
  const bool shuffles = crossing.packedSource || crossing.packedDestination;
  return {shuffles ? Method::Shuffle : Method::Transpose, alignmentOf(shape.cellBytes),
          alignmentOf(dstBits | srcBits) == kWidestUnit};
}

/// A gather walks the cell and one axis, or two axes of single units.
bool canGather(const Shape& shape, ByteOffset unit, ByteOffset padding) {
  const std::size_t walked = std::min<std::size_t>(shape.axes.size(), shape.cellBytes == unit ? 2 : 1);
  ByteOffset run = shape.cellBytes + (shape.startsContiguous() ? 0 : padding);
  for (std::size_t index = 0; index < walked && shape.axes[index].dstStride == run; ++index) {
    const Axis& axis = shape.axes[index];
    const ByteOffset rowReach = index > 0 ? shape.axes[0].size * shape.axes[0].srcStride : 0;
    if (std::max(std::abs(axis.srcStride), std::abs(rowReach)) > kMostGatheredStride) {
      return false;
    }
    run = run * axis.size + (index == 0 && shape.startsContiguous() ? padding : 0);
  }
  if (padding > 0) {
    return !shape.startsContiguous() || shape.cellBytes == unit;
  }
  return run >= kLeastGatheredRunBytes;
}

}  // namespace

std::optional<Crossing> crossingOf(const Shape& shape, ByteOffset padding) {
  const ByteOffset cell = shape.cellBytes;
  if (!shape.startsContiguous() || cell > kWidestUnit || padding % cell != 0) {
    return std::nullopt;
  }
  const Axis& down = shape.axes[0];
  for (std::size_t index = 1; index < shape.axes.size(); ++index) {
    const Axis& across = shape.axes[index];
    if (std::abs(across.srcStride) != cell || shape.runBytes() * across.size < kLeastTiledPlaneBytes) {
      continue;
    }
    const ByteOffset dstPixel = shape.runBytes() + padding;
    const ByteOffset srcPixel = down.srcStride;
    const bool plain = across.srcStride > 0 && alignmentOf(cell) == cell;
    const bool packedDestination = plain && across.dstStride == dstPixel && dstPixel / cell <= kMostPackedChannels &&
                                   (dstPixel < kMostPackedPixelBytes || dstPixel % kWidestUnit != 0);
    const bool packedSource = plain && !packedDestination && padding == 0 && srcPixel >= across.size * cell &&
                              srcPixel % cell == 0 && srcPixel % kWidestUnit != 0 && srcPixel < kMostPackedPixelBytes;
    return Crossing{index, packedSource, packedDestination};
  }
  return std::nullopt;
}

Technique generalTechnique(const Shape& shape, ByteOffset alignment) {
  ByteOffset bits = alignment | shape.cellBytes;
  for (const Axis& axis : shape.axes) {
    bits |= axis.dstStride | axis.srcStride;
  }
  return {Method::General, alignmentOf(bits)};
}

std::optional<Technique> chooseTechnique(const Shape& shape, ByteOffset dstAlignment, ByteOffset srcAlignment,
                                         ByteOffset padding, ByteOffset fillBytes) {
  if (const std::optional<Crossing> crossing = crossingOf(shape, padding)) {
    return tiledTechnique(shape, *crossing, dstAlignment, srcAlignment, padding);
  }
  const Technique general = generalTechnique(shape, dstAlignment | srcAlignment | padding);
  // From half a widest unit on, single units run at the memory's speed.
  const bool wide = general.unitBytes >= kWidestUnit / 2;
  if (padding > 0) {
    const ByteOffset unit = std::min(general.unitBytes, kWidestUnit / 2);
    const bool pads = unit >= fillBytes && canGather(shape, unit, padding);
    return pads ? std::optional(Technique{Method::Gather, unit}) : std::nullopt;
  }
  if (shape.cellBytes >= kWidestUnit) {
    return Technique{Method::Rows, wide ? general.unitBytes : 1, wide};
  }
  return !wide && canGather(shape, general.unitBytes, 0) ? Technique{Method::Gather, general.unitBytes} : general;
}

std::optional<Technique> plainCopyOf(const Shape& shape) {
  if (shape.axes.empty()) {
    return Technique{Method::LinearCopy};
  }
  if (shape.axes.size() == 1 && shape.cellBytes >= kLeastPitchedRowBytes &&
      shape.axes[0].srcStride >= shape.cellBytes) {
    return Technique{Method::PitchedCopy};
  }
  return std::nullopt;
}

}  // namespace ferry::inline FERRY_ABI::detail
