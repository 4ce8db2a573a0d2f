#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

#include "picture/warp/between.kernel.h"

FERRY_KERNELS_BEGIN

/// In the order of CellKind. Any cell passes as a vector in pixels: a disparity points left, and a cost is its x.
enum { CellVector, CellRawVector, CellDisparity, CellRawDisparity, CellCost };

/// How to read a field for the items of a range.
typedef struct {
  /// Item (x, y) lies at (x, y) * stride + shift, where the field's cells lie at whole numbers.
  float2 stride, shift;
  int2 lastCell;
  float scale;
  int kind;
} FieldReading;

FERRY_FUNCTION float2 cellAt(ConstPlane cells, int kind, int x, int y) {
  FERRY_GLOBAL const uchar* row = cells.data + y * cells.pitch;
  if (kind == CellVector) {
    return ((FERRY_GLOBAL const float2*)row)[x];
  }
  if (kind == CellRawVector) {
    return convert_float2(((FERRY_GLOBAL const short2*)row)[x]) * 0.03125f;
  }
  if (kind == CellDisparity) {
    return make_float2(0.0f - ((FERRY_GLOBAL const float*)row)[x], 0.0f);
  }
  if (kind == CellRawDisparity) {
    return make_float2(0.0f - (float)((FERRY_GLOBAL const ushort*)row)[x] * 0.03125f, 0.0f);
  }
  return make_float2((float)row[x], 0.0f);
}

FERRY_FUNCTION float2 readField(ConstPlane cells, FieldReading reading, Item item) {
  const Between x = between((float)item.x * reading.stride.x + reading.shift.x, reading.lastCell.x);
  const Between y = between((float)item.y * reading.stride.y + reading.shift.y, reading.lastCell.y);
  const float2 corner = cellAt(cells, reading.kind, x.low, y.low);
  if (x.low == x.high && y.low == y.high) {
    return corner * reading.scale;
  }
  const float2 top = mix(corner, cellAt(cells, reading.kind, x.high, y.low), x.weight);
  const float2 bottom =
      mix(cellAt(cells, reading.kind, x.low, y.high), cellAt(cells, reading.kind, x.high, y.high), x.weight);
  return mix(top, bottom, y.weight) * reading.scale;
}

/// A NaN gives zero.
FERRY_FUNCTION int rawSteps(float pixels, float low, float high) {
  return isNoNaN(pixels) ? (int)rint(clamp(pixels * 32.0f, low, high)) : 0;
}

FERRY_KERNEL void regrid(Item item, Plane dst, int kind, ConstPlane src, FieldReading reading) {
  const float2 value = readField(src, reading, item);
  FERRY_GLOBAL uchar* row = dst.data + item.y * dst.pitch;
  if (kind == CellVector) {
    ((FERRY_GLOBAL float2*)row)[item.x] = value;
  } else if (kind == CellRawVector) {
    ((FERRY_GLOBAL short2*)row)[item.x] =
        make_short2((short)rawSteps(value.x, -32768.0f, 32767.0f), (short)rawSteps(value.y, -32768.0f, 32767.0f));
  } else if (kind == CellDisparity) {
    ((FERRY_GLOBAL float*)row)[item.x] = 0.0f - value.x;
  } else if (kind == CellRawDisparity) {
    ((FERRY_GLOBAL ushort*)row)[item.x] = (ushort)rawSteps(0.0f - value.x, 0.0f, 65535.0f);
  } else {
    row[item.x] = (uchar)rint(value.x);
  }
}

FERRY_KERNELS_END
