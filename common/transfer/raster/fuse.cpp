#include <span>

#include "transfer/raster/pieces.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Any two pieces of one shape are evenly spaced, and a shape of their own would cost more than it saves.
constexpr std::int64_t kFewestRepeats = 4;

void reshape(Pieces& all, Piece& piece, const Simplified& grown) {
  piece.shape = all.share(grown.shape);
  piece.dstOffset += grown.dstShift;
  piece.srcOffset += grown.srcShift;
}

/// Pieces of one shape at even steps are one piece with one more axis. Gives how many of `from` the first now holds.
std::size_t fuseRepeats(Pieces& all, Piece& first, std::span<const Piece> from) {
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
    return 1;
  }
  const Shape& shape = all.shapeOf(from[0]);
  const Axis repeats{static_cast<std::int64_t>(count), stepTo(1).dstStride, stepTo(1).srcStride};
  const bool interleaves = repeats.dstStride == shape.cellBytes || repeats.dstStride == -shape.cellBytes;
  if (repeats.size < kFewestRepeats && !interleaves) {
    return 1;
  }
  const std::optional<Simplified> fused = simplify(shape.cellBytes, shape.axes, repeats);
  if (fused) {
    reshape(all, first, *fused);
  }
  return fused ? count : 1;
}

/// A piece that carries on along one axis of the piece before it, or along its cell, lengthens that.
bool fuseContinuation(Pieces& all, Piece& first, const Piece& second) {
  if (first.source != second.source) {
    return false;
  }
  const Shape& shape = all.shapeOf(first);
  const Shape& next = all.shapeOf(second);
  const auto carriesOn = [&](const Axis& axis) {
    return second.dstOffset - first.dstOffset == axis.size * axis.dstStride &&
           second.srcOffset - first.srcOffset == axis.size * axis.srcStride;
  };
  const auto* const along = std::ranges::find_if(shape.axes, carriesOn);
  const bool alongCell = carriesOn({shape.cellBytes, 1, 1});
  if (!alongCell && along == shape.axes.end()) {
    return false;
  }
  const auto index = static_cast<std::size_t>(along - shape.axes.begin());
  Shape joined = shape;
  std::int64_t& length = alongCell ? joined.cellBytes : joined.axes[index].size;
  const std::int64_t before = std::exchange(length, alongCell ? next.cellBytes : next.axes[index].size);
  if (joined != next) {
    return false;
  }
  length += before;
  reshape(all, first, simplify(joined.cellBytes, joined.axes).value_or(Simplified{}));
  return true;
}

/// In place. True if the list shrank enough for another round to be worth its time.
bool fuseOnce(Pieces& pieces) {
  std::vector<Piece>& list = pieces.list;
  std::size_t kept = 0;
  for (std::size_t next = 0; next < list.size();) {
    Piece piece = list[next];
    next += fuseRepeats(pieces, piece, std::span(list).subspan(next));
    if (kept == 0 || !fuseContinuation(pieces, list[kept - 1], piece)) {
      list[kept++] = piece;
    }
  }
  const bool shrank = kept * 4 < list.size() * 3;
  list.resize(kept);
  return shrank;
}

}  // namespace

Pieces fuse(Pieces pieces) {
  // Each round can add an axis.
  for (std::size_t round = 0; round < kMaxAxes; ++round) {
    if (!fuseOnce(pieces)) {
      break;
    }
  }
  return pieces;
}

}  // namespace ferry::inline FERRY_ABI::detail
