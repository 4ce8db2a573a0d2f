#pragma once

#include <bit>
#include <cstdint>
#include <variant>

#include "transfer/raster/gpu/general.kernel.h"
#include "transfer/raster/gpu/runs.kernel.h"
#include "transfer/raster/gpu/tiles.kernel.h"
#include "transfer/raster/methods.hpp"

// The host's side of the raster kernels: what each needs to know of a shape.
namespace ferry::inline FERRY_ABI::detail {

/// For the general kernel.
struct NoForm {};

struct Recipe {
  /// The kernel's constant.
  int unit = 1;
  kernels::Walk walk{};
  int rank = 0;
  /// Of units, chunks or tiles.
  int count = 1;
  /// A piece's share of the range: batches of this many items.
  int batches = 1;
  int batchItems = kernels::WarpItems;
  /// Added to a piece's offsets.
  ByteOffset dstShift = 0;
  ByteOffset srcShift = 0;
  /// It also tells which kernel it is for.
  std::variant<NoForm, kernels::RunsForm, kernels::TilesForm> form{};

  /// Axes come innermost first. Multiplies the count.
  void walkAlong(const Axis& axis);

 private:
  Axis inner_{1, 0, 0};
};

/// From 1 to 2^31.
inline kernels::Divisor divisorOf(std::int64_t number) {
  const auto divisor = static_cast<std::uint64_t>(number);
  const auto shift = 31U + static_cast<unsigned>(64 - std::countl_zero(divisor - 1));
  return {static_cast<unsigned>(((std::uint64_t{1} << shift) + divisor - 1) / divisor), shift};
}

Recipe recipeFor(const Shape& shape, ByteOffset padding, const Technique& technique);
Recipe tilesRecipe(const Shape& shape, ByteOffset padding, const Technique& technique);

}  // namespace ferry::inline FERRY_ABI::detail
