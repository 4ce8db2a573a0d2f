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

Status enqueueWarp(Encoder& encoder, const FrameRef& dst, const FrameRef& src, const FieldRef& motion, float amount) {
  const PixelFormatInfo& info = describe(dst.spec.format);
  for (std::size_t index = 0; index < info.planeCount(); ++index) {
    const TexelFormat texel = info.texelOf(index);
    const Subsampling step = info.subsamplingOf(index);
    const Range range(dst.planes[index].layout.widthBytes / texel.bytes(), dst.planes[index].layout.height);
    const kernels::WarpedPlane plane{{amount / static_cast<float>(step.x), amount / static_cast<float>(step.y)},
                                     {static_cast<int>(range.x) - 1, static_cast<int>(range.y) - 1},
                                     texel.channels,
                                     static_cast<float>(1 << info.shift)};
    const auto run = [&](auto quads) {
      return enqueue<kernels::warpPlane>(encoder, range, quads, static_cast<int>(texel.channelBytes()),
                                         dst.planes[index], src.planes[index], plane, motion.cells,
                                         readingOf({motion}, 0, 0, step));
    };
    const bool quads = texel == TexelFormat::RGBA8 && motion.kind == CellKind::Vector &&
                       rowsAreAligned(dst.planes[index], 4) && rowsAreAligned(src.planes[index], 4);
    FERRY_TRY(quads ? run(constant<1>) : run(constant<0>));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
