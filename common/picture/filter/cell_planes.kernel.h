#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

// One plane of a frame as rows of cells, for work that treats all channels alike. It comes as a frame of one component,
// whose width counts cells and whose `componentCount` is the cells of a texel. Cells are aligned bytes, words, halves
// or floats, and the pitch fits an int.
FERRY_KERNELS_BEGIN

/// A frame's mask, as one of its planes sees it.
typedef struct {
  long topRow, pitch;
  int shiftX, shiftY;
  int present;
  int unused;
} MaskRows;

/// Kernels walk down columns, so the row comes last.
FERRY_FUNCTION FERRY_GLOBAL const uchar* addressOfCell(const FrameIn* plane, int type, int cell, int row) {
  const ComponentShape rows = plane->shape.components[0];
  return ferry_advance(plane->starts[0] + (rows.topRow + (long)cell * bytesOfCell(type)), row, (int)rows.pitch);
}

FERRY_FUNCTION uint cellInRow(FERRY_GLOBAL const uchar* row, int type, long cell) {
  if (bytesOfCell(type) == 1) {
    return row[cell];
  }
  return bytesOfCell(type) == 2 ? ((FERRY_GLOBAL const ushort*)row)[cell] : ((FERRY_GLOBAL const uint*)row)[cell];
}

FERRY_FUNCTION uint cellInPlane(const FrameIn* plane, int type, int cell, int row) {
  return cellInRow(addressOfCell(plane, type, cell, row), type, 0);
}

FERRY_FUNCTION void setCellInRow(FERRY_GLOBAL uchar* row, int type, long cell, uint bits) {
  if (bytesOfCell(type) == 1) {
    row[cell] = (uchar)bits;
  } else if (bytesOfCell(type) == 2) {
    ((FERRY_GLOBAL ushort*)row)[cell] = (ushort)bits;
  } else {
    ((FERRY_GLOBAL uint*)row)[cell] = bits;
  }
}

/// A cell's texel, and its place in that.
typedef struct {
  int texel, slot;
} CellIndex;

/// For a cell from -48 on. It spares a GPU a division by a variable.
FERRY_FUNCTION CellIndex indexOfCell(int cell, int period) {
  const int texel = period == 3 ? (int)((uint)(cell + 48) / 3U) - 16 : cell >> (period >> 1);
  const CellIndex index = {texel, cell - texel * period};
  return index;
}

/// From a plane's values to its levels.
FERRY_FUNCTION float levelsPerValue(const FrameShape* shape) {
  return as_float((uint)(127 - shape->components[0].lowBit) << 23);
}

FERRY_FUNCTION uint maskAt(FERRY_GLOBAL const uchar* mask, MaskRows rows, int texel, int row) {
  return mask[rows.topRow + (row << rows.shiftY) * rows.pitch + (texel << rows.shiftX)];
}

FERRY_KERNELS_END
