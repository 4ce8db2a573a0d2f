#include "base/layout/area.hpp"
#include "flow/field/fields.hpp"
#include "flow/field/warp.kernel.h"
#include "picture/samples/kernel_frames.hpp"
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

kernels::WarpedGrid gridOf(const FrameSpec& spec, Subsampling step, const FieldRef& motion, float amount) {
  return {readingOf({motion}, 0, 0, step),
          {amount / static_cast<float>(step.x), amount / static_cast<float>(step.y)},
          {static_cast<int>((spec.width - 1) / step.x), static_cast<int>((spec.height - 1) / step.y)}};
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

Status enqueueWarp(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FieldRef& motion, float amount) {
  const PixelFormatInfo& info = describe(dst.spec.format);
  const KernelFrame to = withoutColours(dst);
  const KernelFrame from = withoutColours(src);
  const Range range(to.shape.paddedWidth, to.shape.height);
  const kernels::WarpedGrid pixels = gridOf(dst.spec, {}, motion, amount);
  if (info.hasAlpha() && info.texelOf(0) == TexelFormat::RGBA8 && motion.kind == CellKind::Vector &&
      rowsAreAligned(dst.planes[0], 4) && rowsAreAligned(src.planes[0], 4) && pitchesFitRuns(to) &&
      pitchesFitRuns(from)) {
    return enqueue<kernels::warpRgbaPixel>(encoder, range, to, from, motion.cells, pixels);
  }
  return enqueue<kernels::warpPixel>(encoder, range, to, from, motion.cells, pixels,
                                     gridOf(dst.spec, info.chroma, motion, amount));
}

}  // namespace ferry::inline FERRY_ABI::detail
