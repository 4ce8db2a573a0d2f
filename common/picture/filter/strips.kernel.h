#pragma once

#include <ferry/backend_kernel.hpp>
#include <ferry/group_kernel.hpp>

#include "picture/filter/cell_planes.kernel.h"
#include "runtime/launch/turns.kernel.h"

// How statistics and histograms go through a plane. An item takes a *strip*: a chunk of 16 bytes from every eighth row
// of its group's band. Each cell of a chunk is a *lane*, which keeps its channel all the way down.
FERRY_KERNELS_BEGIN

enum { StripsAcross = 32, StripsDown = 8, RowsOfBand = 256, StripBytes = 16, ChunksAtOnce = 4 };

typedef struct {
  MaskRows mask;
  /// The first strip starts this many cells before the rows, so that chunks are aligned.
  int cellsBefore;
  /// Whether they are, and there is no mask.
  int inChunks;
} Survey;

typedef struct {
  int firstCell;
  /// The rows before `endOfChunks` are a multiple of ChunksAtOnce.
  int firstRow, endOfChunks, endRow;
  /// Whether those can be read as chunks. All else goes cell by cell.
  bool whole;
} Strip;

FERRY_FUNCTION int lanesOfChunk(int type) { return StripBytes / bytesOfCell(type); }

FERRY_FUNCTION Strip stripOf(GroupItem item, const FrameShape* shape, int type, const Survey* survey) {
  Strip strip;
  strip.firstCell = item.x * lanesOfChunk(type) - survey->cellsBefore;
  strip.firstRow = item.groupY * RowsOfBand + item.row;
  strip.endRow = strip.firstCell < shape->width ? min(shape->height, (item.groupY + 1) * RowsOfBand) : 0;
  strip.whole = survey->inChunks && strip.firstCell >= 0 && strip.firstCell + lanesOfChunk(type) <= shape->width;
  const int rows = max(strip.endRow - strip.firstRow + StripsDown - 1, 0) / StripsDown;
  strip.endOfChunks = strip.firstRow + rows / ChunksAtOnce * ChunksAtOnce * StripsDown;
  return strip;
}

typedef struct {
  FERRY_GLOBAL const uchar* starts[ChunksAtOnce];
  uint words[ChunksAtOnce][4];
} Chunks;

/// A GPU loads them all before it uses any, which keeps enough bytes in flight. A processor fetches for a later item.
FERRY_FUNCTION void loadChunks(Chunks* chunks, const FrameIn* plane, int type, Strip strip, int row) {
  FERRY_UNROLL
  for (int index = 0; index < ChunksAtOnce; ++index) {
    chunks->starts[index] = addressOfCell(plane, type, strip.firstCell, row + index * StripsDown);
    if (!runsOnGpu()) {
      prefetch(chunks->starts[index] + 8 * StripBytes, 1);
    }
    const uint4 words = runsOnGpu() ? *(FERRY_GLOBAL const uint4*)chunks->starts[index] : make_uint4(0U, 0U, 0U, 0U);
    chunks->words[index][0] = words.x;
    chunks->words[index][1] = words.y;
    chunks->words[index][2] = words.z;
    chunks->words[index][3] = words.w;
  }
}

FERRY_FUNCTION uint cellOfChunks(const Chunks* chunks, int type, int index, int lane) {
  if (!runsOnGpu()) {
    return cellInRow(chunks->starts[index], type, lane);
  }
  const int byte = lane * bytesOfCell(type);
  const uint word = chunks->words[index][byte / 4];
  if (bytesOfCell(type) == 1) {
    return pickBytes(word, 0U, 0x4440U + (uint)byte % 4U);
  }
  return bytesOfCell(type) == 2 ? word >> (byte % 4 * 8) & 0xFFFFU : word;
}

/// Whether the cell lies in the plane and is not masked out.
FERRY_FUNCTION bool isSurveyed(const FrameShape* shape, FERRY_GLOBAL const uchar* mask, const Survey* survey, int cell,
                               int row) {
  return cell >= 0 && cell < shape->width &&
         (!survey->mask.present ||
          maskAt(mask, survey->mask, indexOfCell(cell, shape->componentCount).texel, row) != 0U);
}

FERRY_KERNELS_END
