#include <algorithm>
#include <deque>

#include "core/errors.hpp"
#include "raster/collisions.hpp"
#include "raster/pieces.hpp"
#include "raster/reach.hpp"

namespace ferry::detail {
namespace {

/// A step takes a few nanoseconds.
Effort effortFor(std::size_t pieces) { return Effort((1 << 25) + 512 * static_cast<std::int64_t>(pieces)); }

Status checkAxes(const Region& region) {
  const std::size_t rank = region.size.sizeGiven();
  if (rank > kMaxAxes) {
    return invalid("it has {} axes, and the most is {}", rank, kMaxAxes);
  }
  if (region.dst.strides.sizeGiven() != rank || region.src.strides.sizeGiven() != rank) {
    return invalid("it has {} sizes, {} destination strides and {} source strides", rank,
                   region.dst.strides.sizeGiven(), region.src.strides.sizeGiven());
  }
  return Status::OK();
}

/// `source` is absent for the destination.
Status checkBounds(const Extents& size, const Placement& placement, std::size_t elements,
                   std::optional<std::size_t> source) {
  const std::optional<ElementReach> reach = reachOf(size, placement);
  if (reach && reach->liesIn(elements)) {
    return Status::OK();
  }
  const std::string buffer = source ? fmt::format("source {}", *source) : "the destination";
  if (!reach) {
    return invalid("its offsets in {} overflow 64 bits", buffer);
  }
  return invalid("it {} elements {} to {}, and {} has {}", source ? "reads" : "writes", reach->lowest, reach->highest,
                 buffer, elements);
}

/// The region is in bounds.
Simplified simplifyRegion(const Region& region, ByteOffset elementBytes) {
  PerAxis<Axis> axes;
  for (std::size_t axis = 0; axis < region.size.size(); ++axis) {
    if (region.size[axis] > 1) {
      axes.push_back({static_cast<std::int64_t>(region.size[axis]), region.dst.strides[axis] * elementBytes,
                      region.src.strides[axis] * elementBytes});
    }
  }
  return simplify(elementBytes, axes).value_or(Simplified{});
}

bool differsOnlyInPlace(const Region& a, const Region& b) {
  return a.size == b.size && a.dst.strides == b.dst.strides && a.src.strides == b.src.strides;
}

class RegionChecker {
 public:
  explicit RegionChecker(const RasterProblem& problem)
      : problem_(problem), dstElements_(problem.dstBytes / problem.elementBytes) {
    for (const std::size_t bytes : problem.sourceBytes) {
      sourceElements_.push_back(bytes / problem.elementBytes);
    }
  }

  /// Adds the region's piece, if it has one.
  Status add(const Region& region, Pieces& pieces, Effort& effort) {
    FERRY_TRY(checkAxes(region));
    if (region.source >= sourceElements_.size()) {
      return invalid("it reads source {}, and there are {}", region.source, sourceElements_.size());
    }
    if (hasNoElements(region.size)) {
      return Status::OK();
    }
    FERRY_TRY(checkBounds(region.size, region.dst, dstElements_, {}));
    FERRY_TRY(checkBounds(region.size, region.src, sourceElements_[region.source], region.source));
    const auto elementBytes = static_cast<ByteOffset>(problem_.elementBytes);
    if (previous_ == nullptr || !differsOnlyInPlace(region, *previous_)) {
      simplified_ = simplifyRegion(region, elementBytes);
      if (const Overlap overlap = overlapWithin(simplified_.shape, effort); overlap != Overlap::No) {
        return overlap == Overlap::Yes ? invalid("its destination overlaps itself")
                                       : invalid("an overlap of its destination with itself cannot be ruled out");
      }
      shape_ = pieces.share(simplified_.shape);
    }
    previous_ = &region;
    pieces.list.push_back({shape_, static_cast<std::uint32_t>(region.source),
                           static_cast<ByteOffset>(region.dst.offset) * elementBytes + simplified_.dstShift,
                           static_cast<ByteOffset>(region.src.offset) * elementBytes + simplified_.srcShift});
    return Status::OK();
  }

 private:
  const RasterProblem& problem_;
  std::size_t dstElements_;
  std::vector<std::size_t> sourceElements_;
  const Region* previous_ = nullptr;
  Simplified simplified_;
  std::uint32_t shape_ = 0;
};

/// The first uses are the pieces' writes, in order.
class Uses {
 public:
  explicit Uses(const CheckedRegions& regions) : regions_(regions) {
    const Pieces& pieces = regions.pieces;
    written_.reserve(pieces.shapes.size());
    for (const Shape& shape : pieces.shapes) {
      written_.push_back(Footprint::written(shape));
    }
    uses_.reserve(pieces.list.size());
    for (const Piece& piece : pieces.list) {
      uses_.push_back({&written_[piece.shape], piece.dstOffset});
    }
  }

  void addRead(std::size_t index, ByteOffset sourceStart) {
    const Piece& piece = regions_.pieces.list[index];
    if (readers_.empty() || regions_.pieces.list[readers_.back()].shape != piece.shape) {
      read_.push_back(Footprint::read(regions_.pieces.shapeOf(piece)));
    }
    uses_.push_back({&read_.back(), sourceStart + piece.srcOffset, false});
    readers_.push_back(index);
  }

  Status check(Effort& effort) const {
    const std::optional<Collision> collision = findCollision(uses_, effort);
    if (!collision) {
      return Status::OK();
    }
    const std::size_t writes = regions_.pieces.list.size();
    const auto [first, second] = std::minmax(collision->first, collision->second);
    const std::string_view noun = regions_.noun;
    const std::uint32_t writer = regions_.regionOfPiece[first];
    const std::uint32_t other = regions_.regionOfPiece[second < writes ? second : readers_[second - writes]];
    if (second >= writes) {
      return collision->certain
                 ? invalid("the source of {0} {1} overlaps the destination of {0} {2}", noun, other, writer)
                 : invalid("an overlap of the source of {0} {1} with the destination of {0} {2} cannot be ruled out",
                           noun, other, writer);
    }
    return collision->certain ? invalid("{0} {1} and {0} {2} overlap in the destination", noun, writer, other)
                              : invalid("an overlap of {0} {1} and {0} {2} in the destination cannot be ruled out",
                                        noun, writer, other);
  }

  Status checkReadsAvoid(const Layout2D& filled, Effort& effort) const {
    const Footprint rows{0,
                         static_cast<ByteOffset>(filled.widthBytes),
                         {{static_cast<ByteOffset>(filled.pitchBytes), static_cast<std::int64_t>(filled.height) - 1}}};
    for (std::size_t read = 0; read < readers_.size(); ++read) {
      const Use& use = uses_[regions_.pieces.list.size() + read];
      if (overlapBetween(rows, *use.footprint, use.offset, effort) != Overlap::No) {
        return invalid("the source of {} {} may lie in the destination, which the fill writes", regions_.noun,
                       regions_.regionOfPiece[readers_[read]]);
      }
    }
    return Status::OK();
  }

 private:
  const CheckedRegions& regions_;
  std::vector<Footprint> written_;
  std::deque<Footprint> read_;
  std::vector<Use> uses_;
  /// The piece of each read.
  std::vector<std::size_t> readers_;
};

}  // namespace

std::uint32_t Pieces::share(const Shape& shape) {
  if (shapes.empty() || shapes.back() != shape) {
    shapes.push_back(shape);
  }
  return static_cast<std::uint32_t>(shapes.size() - 1);
}

PotentialValue<CheckedRegions> checkRegions(const RasterProblem& problem) {
  const std::size_t count = problem.regions.size();
  if (count > kMaxRegions) {
    return invalid("there are {} regions, and the most is {}", count, kMaxRegions);
  }
  CheckedRegions checked{.noun = problem.noun};
  checked.pieces.list.reserve(count);
  checked.regionOfPiece.reserve(count);
  RegionChecker checker(problem);
  Effort effort = effortFor(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (const Status status = checker.add(problem.regions[index], checked.pieces, effort); !status.ok()) {
      return named(fmt::format("{} {}", problem.noun, index), status);
    }
    checked.regionOfPiece.resize(checked.pieces.list.size(), index);
  }
  FERRY_TRY(Uses(checked).check(effort));
  return checked;
}

Status checkAliasing(const CheckedRegions& regions, const Aliasing& aliasing, const std::optional<Layout2D>& filled) {
  if (std::ranges::none_of(aliasing, [](const auto& start) { return start.has_value(); })) {
    return Status::OK();
  }
  Uses uses(regions);
  for (std::size_t index = 0; index < regions.pieces.list.size(); ++index) {
    if (const std::optional<ByteOffset>& start = aliasing[regions.pieces.list[index].source]) {
      uses.addRead(index, *start);
    }
  }
  Effort effort = effortFor(2 * regions.pieces.list.size());
  FERRY_TRY(uses.check(effort));
  return filled ? uses.checkReadsAvoid(*filled, effort) : Status::OK();
}

}  // namespace ferry::detail
