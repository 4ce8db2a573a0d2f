#include "base/layout/area.hpp"
#include "flow/field/fields.hpp"
#include "flow/field/fields.kernel.h"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// For items that each cover `step` pixels, of which the first starts at pixel (x, y).
kernels::FieldReading readingOf(const PlacedField& src, std::size_t x, std::size_t y, Subsampling step) {
  const FieldShape& shape = src.field.shape;
  const auto inCells = [&](std::size_t pixels) { return static_cast<float>(pixels) / static_cast<float>(shape.grid); };
  const kernels::float2 stride{inCells(step.x), inCells(step.y)};
  const kernels::float2 corner{inCells(x) - inCells(src.x), inCells(y) - inCells(src.y)};
  return {stride,
          corner + stride * 0.5F - 0.5F,
          {static_cast<int>(shape.columns()) - 1, static_cast<int>(shape.rows()) - 1},
          src.scale,
          static_cast<int>(src.field.kind)};
}

}  // namespace

Status enqueueRegrid(Encoder& encoder, const PlacedField& dst, const PlacedField& src, const Rect& pixels) {
  const std::size_t grid = dst.field.shape.grid;
  const std::size_t cellBytes = bytesOf(dst.field.kind);
  const std::size_t column = (pixels.x - dst.x) / grid;
  const std::size_t row = (pixels.y - dst.y) / grid;
  const std::size_t columns = divideRoundingUp(pixels.x - dst.x + pixels.width, grid) - column;
  const std::size_t rows = divideRoundingUp(pixels.y - dst.y + pixels.height, grid) - row;
  return enqueue<kernels::regrid>(encoder, {columns, rows},
                                  partOf(dst.field.cells, {column * cellBytes, row, columns * cellBytes, rows}),
                                  static_cast<int>(dst.field.kind), src.field.cells,
                                  readingOf(src, dst.x + column * grid, dst.y + row * grid, {grid, grid}));
}

}  // namespace ferry::inline FERRY_ABI::detail
