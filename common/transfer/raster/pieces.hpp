#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ferry/raster.hpp>

#include "base/layout/shape.hpp"

// The first half of the planner: from regions to checked pieces. It is pure, and knows no memory or device.
namespace ferry::inline FERRY_ABI::detail {

/// Pieces that write no byte twice, and the shapes that they share.
struct Pieces {
  std::vector<Shape> shapes{};
  std::vector<Piece> list{};

  const Shape& shapeOf(const Piece& piece) const { return shapes[piece.shape]; }
  /// Gives its index. Equal shapes that follow each other share one.
  std::uint32_t share(const Shape& shape);
};

struct RasterProblem {
  std::size_t elementBytes = 1;
  std::size_t dstBytes = 0;
  std::span<const std::size_t> sourceBytes{};
  const Regions& regions;
  /// What messages call a region.
  std::string_view noun = "region";
};

/// A piece for each region that is not empty, so that later checks can still name regions.
struct CheckedRegions {
  Pieces pieces{};
  std::vector<std::uint32_t> regionOfPiece{};
  std::string_view noun{};
};

/// Checks every bound, simplifies, and checks that nothing is written twice.
PotentialValue<CheckedRegions> checkRegions(const RasterProblem& problem);

/// How far each source starts after the destination, where their memory may be the same.
using Aliasing = std::vector<std::optional<ByteOffset>>;

/// Checks that nothing is both read and written. With a fill, all of the `filled` rows are written.
Status checkAliasing(const CheckedRegions& regions, const Aliasing& aliasing,
                     const std::optional<Layout2D>& filled = {});

/// Joins neighbours in the list that continue each other, or that repeat at even steps.
Pieces fuse(Pieces pieces);

}  // namespace ferry::inline FERRY_ABI::detail
