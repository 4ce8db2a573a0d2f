// Warps on the CPU, a piece of a row at a time. Only the loads of the taps are scalar. It gives the bits of a GPU's
// warp, since it adds the same products in the same order.

#include <algorithm>
#include <cstring>
#include <span>

#include <ferry/backend/instruction_sets.hpp>

#include "picture/warp/taps.kernel.h"
#include "picture/warp/warp_launch.hpp"
#include "pixel_rows.hpp"
#include "runtime/launch/enqueue.hpp"
#include "runtime/seam/native_kernels.hpp"
#include "worker.hpp"

namespace ferry::inline FERRY_ABI::kernels {
namespace {

/// A tile's source stays in the cache at any angle.
constexpr int kWarpTileRows = 32;
constexpr int kWarpTileColumns = 128;

/// Each tap of each pixel, along one axis.
struct AxisTaps {
  int samples[MaxTaps][kWarpTileColumns];
  float weights[MaxTaps][kWarpTileColumns];
};

/// The loop vectorises only if its choices are constants.
template <int Taps, bool Stepped, int Border>
FERRY_INLINE void placeTaps(AxisTaps& taps, const float* positions, int count, TapAxis axis) {
  axis.taps = Taps;
  axis.stepped = Stepped;
  axis.border = Border;
  FERRY_FOR_EACH_PIXEL(count) {
    const TapSpan span = spanAt(axis, positions[pixel]);
    FERRY_UNROLL
    for (int tap = 0; tap < Taps; ++tap) {
      taps.samples[tap][pixel] = sampleOfSpan(axis, span, tap);
      taps.weights[tap][pixel] = weightInSpan(axis, span, tap);
    }
  }
}

void placeAxisTaps(AxisTaps& taps, const float* positions, int count, TapAxis axis) {
  const auto place = [&](auto border) {
    backend::runAtBest([&]() __attribute__((always_inline)) {
      if (axis.taps == 4) {
        placeTaps<4, false, border.kValue>(taps, positions, count, axis);
      } else if (axis.stepped) {
        placeTaps<2, true, border.kValue>(taps, positions, count, axis);
      } else {
        placeTaps<2, false, border.kValue>(taps, positions, count, axis);
      }
    });
  };
  switch (axis.border) {
    case BorderColour:
      place(constant<BorderColour>);
      break;
    case BorderMirror:
      place(constant<BorderMirror>);
      break;
    case BorderWrapX:
      place(constant<BorderWrapX>);
      break;
    default:
      place(constant<BorderClamp>);
  }
}

/// One tap of each pixel.
struct TapPlaces {
  const int* x;
  const int* y;
  int count;
};

template <std::size_t Bytes>
void gatherBits(uint* bits, const uchar* first, long strideBytes, long pitch, TapPlaces places) {
  for (int pixel = 0; pixel < places.count; ++pixel) {
    const uchar* at = first + places.y[pixel] * pitch + places.x[pixel] * strideBytes;
    std::conditional_t<Bytes == 1, uchar, std::conditional_t<Bytes == 4, uint, ushort>> low = 0;
    std::memcpy(&low, at, sizeof(low));
    bits[pixel] = Bytes == 3 ? low | uint{at[2]} << 16U : low;
  }
}

/// `shift` picks a byte of a whole pixel.
template <int Type>
FERRY_INLINE void unpackBits(float* values, const uint* bits, int count, const FrameShape shape, int component,
                             int shift) {
  FERRY_FOR_EACH_PIXEL(count) { values[pixel] = valueOfCell(&shape, Type, component, bits[pixel] >> shift); }
}

void unpackCells(float* values, const uint* bits, int count, const FrameShape& shape, int component, int shift) {
  backend::runAtBest([&]() __attribute__((always_inline)) {
    if (shape.cellType == CellByte) {
      unpackBits<CellByte>(values, bits, count, shape, component, shift);
    } else if (shape.cellType == CellHalf) {
      unpackBits<CellHalf>(values, bits, count, shape, component, shift);
    } else if (shape.cellType == CellFloat) {
      unpackBits<CellFloat>(values, bits, count, shape, component, shift);
    } else {
      unpackBits<CellWord>(values, bits, count, shape, component, shift);
    }
  });
}

void gatherTaps(Pixels& taken, const FrameIn& frame, const Grid& grid, TapPlaces places) {
  const FrameShape& shape = frame.shape;
  const bool coversChroma = hasComponent(grid.components, 1) && shape.components[1].shiftX != grid.shiftX;
  if (shape.mosaic != NoMosaic || shape.cellType == CellV210 || coversChroma) {
    readTaps(&taken, places.count, &frame, &grid, places.x, places.y);
    return;
  }
  const long cellBytes = bytesOfCell(shape.cellType);
  const int step = shape.components[0].step;
  const bool wholePixels = shape.cellType == CellByte && step > 2;
  uint bits[kWarpTileColumns];
  if (wholePixels) {
    (step == 3 ? gatherBits<3> : gatherBits<4>)(bits, frame.starts[0] + shape.components[0].topRow, step,
                                                shape.components[0].pitch, places);
  }
  FERRY_FOR_EACH_COMPONENT(grid.components) {
    const ComponentShape& own = shape.components[component];
    if (!wholePixels) {
      const auto ofWords = cellBytes == 2 ? gatherBits<2> : gatherBits<4>;
      (cellBytes == 1 ? gatherBits<1> : ofWords)(bits, frame.starts[component] + own.topRow + own.first * cellBytes,
                                                 own.step * cellBytes, own.pitch, places);
    }
    unpackCells(taken.at[component], bits, places.count, shape, component, wholePixels ? 8 * own.first : 0);
  }
}

template <bool Starts, bool AnyFloats>
FERRY_INLINE void addProducts(float* sums, const float* values, const float* weights, int count) {
  FERRY_FOR_EACH_PIXEL(count) {
    sums[pixel] = addTap(Starts ? 0 : sums[pixel], values[pixel], weights[pixel], AnyFloats);
  }
}

/// With `starts`, to zero.
void addWeighed(Pixels& sums, bool starts, const Pixels& values, const float* weights, int count, int components,
                bool anyFloats) {
  const auto add = [&](auto first, auto floats) {
    backend::runAtBest([&]() __attribute__((always_inline)) {
      FERRY_FOR_EACH_COMPONENT(components) {
        addProducts<first.kValue, floats.kValue>(sums.at[component], values.at[component], weights, count);
      }
    });
  };
  const auto addTo = [&](auto first) { anyFloats ? add(first, constant<true>) : add(first, constant<false>); };
  starts ? addTo(constant<true>) : addTo(constant<false>);
}

/// What a tile's rows have in common.
struct WarpTile {
  const FrameOut& dst;
  const Output& output;
  const FrameIn& frame;
  const Input& input;
  Warp warp;
  Homography matrix;
  ConstPlane table;
  Pass pass;
};

FERRY_INLINE bool coverRow(Pixels& pixels, const Positions& at, int count, TapAxis across, TapAxis down, bool chroma) {
  // No tap reaches an edge from these, and most rows have no others.
  const auto inner = [](float position, int size) {
    return int{position >= 2} & int{position <= static_cast<float>(size - 3)};
  };
  int inside = 1;
  FERRY_FOR_EACH_PIXEL(count) { inside &= inner(at.x[pixel], across.size) & inner(at.y[pixel], down.size); }
  const int covered = inside != 0 ? 0 : count;
  FERRY_FOR_EACH_PIXEL(covered) {
    pixels.coverage[pixel] = coverageAt(across, chroma, at.x[pixel]) * coverageAt(down, chroma, at.y[pixel]);
  }
  return inside == 0;
}

/// Unless they are `padded`, the pixels have no coverage, and all of it would be 1.
void sampleRowOfGrid(Pixels& pixels, const WarpTile& tile, const Grid& grid, const Positions& at, int count,
                     bool padded) {
  Positions onGrid;
  backend::runAtBest([&, count]() __attribute__((always_inline)) {
    placeOnGrid(&onGrid, &at, count, &grid, &tile.input, tile.warp.filter);
  });
  AxisTaps across;
  AxisTaps down;
  const int taps = tapsOf(tile.warp.filter);
  placeAxisTaps(across, onGrid.x, count, tapAxisOf(&tile.frame.shape, &tile.pass, &grid, taps, &tile.warp, false));
  placeAxisTaps(down, onGrid.y, count, tapAxisOf(&tile.frame.shape, &tile.pass, &grid, taps, &tile.warp, true));
  const int weighed = tile.warp.filter == WarpNearest ? 1 : taps;
  const bool anyFloats = tile.frame.shape.keepsFloats != 0;
  Pixels taken;
  Pixels ofRow;
  for (int row = 0; row < weighed; ++row) {
    for (int tap = 0; tap < weighed; ++tap) {
      gatherTaps(taken, tile.frame, grid, {across.samples[tap], down.samples[row], count});
      if (tile.input.mapping == MapFirst) {
        mapPixelRowFirst(taken, tile.input, grid.components, count);
      }
      addWeighed(ofRow, tap == 0, taken, across.weights[tap], count, grid.components, anyFloats);
    }
    addWeighed(pixels, row == 0, ofRow, down.weights[row], count, grid.components, anyFloats);
  }
  if (padded) {
    backend::runAtBest([&, count, later = isCoveredLater(&tile.pass, &grid)]() __attribute__((always_inline)) {
      FERRY_FOR_EACH_COMPONENT(later ? grid.components : 0) {
        FERRY_FOR_EACH_PIXEL(count) { pixels.at[component][pixel] *= pixels.coverage[pixel]; }
      }
      addVoid(&pixels, count, &tile.input, grid.components);
    });
  }
}

/// Each run of pixels that lie somewhere.
void writeRuns(const WarpTile& tile, Pixels& pixels, std::span<const float> positions, int left, int y) {
  auto end = positions.begin();
  for (auto start = end; (start = std::find_if_not(end, positions.end(), isNowhere)) != positions.end();) {
    end = std::find_if(start, positions.end(), isNowhere);
    const auto from = static_cast<int>(start - positions.begin());
    const auto count = static_cast<int>(end - start);
    FERRY_FOR_EACH_COMPONENT(tile.pass.inputs) {
      std::memmove(pixels.at[component], pixels.at[component] + from, sizeof(float) * std::size_t(count));
    }
    writePixelRow(tile.dst, tile.output, tile.input, tile.pass, pixels, left + from, y, count, false);
  }
}

FERRY_INLINE void placeRow(Positions& at, const WarpTile tile, PixelLine line) {
  placeSamples(&at, &tile.warp, &tile.matrix, tile.table, &tile.frame.shape, &tile.output, &tile.pass, line);
}

__attribute__((noinline)) void warpRow(const WarpTile& tile, int left, int y, int count) {
  Positions at;
  backend::runAtBest([&]() __attribute__((always_inline)) { placeRow(at, tile, {left, y, 1, 0, count, count}); });
  Pixels pixels;
  bool padded = false;
  const auto axisOf = [&](bool down) {
    return tapAxisOfPixels(&tile.frame.shape, tapsOf(tile.warp.filter), &tile.warp, down);
  };
  backend::runAtBest([&]() __attribute__((always_inline)) {
    padded = coverRow(pixels, at, count, axisOf(false), axisOf(true), tile.pass.chroma);
  });
  for (const bool apart : {true, false}) {
    if (const Grid grid = gridOf(&tile.pass, &tile.input, apart); grid.components != 0) {
      sampleRowOfGrid(pixels, tile, grid, at, count, padded);
    }
  }
  if (tile.warp.border == BorderLeave) {
    writeRuns(tile, pixels, {at.x, std::size_t(count)}, left, y);
  } else {
    writePixelRow(tile.dst, tile.output, tile.input, tile.pass, pixels, left, y, count, padded);
  }
}

FERRY_INLINE void warpOnHost(Item item, int listing, FrameOut dst, Output output, Input oneInput, Picture onePicture,
                             Warp warp, Homography matrix, ConstPlane table, const Picture* pictures,
                             const Homography* matrices, Buffers buffers) {
  if (item.x != 0) {
    return;
  }
  FERRY_LOOK_UP_PICTURE(listing, item.z, oneInput, onePicture, &oneInput, pictures, buffers)
  for (uchar*& start : dst.starts) {
    start += picture.slot * output.pictureStrideBytes;
  }
  const bool chroma = item.y >= output.chromaItemRow;
  const Pass pass = passOf(&dst.shape, &output, &input, picture.axes, chroma);
  const WarpTile tile{dst, output, frame, input, warp, listing == OnePicture ? matrix : matrices[item.z], table, pass};
  const int top = (chroma ? item.y - output.chromaItemRow : item.y) * kWarpTileRows;
  for (int left = 0; left < pass.width; left += kWarpTileColumns) {
    for (int y = top; y < min(top + kWarpTileRows, pass.height); ++y) {
      warpRow(tile, left, y, min(kWarpTileColumns, pass.width - left));
    }
  }
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::kernels

namespace ferry::inline FERRY_ABI::backend {

Status enqueueWarp(detail::Encoder& encoder, detail::WarpLaunch& launch) {
  const int bands = launch.stackPasses(kernels::kWarpTileRows);
  return detail::enqueue<kernels::warpOnHost>(encoder, tasksOf(bands, launch.count), launch.listing(), launch.dst,
                                              launch.output, launch.input, launch.picture, launch.warp, launch.matrix,
                                              launch.table, launch.pictureTable, launch.matrixTable, launch.buffers);
}

}  // namespace ferry::inline FERRY_ABI::backend
