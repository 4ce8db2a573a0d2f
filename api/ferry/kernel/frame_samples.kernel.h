#pragma once

#include <ferry/kernel.hpp>

// The reader and the writer of frames: between stored bytes and samples, in any format. A format comes as data, so
// nothing here names one. Applications use this through frame_pixels.kernel.h.
//
// A frame has up to four components: three of colour, in the order of memory, and then alpha or padding. A sample's
// *value* is its stored number with all other bits cleared, and its *share* runs from 0 to 1.
FERRY_KERNELS_BEGIN

/// A row is a sequence of *cells*, which each hold one sample, or several as bit fields.
enum { CellByte, CellWord, CellHalf, CellFloat, CellFields16, CellFields32, CellV210, CellBFloat };

/// Whether a frame is a Bayer mosaic, and how its first row starts.
enum { NoMosaic, MosaicColourFirst, MosaicGreenFirst };

/// The layouts in which `readQuad` and `writeQuad` move a row of a quad at once. They need such rows to be aligned.
enum { QuadsOfSamples, QuadsOf420Bytes, QuadsOf420Words, QuadsOfPackedBytes };

typedef struct {
  /// In bytes. A frame that lies bottom-up has a negative pitch.
  long topRow, pitch;
  /// Sample `i` of a row is in cell `first + i * step`. For v210 these count its 10-bit fields, three to a cell.
  /// A frame that is written turned has any step, and a negative one too.
  int first, step;
  /// 1 where a sample stands for two pixels.
  int shiftX, shiftY;
  /// The sample's bits in its cell, and the lowest of them.
  uint mask;
  int lowBit;
} ComponentShape;

/// An affine map of colour, and one of alpha. `mapColour` says how the weights are used.
typedef struct {
  float4 weights[4];
} ColourMap;

typedef struct {
  /// For a frame that is read, from its values to the colours that the kernel works in; for one that is written, from
  /// those to its shares.
  ColourMap colours;
  ComponentShape components[4];
  float topLevels[4];
  int cellType, componentCount;
  int width, height;
  /// With the pixels that fill the last texel of a packed row, which are written too.
  int paddedWidth;
  /// 1 where the rows of chroma belong to the two fields in turn. Such a frame is only read.
  int interlaced;
  int mosaic;
  /// Whether floats keep values outside 0 to 1.
  int keepsFloats;
  /// Whether every cell lies at a multiple of its size.
  int aligned;
  /// For applications' kernels. With QuadsOfPackedBytes, `pickBytes` with the selector turns RGBA into a pixel's bytes.
  int quadLayout;
  uint quadSelector;
  /// How far down `readQuad` fetches for later items.
  int quadRowsAhead;
} FrameShape;

/// A kernel's parameters for a ConstFrame and a Frame. Each component has the start of its plane.
typedef struct {
  FrameShape shape;
  FERRY_GLOBAL const uchar* starts[4];
} FrameIn;

typedef struct {
  FrameShape shape;
  FERRY_GLOBAL uchar* starts[4];
} FrameOut;

FERRY_FUNCTION int bytesOfCell(int type) {
  if (type == CellByte) {
    return 1;
  }
  return type == CellWord || type == CellHalf || type == CellFields16 || type == CellBFloat ? 2 : 4;
}

FERRY_FUNCTION bool holdsFloats(int type) { return type == CellHalf || type == CellFloat || type == CellBFloat; }
FERRY_FUNCTION bool holdsWholePixels(int type) { return type == CellFields16 || type == CellFields32; }
FERRY_FUNCTION bool readsAlpha(const FrameShape* shape) { return shape->colours.weights[3].x != 0.0f; }

// Colour is floats with explicit fused multiply-adds, which round the same on every backend and, unlike 32-bit fixed
// point, hold 16 bits in and out.

/// The first sample comes last, so that pixels with one chroma share the rest.
FERRY_FUNCTION float mapColour(float4 weights, float first, float second, float third) {
  return fma(first, weights.x, fma(second, weights.y, fma(third, weights.z, weights.w)));
}

FERRY_FUNCTION float mapAlpha(float4 weights, float alpha) { return saturate(fma(alpha, weights.x, weights.w)); }

/// Not `fabs(value) >= 0`, which CUDA 13's assembler can take to be always true.
FERRY_FUNCTION bool isNoNaN(float value) { return value == value; }  // NOLINT(misc-redundant-expression)

FERRY_FUNCTION float addUnlessWeightless(float sum, float value, float weight) {
  return weight != 0.0f ? fma(value, weight, sum) : sum;
}

/// `mapColour` for floats of any value. An infinity or a NaN must not reach a component in which it has no weight.
FERRY_FUNCTION float mapFloats(float4 weights, float first, float second, float third) {
  const float sum = addUnlessWeightless(addUnlessWeightless(-0.0f, third, weights.z), second, weights.y);
  return addUnlessWeightless(sum, first, weights.x);
}

/// `mix` for floats of any value: an infinity stays one, and what has no weight does not reach the result.
FERRY_FUNCTION float mixFloats(float low, float high, float weight) {
  return weight == 0.0f || low == high ? low : fma(high, weight, low * (1.0f - weight));
}

/// Rounds to nearest, ties to even. A NaN stays one.
FERRY_FUNCTION uint floatToBFloat(float value) {
  const uint bits = as_uint(value);
  return (bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FFFU : (bits + 0x7FFFU + (bits >> 16 & 1U)) >> 16;
}

/// The value in the low bits of `cell`.
FERRY_FUNCTION float valueOfCell(const FrameShape* shape, int type, int component, uint cell) {
  if (holdsFloats(type)) {
    const float value = type == CellHalf ? halfToFloat((ushort)cell) : as_float(type == CellBFloat ? cell << 16 : cell);
    return shape->keepsFloats ? value : clamp(value, 0.0f, 1.0f);
  }
  return (float)(int)(cell & (type == CellByte ? 0xFFU : shape->components[component].mask));
}

/// The product, rounded, in the low 16 bits; the bits above them are not zero. Adding 2^23 is faster than converting.
FERRY_FUNCTION uint levelOfShare(float share, float topLevel) { return as_uint(fma(share, topLevel, 0x1p23f)); }

/// The cell for the level `share * topLevel`, which is in range. Bits past the cell's size are not zero.
FERRY_FUNCTION uint cellOfShare(const FrameShape* shape, int type, int component, float share, float topLevel) {
  if (type == CellBFloat) {
    return floatToBFloat(share);
  }
  if (holdsFloats(type)) {
    return type == CellHalf ? (uint)floatToHalf(share) : as_uint(share);
  }
  const uint level = levelOfShare(share, topLevel);
  if (type == CellByte) {
    return level;
  }
  const uint placed = level << shape->components[component].lowBit;
  return type == CellWord ? placed : placed & shape->components[component].mask;
}

typedef struct {
  long offset;
  /// For v210, whose fields lie elsewhere in each cell.
  int lowBit;
} CellPlace;

FERRY_FUNCTION CellPlace placeOfCell(const FrameShape* shape, int component, int x, int y) {
  const ComponentShape own = shape->components[component];
  const int row = (y >> own.shiftY & ~shape->interlaced) | (y & shape->interlaced);
  const long index = own.first + (long)(x >> own.shiftX) * own.step;
  const bool v210 = shape->cellType == CellV210;
  const long inRow = v210 ? (long)((uint)index / 3U * 4U) : index * bytesOfCell(shape->cellType);
  const CellPlace place = {own.topRow + row * own.pitch + inRow, v210 ? (int)((uint)index % 3U) * 10 : 0};
  return place;
}

/// The cell that covers a pixel inside the frame. Loading all of an item's cells before taking any value keeps the
/// loads in flight together.
FERRY_FUNCTION uint loadCell(const FrameIn* frame, int component, int x, int y) {
  const CellPlace place = placeOfCell(&frame->shape, component, x, y);
  FERRY_GLOBAL const uchar* at = frame->starts[component] + place.offset;
  const int bytes = bytesOfCell(frame->shape.cellType);
  const uint second = bytes > 1 ? at[1] : 0U;
  const uint third = bytes > 2 ? at[2] : 0U;
  const uint fourth = bytes > 2 ? at[3] : 0U;
  return (at[0] | second << 8 | third << 16 | fourth << 24) >> place.lowBit;
}

/// The value that covers a pixel inside the frame.
FERRY_FUNCTION float readSample(const FrameIn* frame, int component, int x, int y) {
  return valueOfCell(&frame->shape, frame->shape.cellType, component, loadCell(frame, component, x, y));
}

FERRY_FUNCTION void storeCell(const FrameShape* shape, FERRY_GLOBAL uchar* at, uint cell) {
  const int bytes = bytesOfCell(shape->cellType);
  if (bytes == 1) {
    *at = (uchar)cell;
  } else if (bytes == 2 && shape->aligned) {
    *(FERRY_GLOBAL ushort*)at = (ushort)cell;
  } else if (shape->aligned) {
    *(FERRY_GLOBAL uint*)at = cell;
  } else {
    FERRY_KEEP_LOOP
    for (int byte = 0; byte < bytes; ++byte) {
      at[byte] = (uchar)(cell >> (8 * byte));
    }
  }
}

/// Whether the pixel is the top left one of those that the component's sample stands for.
FERRY_FUNCTION bool leadsSample(const FrameShape* shape, int component, int x, int y) {
  const ComponentShape own = shape->components[component];
  return component < shape->componentCount && ((x & own.shiftX) | (y & own.shiftY)) == 0;
}

/// Stores the sample that covers a pixel inside the frame, where cells do not hold whole pixels.
FERRY_FUNCTION void storeSample(const FrameOut* frame, int component, int x, int y, uint cell) {
  const CellPlace place = placeOfCell(&frame->shape, component, x, y);
  FERRY_GLOBAL uchar* at = frame->starts[component] + place.offset;
  if (frame->shape.cellType == CellV210) {
    // Other items write the cell's other fields. Its two top bits are zero.
    ferry_replaceBits((FERRY_GLOBAL uint*)at, 0xC0000000U | 0x3FFU << place.lowBit, cell << place.lowBit);
  } else {
    storeCell(&frame->shape, at, cell);
  }
}

/// Stores the samples that the pixel leads. A pixel outside the frame is dropped.
FERRY_FUNCTION void storeCells(const FrameOut* frame, int x, int y, const uint* cells) {
  const FrameShape* shape = &frame->shape;
  if (x < 0 || x >= shape->paddedWidth || y < 0 || y >= shape->height) {
    return;
  }
  if (holdsWholePixels(shape->cellType)) {
    storeCell(shape, frame->starts[0] + placeOfCell(shape, 0, x, y).offset,
              cells[0] | cells[1] | cells[2] | (shape->componentCount > 3 ? cells[3] : 0U));
    return;
  }
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    if (leadsSample(shape, component, x, y)) {
      storeSample(frame, component, x, y, cells[component]);
    }
  }
}

/// Writes the samples that a pixel leads, from four shares. Only for floats may they lie outside 0 to 1.
FERRY_FUNCTION void writeShares(const FrameOut* frame, int x, int y, const float* shares) {
  const FrameShape* shape = &frame->shape;
  uint cells[4];
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    cells[component] = cellOfShare(shape, shape->cellType, component, shares[component], shape->topLevels[component]);
  }
  storeCells(frame, x, y, cells);
}

/// The same from four levels, which are rounded and saturated unless the frame holds floats.
FERRY_FUNCTION void writeLevels(const FrameOut* frame, int x, int y, const float* levels) {
  const FrameShape* shape = &frame->shape;
  uint cells[4];
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    const float saturated = clamp(levels[component], 0.0f, shape->topLevels[component]);
    const float level = holdsFloats(shape->cellType) ? levels[component] : saturated;
    cells[component] = cellOfShare(shape, shape->cellType, component, level, 1.0f);
  }
  storeCells(frame, x, y, cells);
}

// Bayer

/// Past an edge a mosaic is mirrored, which keeps each sample's colour.
FERRY_FUNCTION int mirroredInMosaic(int index, int size) {
  const int ahead = max(index, -index);
  const int inside = min(ahead, 2 * (size - 1) - ahead);
  return inside < 0 ? inside & 1 : inside;
}

/// A sample of a mosaic, and the sums of its two neighbours in the row, its two in the column, and its four corners.
typedef struct {
  float own, across, down, corners;
} MosaicSums;

/// A pixel of a mosaic: the colour that its row has besides green, green, and the colour of the rows next to it.
typedef struct {
  float rowColour, green, otherColour;
} MosaicPixel;

FERRY_FUNCTION MosaicPixel demosaicBilinearly(MosaicSums sums, bool green) {
  const MosaicPixel onGreen = {sums.across * 0.5f, sums.own, sums.down * 0.5f};
  const MosaicPixel onColour = {sums.own, (sums.across + sums.down) * 0.25f, sums.corners * 0.25f};
  return green ? onGreen : onColour;
}

FERRY_KERNELS_END
