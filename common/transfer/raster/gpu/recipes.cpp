#include "transfer/raster/gpu/recipes.hpp"

#include <span>
#include <vector>

#include "base/arithmetic.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// The cell counts as the first axis, unless it is one unit and `keepCell` is false.
std::vector<Axis> axesOfUnits(const Shape& shape, ByteOffset unit, bool keepCell) {
  std::vector<Axis> axes;
  if (keepCell || shape.cellBytes > unit) {
    axes.push_back({shape.cellBytes / unit, unit, unit});
  }
  axes.insert(axes.end(), shape.axes.begin(), shape.axes.end());
  return axes;
}

Recipe unitsRecipe(const Shape& shape, ByteOffset unit) {
  Recipe recipe;
  recipe.unit = static_cast<int>(unit);
  for (const Axis& axis : axesOfUnits(shape, unit, false)) {
    recipe.walkAlong(axis);
  }
  recipe.batches = divideRoundingUp<int>(recipe.count, kernels::UnitsPerBatch);
  return recipe;
}

Recipe runsRecipe(const Shape& shape, ByteOffset padding, const Technique& technique) {
  const ByteOffset unit = technique.unitBytes;
  const std::vector<Axis> axes = axesOfUnits(shape, unit, !shape.startsContiguous());
  const Axis& row = axes[0];
  const std::int64_t rowLength = row.size + padding / unit;
  const bool hasRows = axes.size() > 1 && axes[1].dstStride == rowLength * unit;
  const ByteOffset runBytes = rowLength * unit * (hasRows ? axes[1].size : 1);
  // A run that starts anywhere in a chunk may reach one more.
  const std::int64_t slots = divideRoundingUp(runBytes + kWidestUnit - unit, kWidestUnit);

  Recipe recipe;
  recipe.unit = static_cast<int>(technique.method == Method::Rows ? kWidestUnit : unit);
  for (const Axis& axis : std::span(axes).subspan(hasRows ? 2 : 1)) {
    recipe.walkAlong(axis);
  }
  recipe.count *= static_cast<int>(slots);
  recipe.batches = divideRoundingUp<int>(recipe.count, kernels::ChunksPerBatch);
  recipe.form = kernels::RunsForm{.rowJump = hasRows ? axes[1].srcStride - rowLength * row.srcStride : 0,
                                  .bySlots = divisorOf(slots),
                                  .byRowLength = divisorOf(rowLength),
                                  .slots = static_cast<int>(slots),
                                  .runBytes = static_cast<int>(runBytes),
                                  .rowLength = static_cast<int>(rowLength),
                                  .givenLength = static_cast<int>(row.size),
                                  .unitStride = static_cast<int>(row.srcStride),
                                  .unused = 0};
  return recipe;
}

}  // namespace

void Recipe::walkAlong(const Axis& axis) {
  walk.axes[rank++] = {axis.dstStride - inner_.size * inner_.dstStride, axis.srcStride - inner_.size * inner_.srcStride,
                       divisorOf(inner_.size)};
  count *= static_cast<int>(axis.size);
  inner_ = axis;
}

Recipe recipeFor(const Shape& shape, ByteOffset padding, const Technique& technique) {
  if (technique.method == Method::Transpose || technique.method == Method::Shuffle) {
    return tilesRecipe(shape, padding, technique);
  }
  if (technique.method == Method::General || technique.aligned) {
    return unitsRecipe(shape, technique.unitBytes);
  }
  return runsRecipe(shape, padding, technique);
}

}  // namespace ferry::inline FERRY_ABI::detail
