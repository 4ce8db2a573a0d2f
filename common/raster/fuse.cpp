#include <span>

#include "raster/pieces.hpp"

namespace ferry::detail {
namespace {

/// Any two pieces of one shape are evenly spaced, and a shape of their own would cost more than it saves.
constexpr std::int64_t kFewestRepeats = 4;

/// The first piece, grown by others.
struct Fusion {
  Simplified shape;
  std::size_t pieces;
};

/// Pieces of one shape at even steps are one piece with one more axis.
std::optional<Fusion> fuseRepeats(const Pieces& all, std::span<const Piece> from) {
  const auto stepTo = [&](std::size_t index) {
    return Axis{1, from[index].dstOffset - from[index - 1].dstOffset,
                from[index].srcOffset - from[index - 1].srcOffset};
  };
  std::size_t count = 1;
  while (count < from.size() && from[count].shape == from[0].shape && from[count].source == from[0].source &&
         stepTo(count) == stepTo(1)) {
    ++count;
  }
  if (count == 1) {
    return std::nullopt;
  }
  const Shape& shape = all.shapeOf(from[0]);
  const Axis repeats{static_cast<std::int64_t>(count), stepTo(1).dstStride, stepTo(1).srcStride};
  const bool interleaves = repeats.dstStride == shape.cellBytes || repeats.dstStride == -shape.cellBytes;
  if (repeats.size < kFewestRepeats && !interleaves) {
    return std::nullopt;
  }
  const std::optional<Simplified> fused = simplify(shape.cellBytes, shape.axes, repeats);
  return fused ? std::optional(Fusion{*fused, count}) : std::nullopt;
}

/// A piece that carries on along one axis of the piece before it, or along its cell, lengthens that.
std::optional<Fusion> fuseContinuation(const Pieces& all, const Piece& first, const Piece& second) {
  if (first.source != second.source) {
    return std::nullopt;
  }
  const Shape& shape = all.shapeOf(first);
  const Shape& next = all.shapeOf(second);
  const auto carriesOn = [&](const Axis& axis) {
    return second.dstOffset - first.dstOffset == axis.size * axis.dstStride &&
           second.srcOffset - first.srcOffset == axis.size * axis.srcStride;
  };
  const auto along = std::ranges::find_if(shape.axes, carriesOn);
  const bool alongCell = carriesOn({shape.cellBytes, 1, 1});
  if (!alongCell && along == shape.axes.end()) {
    return std::nullopt;
  }
  const auto index = static_cast<std::size_t>(along - shape.axes.begin());
  Shape joined = shape;
  std::int64_t& length = alongCell ? joined.cellBytes : joined.axes[index].size;
  const std::int64_t before = std::exchange(length, alongCell ? next.cellBytes : next.axes[index].size);
  if (joined != next) {
    return std::nullopt;
  }
  length += before;
  return Fusion{simplify(joined.cellBytes, joined.axes).value_or(Simplified{}), 2};
}

/// In place. False if nothing changed.
bool fuseOnce(Pieces& pieces) {
  std::vector<Piece>& list = pieces.list;
  const auto apply = [&](Piece piece, const Fusion& fusion) {
    piece.shape = pieces.share(fusion.shape.shape);
    piece.dstOffset += fusion.shape.dstShift;
    piece.srcOffset += fusion.shape.srcShift;
    return piece;
  };
  std::size_t kept = 0;
  for (std::size_t next = 0; next < list.size();) {
    const std::optional<Fusion> repeated = fuseRepeats(pieces, std::span(list).subspan(next));
    const Piece piece = repeated ? apply(list[next], *repeated) : list[next];
    next += repeated ? repeated->pieces : 1;
    const std::optional<Fusion> continued = kept > 0 ? fuseContinuation(pieces, list[kept - 1], piece) : std::nullopt;
    if (continued) {
      list[kept - 1] = apply(list[kept - 1], *continued);
    } else {
      list[kept++] = piece;
    }
  }
  const bool changed = kept < list.size();
  list.resize(kept);
  return changed;
}

}  // namespace

Pieces fuse(Pieces pieces) {
  // Each round can add an axis.
  for (std::size_t round = 0; round < kMaxAxes && fuseOnce(pieces); ++round) {
  }
  return pieces;
}

}  // namespace ferry::detail
