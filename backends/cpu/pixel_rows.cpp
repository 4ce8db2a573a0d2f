#include "pixel_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <ferry/backend/instruction_sets.hpp>
#include <ferry/launch.hpp>

namespace ferry::inline FERRY_ABI::kernels {
namespace {

template <int Type>
using CellOf = std::conditional_t<Type == CellByte, uchar, std::conditional_t<Type == CellFloat, uint, ushort>>;

/// Calls `use` with the type as a constant, and says whether there is a loop for it.
template <typename Use>
bool withType(int type, const Use& use) {
  switch (type) {
    case CellByte:
      return use(constant<CellByte>);
    case CellWord:
      return use(constant<CellWord>);
    case CellHalf:
      return use(constant<CellHalf>);
    case CellBFloat:
      return use(constant<CellBFloat>);
    case CellFloat:
      return use(constant<CellFloat>);
    default:
      return false;
  }
}

/// The same with the step too.
template <typename Use>
bool withCells(int type, int step, const Use& use) {
  return withType(type, [&](auto kind) {
    switch (step) {
      case 1:
        return use(kind, constant<1>);
      case 2:
        return use(kind, constant<2>);
      case 3:
        return use(kind, constant<3>);
      default:
        return use(kind, constant<4>);
    }
  });
}

/// An array for each cell of a texel.
using CellArrays = std::array<float*, 4>;

/// All of a frame's cells are alike, so the first component stands for each.
template <int Type, int Step>
FERRY_INLINE void readTexels(const FrameShape shape, const uchar* from, int count, CellArrays to) {
  FERRY_FOR_EACH_PIXEL(count) {
    FERRY_UNROLL
    for (int cell = 0; cell < Step; ++cell) {
      CellOf<Type> bits = 0;
      std::memcpy(&bits, from + (long{pixel} * Step + cell) * long{sizeof(bits)}, sizeof(bits));
      to[std::size_t(cell)][pixel] = valueOfCell(&shape, Type, 0, bits);
    }
  }
}

template <int Type, int Step>
FERRY_INLINE void writeTexels(const FrameShape shape, uchar* to, int count, CellArrays from) {
  FERRY_FOR_EACH_PIXEL(count) {
    FERRY_UNROLL
    for (int cell = 0; cell < Step; ++cell) {
      const auto bits =
          static_cast<CellOf<Type>>(cellOfShare(&shape, Type, 0, from[std::size_t(cell)][pixel], shape.topLevels[0]));
      std::memcpy(to + (long{pixel} * Step + cell) * long{sizeof(bits)}, &bits, sizeof(bits));
    }
  }
}

/// For cells that do not fill their texels: in packed 4:2:2, or in a frame that is written turned.
template <int Type>
FERRY_INLINE void scatterCells(const FrameShape shape, uchar* to, long strideBytes, int count, float* from) {
  CellOf<Type> cells[MaxPixels];
  writeTexels<Type, 1>(shape, reinterpret_cast<uchar*>(cells), count, {from});
  for (int pixel = 0; pixel < count; ++pixel) {
    std::memcpy(to + pixel * strideBytes, cells + pixel, sizeof(CellOf<Type>));
  }
}

/// Calls `visit(lead, components of the lead's texels, their arrays)` for each group of the components that share
/// texels.
template <typename AnyFrame, typename Visit>
void forEachTexelRow(const AnyFrame& frame, int components, Pixels& pixels, float* spare, const Visit& visit) {
  const FrameShape& shape = frame.shape;
  const auto topOf = [&](int component) { return frame.starts[component] + shape.components[component].topRow; };
  for (auto left = static_cast<unsigned>(components); left != 0;) {
    const int lead = std::countr_zero(left);
    const int step = shape.components[lead].step;
    CellArrays arrays{spare, spare, spare, spare};
    int together = 0;
    for (int component = lead; component < 4; ++component) {
      const ComponentShape& own = shape.components[component];
      // A component that the format lacks repeats another, and is read by itself.
      if (hasComponent(static_cast<int>(left), component) && topOf(component) == topOf(lead) && own.step == step &&
          arrays[std::size_t(own.first)] == spare) {
        arrays[std::size_t(own.first)] = pixels.at[component];
        together |= 1 << component;
      }
    }
    visit(lead, together, arrays);
    left &= ~static_cast<unsigned>(together);
  }
}

long offsetOfTexel(const FrameShape& shape, int component, int x, int y) {
  return placeOfCell(&shape, component, x, y).offset -
         long{shape.components[component].first} * bytesOfCell(shape.cellType);
}

/// Tiles read a short piece of each of many rows, which the processor's own prefetching does not follow.
void prefetchPiece(const uchar* piece, long bytes) {
  constexpr long kLineBytes = 64;
  for (long offset = 0; offset < bytes + kLineBytes; offset += kLineBytes) {
    __builtin_prefetch(piece + offset, 0, 2);
  }
}

/// `count` samples of each component from pixel (x, y) on.
void readSamples(Pixels& pixels, const FrameIn& frame, int components, int x, int y, int count) {
  const FrameShape& shape = frame.shape;
  float spare[MaxPixels];
  forEachTexelRow(frame, components, pixels, spare, [&](int lead, int together, const CellArrays& arrays) {
    const uchar* from = frame.starts[lead] + offsetOfTexel(shape, lead, x, y);
    const long bytes = long{count} * shape.components[lead].step * bytesOfCell(shape.cellType);
    prefetchPiece(from + bytes, bytes);
    const bool done = withCells(shape.cellType, shape.components[lead].step, [&](auto type, auto step) {
      backend::runAtBest(
          [&]() __attribute__((always_inline)) { readTexels<type.kValue, step.kValue>(shape, from, count, arrays); });
      return true;
    });
    FERRY_FOR_EACH_COMPONENT(done ? 0 : together) {
      for (int pixel = 0; pixel < count; ++pixel) {
        pixels.at[component][pixel] = readSample(&frame, component, x + (pixel << shape.components[lead].shiftX), y);
      }
    }
  });
}

/// As `readMosaicValues` gives them.
void readMosaicPixels(Pixels& pixels, const FrameIn& frame, int x, int y, int count) {
  std::array<std::array<float, MaxPixels + 2>, 3> rows;  // NOLINT(*-member-init): each is filled before it is read.
  for (int row = y - 1; auto& samples : rows) {
    readSamples(pixels, frame, FirstComponent, x, mirroredInMosaic(row, frame.shape.height), count);
    samples[0] = readMosaicSample(&frame, x - 1, row);
    std::copy_n(pixels.at[0], count, samples.begin() + 1);
    samples[std::size_t(count) + 1] = readMosaicSample(&frame, x + count, row++);
  }
  const auto& [above, level, below] = rows;
  const int greenParity = (y + int{frame.shape.mosaic == MosaicColourFirst}) & 1;
  float* const rowColour = pixels.at[2 * (y & 1)];
  float* const otherColour = pixels.at[2 - 2 * (y & 1)];
  FERRY_DETAIL_INDEPENDENT
  for (std::size_t at = 0; at < std::size_t(count); ++at) {
    const MosaicSums sums = {level[at + 1], level[at] + level[at + 2], above[at + 1] + below[at + 1],
                             (above[at] + below[at]) + (above[at + 2] + below[at + 2])};
    const MosaicPixel pixel = demosaicBilinearly(sums, static_cast<int>(at & 1) == greenParity);
    rowColour[at] = pixel.rowColour;
    pixels.at[1][at] = pixel.green;
    otherColour[at] = pixel.otherColour;
  }
}

FERRY_INLINE void mapRowFirst(Pixels& pixels, const Input input, int components, int count) {
  mapFirst(&pixels, count, &input, components);
}

FERRY_INLINE void finishRow(Pixels& __restrict pixels, const Input& input, const Output& output, int outputs, int count,
                            bool padded, bool toFloats) {
  finishPixels(&pixels, count, &input, outputs, padded);
  if (output.normalises != 0) {
    normalisePixels(&pixels, count, &output, outputs, toFloats);
  }
}

}  // namespace

void readPixelRow(Pixels& pixels, const FrameIn& frame, const Input& input, const Grid& grid, int x, int y, int count) {
  if (input.mapping != MapFirst) {
    readSamples(pixels, frame, grid.components, x << grid.shiftX, y << grid.shiftY, count);
    return;
  }
  if (frame.shape.mosaic != NoMosaic) {
    readMosaicPixels(pixels, frame, x, y, count);
  } else {
    readValueRow(pixels, frame, grid.components, x, y, count);
  }
  mapPixelRowFirst(pixels, input, grid.components, count);
}

void mapPixelRowFirst(Pixels& pixels, const Input& input, int components, int count) {
  backend::runAtBest([&]() __attribute__((always_inline)) { mapRowFirst(pixels, input, components, count); });
}

void readValueRow(Pixels& pixels, const FrameIn& frame, int components, int x, int y, int count) {
  if (frame.shape.components[1].shiftX == 0) {
    readSamples(pixels, frame, components, x, y, count);
    return;
  }
  const int samples = (count + 1) / 2;
  Pixels chroma;
  readSamples(pixels, frame, components & ~ChromaComponents, x, y, count);
  readSamples(chroma, frame, ChromaComponents, x, y, samples);
  FERRY_FOR_EACH_COMPONENT(ChromaComponents) {
    FERRY_FOR_EACH_PIXEL(samples) {
      pixels.at[component][2 * pixel] = pixels.at[component][2 * pixel + 1] = chroma.at[component][pixel];
    }
  }
}

void storeShareRow(const FrameOut& dst, int components, Pixels& pixels, int x, int y, int count) {
  const FrameShape& shape = dst.shape;
  if (!hasCellForEachSample(&shape)) {
    backend::runAtBest([&]() __attribute__((always_inline)) {
      for (int pixel = 0; pixel < count; ++pixel) {
        storeAnySamples(&dst, components, x + pixel, y, &pixels, pixel);
      }
    });
    return;
  }
  forEachTexelRow(dst, components, pixels, nullptr, [&](int lead, int together, const CellArrays& arrays) {
    const ComponentShape& own = shape.components[lead];
    uchar* to = dst.starts[lead] + offsetOfTexel(shape, lead, x << own.shiftX, y << own.shiftY);
    if (std::popcount(static_cast<unsigned>(together)) == own.step) {
      withCells(shape.cellType, own.step, [&](auto type, auto step) {
        backend::runAtBest(
            [&]() __attribute__((always_inline)) { writeTexels<type.kValue, step.kValue>(shape, to, count, arrays); });
        return true;
      });
      return;
    }
    const long cellBytes = bytesOfCell(shape.cellType);
    FERRY_FOR_EACH_COMPONENT(together) {
      withType(shape.cellType, [&](auto type) {
        backend::runAtBest([&]() __attribute__((always_inline)) {
          scatterCells<type.kValue>(shape, to + shape.components[component].first * cellBytes, own.step * cellBytes,
                                    count, pixels.at[component]);
        });
        return true;
      });
    }
  });
}

void writePixelRow(const FrameOut& dst, const Output& output, const Input& input, const Pass& pass, Pixels& pixels,
                   int x, int y, int count, bool padded) {
  FERRY_FOR_EACH_COMPONENT(~pass.inputs &
                           (input.mapping == MapTogether || input.relights != 0 ? int{AllComponents} : pass.outputs)) {
    std::fill_n(pixels.at[component], count, 0.0F);
  }
  backend::runAtBest([&]() __attribute__((always_inline)) {
    finishRow(pixels, input, output, pass.outputs, count, padded, holdsFloats(dst.shape.cellType));
  });
  storeShareRow(dst, pass.outputs, pixels, x, y, count);
}

}  // namespace ferry::inline FERRY_ABI::kernels
