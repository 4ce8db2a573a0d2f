#pragma once

#include <ferry/kernel.hpp>

#include "picture/convert/levels.kernel.h"

// Resamples a batch of pictures into strided output. Each source pixel is converted before it is weighed.
FERRY_KERNELS_BEGIN

enum { RowsPerItem = 4 };
enum { FilterBilinear, FilterArea };
enum { ElementU8, ElementU16, ElementF16, ElementF32 };

/// Where one component's samples lie, which describes every layout but Bayer.
typedef struct {
  long offset, pitch;
  int buffer, stepBytes;
  /// 1 where a sample stands for two pixels.
  int shiftX, shiftY;
} Samples;

/// One axis of a picture: `size` pixels from `first` on become `fitted` pixels from `start` on.
typedef struct {
  int start, fitted, first, size;
  /// Source pixels for each output pixel, with 32 bits of fraction.
  long step;
} Axis;

typedef struct {
  /// Three of colour, and alpha. One that the source lacks repeats the first.
  Samples components[4];
  /// For each output channel, as `shareOf` takes them. Alpha is its sample times `x`, plus `w`.
  float4 weights[4];
  Axis across, down;
  int sampleBytes;
  uint sampleMask;
  /// Gray floats to floats: each sample is its pixel's colour, whatever its value.
  int keepsFloats;
} Picture;

typedef struct {
  /// An element is its share times the gain, plus the bias.
  float4 gain, bias;
  float4 padding;
  /// In bytes.
  long pictureStride, rowStride, pixelStride, channelStride;
  int height, channels, element;
} Target;

typedef struct {
  const Picture* picture;
  FERRY_GLOBAL const uchar* starts[4];
  /// A constant: all samples are bytes, and alpha is not wanted.
  int plain;
} Sampled;

FERRY_FUNCTION bool keepsFloats(Sampled from) { return !from.plain && from.picture->keepsFloats; }

FERRY_FUNCTION float sampleAt(Sampled from, int component, int x, int y) {
  const Samples samples = from.picture->components[component];
  FERRY_GLOBAL const uchar* at = from.starts[component] + (y >> samples.shiftY) * samples.pitch +
                                 (uint)((x >> samples.shiftX) * samples.stepBytes);
  if (from.plain || from.picture->sampleBytes == 1) {
    return (float)at[0];
  }
  const uint word = (uint)(at[0] | at[1] << 8);
  if (from.picture->sampleBytes == 2) {
    return (float)(word & from.picture->sampleMask);
  }
  const float value = as_float(word | (uint)at[2] << 16 | (uint)at[3] << 24);
  return keepsFloats(from) ? value : clamp(value, 0.0f, 1.0f);
}

FERRY_FUNCTION float4 colourAt(Sampled from, int x, int y) {
  const float4* weights = from.picture->weights;
  x += from.picture->across.first;
  y += from.picture->down.first;
  const float first = sampleAt(from, 0, x, y);
  if (keepsFloats(from)) {
    return make_float4(first, first, first, 1.0f);
  }
  const float second = sampleAt(from, 1, x, y);
  const float third = sampleAt(from, 2, x, y);
  return make_float4(shareOf(weights[0], first, second, third), shareOf(weights[1], first, second, third),
                     shareOf(weights[2], first, second, third),
                     from.plain ? 1.0f : fma(sampleAt(from, 3, x, y), weights[3].x, weights[3].w));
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

/// An infinite or NaN float that has no weight must not reach the result.
FERRY_FUNCTION float4 blended(Sampled from, float4 low, float4 high, float weight) {
  if (keepsFloats(from) && (weight == 0.0f || low.x == high.x)) {
    return low;
  }
  return addWeighted(low, high - low, weight);
}

FERRY_FUNCTION float4 bilinearAt(Sampled from, int x, int y) {
  const Taps across = tapsOf(from.picture->across, x);
  const Taps down = tapsOf(from.picture->down, y);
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

FERRY_FUNCTION float4 areaAt(Sampled from, int x, int y) {
  const long width = from.picture->across.step;
  const long height = from.picture->down.step;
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

FERRY_FUNCTION void storeElement(FERRY_GLOBAL uchar* to, int element, float value) {
  if (element == ElementF16) {
    *(FERRY_GLOBAL ushort*)to = floatToHalf(value);
  } else if (element == ElementF32) {
    *(FERRY_GLOBAL float*)to = value;
  } else if (element == ElementU8) {
    *to = (uchar)levelOf(clamp(value, 0.0f, 255.0f), 1.0f);
  } else {
    *(FERRY_GLOBAL ushort*)to = (ushort)levelOf(clamp(value, 0.0f, 65535.0f), 1.0f);
  }
}

FERRY_FUNCTION void storePixel(FERRY_GLOBAL uchar* to, Target target, float4 shares) {
  storeElement(to, target.element, fma(shares.x, target.gain.x, target.bias.x));
  if (target.channels >= 3) {
    storeElement(to + target.channelStride, target.element, fma(shares.y, target.gain.y, target.bias.y));
    storeElement(to + 2 * target.channelStride, target.element, fma(shares.z, target.gain.z, target.bias.z));
  }
  if (target.channels == 4) {
    storeElement(to + 3 * target.channelStride, target.element, fma(shares.w, target.gain.w, target.bias.w));
  }
}

/// An item is a short column of picture `z`.
FERRY_FUNCTION void resizeColumn(Item item, int filter, FERRY_GLOBAL uchar* dst, Target target, Sampled from) {
  const Picture* picture = from.picture;
  const int x = item.x - picture->across.start;
  const int top = item.y * RowsPerItem - picture->down.start;
  const int height = picture->down.fitted;
  float4 shares[RowsPerItem] = {target.padding, target.padding, target.padding, target.padding};
  if (x >= 0 && x < picture->across.fitted && top + RowsPerItem > 0 && top < height) {
    FERRY_UNROLL
    for (int row = 0; row < RowsPerItem; ++row) {
      const int y = clamp(top + row, 0, height - 1);
      const float4 colour = filter == FilterArea ? areaAt(from, x, y) : bilinearAt(from, x, y);
      if (y == top + row) {
        shares[row] = colour;
      }
    }
  }
  dst += item.z * target.pictureStride + item.y * RowsPerItem * target.rowStride + item.x * target.pixelStride;
  FERRY_UNROLL
  for (int row = 0; row < RowsPerItem; ++row) {
    if (item.y * RowsPerItem + row < target.height) {
      storePixel(dst + row * target.rowStride, target, shares[row]);
    }
  }
}

/// For pictures that differ only in where their one buffer lies.
FERRY_KERNEL void resizeAlike(Item item, int filter, int plain, FERRY_GLOBAL uchar* dst, Target target, Picture picture,
                              FERRY_BUFFERS(buffers)) {
  FERRY_GLOBAL const uchar* start = bufferAt(buffers, item.z);
  Sampled from = {&picture, {start, start, start, start}, plain};
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    from.starts[component] += picture.components[component].offset;
  }
  resizeColumn(item, filter, dst, target, from);
}

FERRY_KERNEL void resizeEach(Item item, int filter, int plain, FERRY_GLOBAL uchar* dst, Target target,
                             FERRY_GLOBAL const Picture* pictures, FERRY_BUFFERS(buffers)) {
  const Picture picture = pictures[item.z];
  Sampled from = {&picture, {dst, dst, dst, dst}, plain};
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    from.starts[component] =
        bufferAt(buffers, picture.components[component].buffer) + picture.components[component].offset;
  }
  resizeColumn(item, filter, dst, target, from);
}

FERRY_KERNELS_END
