#include <algorithm>
#include <deque>

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/layout/collisions.hpp"
#include "base/layout/reach.hpp"
#include "transfer/raster/pieces.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// A step takes a few nanoseconds.
Effort effortFor(std::size_t pieces) { return Effort((1 << 25) + 512 * static_cast<std::int64_t>(pieces)); }

Status checkAxesAndSource(const Region& region, std::size_t sources) {
  const std::size_t rank = region.size.sizeGiven();
  if (rank > kMaxAxes) {
    return invalid("it has {} axes, and the most is {}", rank, kMaxAxes);
  }
  if (region.dst.strides.sizeGiven() != rank || region.src.strides.sizeGiven() != rank) {
    return invalid("it has {} sizes, {} destination strides and {} source strides", rank,
                   region.dst.strides.sizeGiven(), region.src.strides.sizeGiven());
  }
  if (region.source >= sources) {
    return invalid("it reads source {}, and there are {}", region.source, sources);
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

/// The offsets at which a form stays inside its buffer.
class Leeway {
 public:
  Leeway() = default;
  Leeway(const Extents& size, const Placement& placement) {
    const ElementReach reach = reachOf(size, placement).value_or(ElementReach{});
    before_ = placement.offset - static_cast<std::size_t>(reach.lowest);
    after_ = static_cast<std::size_t>(reach.highest) - placement.offset;
  }

  bool allows(std::size_t offset, std::size_t elements) const {
    return offset >= before_ && fits(offset, after_ + 1, elements);
  }

 private:
  std::size_t before_ = 0;
  std::size_t after_ = 0;
};

class RegionChecker {
 public:
  explicit RegionChecker(const RasterProblem& problem)
      : problem_(problem), dstElements_(problem.dstBytes / problem.elementBytes) {
    for (const std::size_t bytes : problem.sourceBytes) {
      sourceElements_.push_back(bytes / problem.elementBytes);
    }
  }

  /// Adds the region's piece, if it has one.
  Status add(std::size_t index, Pieces& pieces, Effort& effort) {
    const auto [form, dstOffset, srcOffset, source] = problem_.regions.places[index];
    const bool likeTheLast = form == form_ && source < sourceElements_.size() && dst_.allows(dstOffset, dstElements_) &&
                             src_.allows(srcOffset, sourceElements_[source]);
    if (!likeTheLast) {
      const Region region = problem_.regions[index];
      FERRY_TRY(checkAxesAndSource(region, sourceElements_.size()));
      if (hasNoElements(region.size)) {
        return Status::OK();
      }
      FERRY_TRY(takeForm(region, effort));
      form_ = form;
      shape_ = pieces.share(simplified_.shape);
    }
    const auto elementBytes = static_cast<ByteOffset>(problem_.elementBytes);
    pieces.list.push_back({shape_, static_cast<std::uint32_t>(source),
                           static_cast<ByteOffset>(dstOffset) * elementBytes + simplified_.dstShift,
                           static_cast<ByteOffset>(srcOffset) * elementBytes + simplified_.srcShift});
    return Status::OK();
  }

 private:
  Status takeForm(const Region& region, Effort& effort) {
    FERRY_TRY(checkBounds(region.size, region.dst, dstElements_, {}));
    FERRY_TRY(checkBounds(region.size, region.src, sourceElements_[region.source], region.source));
    dst_ = {region.size, region.dst};
    src_ = {region.size, region.src};
    simplified_ = simplifyRegion(region, static_cast<ByteOffset>(problem_.elementBytes));
    if (const Overlap overlap = overlapWithin(simplified_.shape, effort); overlap != Overlap::No) {
      return overlap == Overlap::Yes ? invalid("its destination overlaps itself")
                                     : invalid("an overlap of its destination with itself cannot be ruled out");
    }
    return Status::OK();
  }

  const RasterProblem& problem_;
  std::size_t dstElements_;
  std::vector<std::size_t> sourceElements_;
  // Of the latest region that is not empty.
  std::optional<std::size_t> form_;
  Leeway dst_;
  Leeway src_;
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
    const auto regionOf = [&](std::size_t use) {
      return regions_.regionOfPiece[use < writes ? use : readers_[use - writes]];
    };
    const std::string_view noun = regions_.noun;
    if (!collision->certain) {
      return invalid("an overlap of {} {} with others cannot be ruled out in reasonable time; split the list", noun,
                     regionOf(collision->first));
    }
    const auto [first, second] = std::minmax(collision->first, collision->second);
    return second < writes
               ? invalid("{0} {1} and {0} {2} overlap in the destination", noun, regionOf(first), regionOf(second))
               : invalid("the source of {0} {1} overlaps the destination of {0} {2}", noun, regionOf(second),
                         regionOf(first));
  }

  Status checkReadsAvoid(const Layout2D& filled, Effort& effort) const {
    const Footprint rows = Footprint::ofRows(filled);
    for (std::size_t read = 0; read < readers_.size(); ++read) {
      const Use& use = uses_[regions_.pieces.list.size() + read];
      if (const Overlap overlap = overlapBetween(rows, *use.footprint, use.offset, effort); overlap != Overlap::No) {
        return invalid("the source of {} {} {} in the destination, which the fill writes", regions_.noun,
                       regions_.regionOfPiece[readers_[read]], overlap == Overlap::Yes ? "lies" : "may lie");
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
    if (const Status status = checker.add(index, checked.pieces, effort); !status.ok()) {
      return named(fmt::format("{} {}", problem.noun, index), status);
    }
    if (checked.regionOfPiece.size() < checked.pieces.list.size()) {
      checked.regionOfPiece.push_back(index);
    }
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

}  // namespace ferry::inline FERRY_ABI::detail
