#pragma once

#include <ferry/frame_kernel.hpp>

// Resamples a batch of pictures into frames that are not subsampled, or a tensor that is described as one. Each source
// pixel is converted before it is weighed.
FERRY_KERNELS_BEGIN

enum { RowsPerItem = 4 };
enum { FilterBilinear, FilterArea };

/// One axis of a picture: `size` pixels from `first` on become `fitted` pixels from `start` on.
typedef struct {
  int start, fitted, first, size;
  /// Source pixels for each output pixel, with 32 bits of fraction.
  long step;
} Axis;

typedef struct {
  /// Its colours are the output's channels.
  FrameShape shape;
  /// The output's shares for black, which is what alpha scales towards.
  float4 black;
  Axis across, down;
  /// For each component, its place in the list.
  int buffers[4];
  /// Whether colour is multiplied by alpha before it is weighed, and divided by it afterwards.
  int multipliesAlpha, dividesAlpha;
  int unused[2];
} Picture;

typedef struct {
  /// A level is its share times the gain, plus the bias.
  float4 gain, bias;
  float4 padding;
  long pictureStrideBytes;
  long unused;
} Target;

typedef struct {
  const Picture* picture;
  FrameIn frame;
  /// A constant: all samples are bytes, none is interlaced, alpha plays no part, and the output's cells are aligned and
  /// hold one sample each.
  int plain;
} Sampled;

FERRY_FUNCTION bool keepsFloats(const Sampled* from) { return !from->plain && from->frame.shape.keepsFloats; }

FERRY_FUNCTION float4 scaledFromBlack(const Sampled* from, float4 colour, float factor) {
  const float4 black = from->picture->black;
  return make_float4(fma(colour.x - black.x, factor, black.x), fma(colour.y - black.y, factor, black.y),
                     fma(colour.z - black.z, factor, black.z), colour.w);
}

FERRY_FUNCTION float4 colourAt(const Sampled* from, int x, int y) {
  const float4 values = readValues(&from->frame, x + from->picture->across.first, y + from->picture->down.first);
  float4 colour = mapPixel(&from->frame.shape, values);
  if (!keepsFloats(from)) {
    colour = make_float4(saturate(colour.x), saturate(colour.y), saturate(colour.z), colour.w);
  }
  return !from->plain && from->picture->multipliesAlpha ? scaledFromBlack(from, colour, colour.w) : colour;
}

FERRY_FUNCTION float4 addWeighted(float4 sum, float4 colour, float weight) {
  return make_float4(fma(colour.x, weight, sum.x), fma(colour.y, weight, sum.y), fma(colour.z, weight, sum.z),
                     fma(colour.w, weight, sum.w));
}

typedef struct {
  int low, high;
  float weight;
} Taps;

FERRY_FUNCTION Taps tapsOf(Axis axis, int index) {
  const long centre = max(index * axis.step + axis.step / 2 - 0x80000000L, 0L);
  const int low = (int)(centre >> 32);
  const Taps taps = {low, min(low + 1, axis.size - 1), (float)(uint)centre * 0x1p-32f};
  return taps;
}

FERRY_FUNCTION float4 blended(const Sampled* from, float4 low, float4 high, float weight) {
  if (keepsFloats(from)) {
    return make_float4(mixFloats(low.x, high.x, weight), mixFloats(low.y, high.y, weight),
                       mixFloats(low.z, high.z, weight), mixFloats(low.w, high.w, weight));
  }
  return addWeighted(low, high - low, weight);
}

FERRY_FUNCTION float4 bilinearAt(const Sampled* from, int x, int y) {
  const Taps across = tapsOf(from->picture->across, x);
  const Taps down = tapsOf(from->picture->down, y);
  const float4 topLeft = colourAt(from, across.low, down.low);
  const float4 bottomLeft = colourAt(from, across.low, down.high);
  const float4 top = blended(from, topLeft, colourAt(from, across.high, down.low), across.weight);
  const float4 bottom = blended(from, bottomLeft, colourAt(from, across.high, down.high), across.weight);
  return blended(from, top, bottom, down.weight);
}

/// How much of a source pixel lies in the stretch of one output pixel from `start` on.
FERRY_FUNCTION float coverage(long start, long step, int pixel) {
  return (float)(min(start + step, (long)(pixel + 1) << 32) - max(start, (long)pixel << 32)) * 0x1p-32f;
}

FERRY_FUNCTION float4 areaAt(const Sampled* from, int x, int y) {
  const long width = from->picture->across.step;
  const long height = from->picture->down.step;
  const long left = x * width;
  const long top = y * height;
  const float4 none = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
  float4 sum = none;
  for (int row = (int)(top >> 32); row <= (int)((top + height - 1) >> 32); ++row) {
    float4 inRow = none;
    for (int column = (int)(left >> 32); column <= (int)((left + width - 1) >> 32); ++column) {
      inRow = addWeighted(inRow, colourAt(from, column, row), coverage(left, width, column));
    }
    sum = addWeighted(sum, inRow, coverage(top, height, row));
  }
  return sum * (0x1p64f / ((float)width * (float)height));
}

FERRY_FUNCTION float4 resampledAt(const Sampled* from, int filter, int x, int y) {
  const float4 colour = filter == FilterArea ? areaAt(from, x, y) : bilinearAt(from, x, y);
  if (from->plain || !from->picture->dividesAlpha) {
    return colour;
  }
  return scaledFromBlack(from, colour, colour.w > 0x1p-100f ? 1.0f / colour.w : 0.0f);
}

/// Tells the compiler what the host has made sure of.
FERRY_FUNCTION void assumeSimple(Sampled* from, FrameShape* dst) {
  FrameShape* src = &from->frame.shape;
  dst->interlaced = 0;
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    dst->components[component].shiftX = 0;
    dst->components[component].shiftY = 0;
  }
  if (from->plain) {
    src->cellType = CellByte;
    src->interlaced = 0;
    src->keepsFloats = 0;
    src->colours.weights[3] = make_float4(0.0f, 0.0f, 0.0f, 1.0f);
    dst->aligned = 1;
    dst->componentCount = min(dst->componentCount, 3);
  }
}

FERRY_FUNCTION void writeColumn(Item item, FrameOut dst, int cellType, Target target, const float4* shares) {
  dst.shape.cellType = cellType;
  // From here on the frame starts at the item's first pixel, so each row's address takes one addition.
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    dst.starts[component] +=
        item.z * target.pictureStrideBytes + placeOfCell(&dst.shape, component, item.x, item.y * RowsPerItem).offset;
    dst.shape.components[component].topRow = 0;
    dst.shape.components[component].first = 0;
  }
  dst.shape.paddedWidth = 1;
  dst.shape.height -= item.y * RowsPerItem;
  FERRY_VECTORISE
  for (int row = 0; row < RowsPerItem; ++row) {
    const float4 share = shares[row];
    const float levels[4] = {fma(share.x, target.gain.x, target.bias.x), fma(share.y, target.gain.y, target.bias.y),
                             fma(share.z, target.gain.z, target.bias.z), fma(share.w, target.gain.w, target.bias.w)};
    writeLevels(&dst, 0, row, levels);
  }
}

/// An item is a short column of picture `z`.
FERRY_FUNCTION void resizeColumn(Item item, int filter, FrameOut* dst, Target target, Sampled* from) {
  assumeSimple(from, &dst->shape);
  const Picture* picture = from->picture;
  const int x = item.x - picture->across.start;
  const int top = item.y * RowsPerItem - picture->down.start;
  const int height = picture->down.fitted;
  float4 shares[RowsPerItem] = {target.padding, target.padding, target.padding, target.padding};
  if (x >= 0 && x < picture->across.fitted && top + RowsPerItem > 0 && top < height) {
    FERRY_VECTORISE
    for (int row = 0; row < RowsPerItem; ++row) {
      const int y = clamp(top + row, 0, height - 1);
      const float4 colour = resampledAt(from, filter, x, y);
      if (y == top + row) {
        shares[row] = colour;
      }
    }
  }
  // With a call for each type of cell, no store asks for it again.
  const int type = dst->shape.cellType;
  if (!from->plain) {
    writeColumn(item, *dst, type, target, shares);
  } else if (type == CellHalf) {
    writeColumn(item, *dst, CellHalf, target, shares);
  } else if (type == CellFloat) {
    writeColumn(item, *dst, CellFloat, target, shares);
  } else if (type == CellByte) {
    writeColumn(item, *dst, CellByte, target, shares);
  } else {
    writeColumn(item, *dst, CellWord, target, shares);
  }
}

/// For pictures that differ only in where their one buffer lies.
FERRY_KERNEL void resizeAlike(Item item, int filter, int plain, FrameOut dst, Target target, Picture picture,
                              FERRY_BUFFERS(buffers)) {
  FERRY_GLOBAL const uchar* start = bufferAt(buffers, item.z);
  Sampled from = {&picture, {picture.shape, {start, start, start, start}}, plain};
  resizeColumn(item, filter, &dst, target, &from);
}

FERRY_KERNEL void resizeEach(Item item, int filter, int plain, FrameOut dst, Target target,
                             FERRY_GLOBAL const Picture* pictures, FERRY_BUFFERS(buffers)) {
  const Picture picture = pictures[item.z];
  Sampled from = {&picture,
                  {picture.shape,
                   {bufferAt(buffers, picture.buffers[0]), bufferAt(buffers, picture.buffers[1]),
                    bufferAt(buffers, picture.buffers[2]), bufferAt(buffers, picture.buffers[3])}},
                  plain};
  resizeColumn(item, filter, &dst, target, &from);
}

FERRY_KERNELS_END
