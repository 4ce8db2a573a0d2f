#pragma once

#include <ferry/kernel.hpp>

#include "runtime/launch/turns.kernel.h"
#include "transfer/raster/gpu/stretches.kernel.h"
#include "transfer/raster/gpu/walk.kernel.h"

// Transposes and shuffles. A group takes one tile: it reads the source in chunks, scatters their units into group
// memory in the destination's order, and writes that out in chunks. So both sides of the device's memory see whole,
// aligned accesses. "Down" is along the destination's rows and from one source row to the next; "across" is the
// reverse.
//
// An item loads up to TilePasses chunks, which lie so that the places of their units differ only by a constant.
// In group memory, a chunk of padding after every few rows keeps neighbouring items on different banks.

FERRY_KERNELS_BEGIN

enum { TileItems = 256, TilePasses = 4, TileChunks = 1344 };

typedef struct {
  /// From one row of the source to the next, and likewise in the destination.
  long srcPitch, dstPitch;
  Divisor byTilesDown, byTilesAcross;
  int tilesDown, tilesAcross;
  /// In cells: of the piece, of what of it is not padding, and of a tile.
  int sizeDown, sizeAcross, givenDown;
  int tileDown, tileAcross;
  int cellBytes;
  /// Whether a side's rows follow each other, and count as one.
  int packedSource, packedDestination;
} TileGrid;

typedef struct {
  /// Items take `lanes` chunks of a row, then as many of the next of `rows` rows, and then start again further along.
  Divisor byLanes, byRows;
  int lanes, rows, busyItems;
  /// From one pass to the next: source rows, source bytes along a row, and bytes of group memory.
  int passRows, passBytes, passPlace;
  /// Unit n of a source row goes to n * unitStep + n / wrap * wrapStep, past the padding of its chunk.
  int unitStep, wrapStep;
  Divisor byWrap, byUnitsPerCell;
} TileLoading;

typedef struct {
  /// The items for each destination row, and the chunks between two in group memory, padding apart.
  Divisor bySlots;
  int slots, pitchChunks;
  /// The padding, and the chunks after which it comes.
  Divisor byBand;
  int paddingChunks, unused;
} TileStoring;

typedef struct {
  TileGrid grid;
  TileLoading loading;
  TileStoring storing;
} TilesForm;

/// One side of a tile.
typedef struct {
  int rows, rowBytes;
} TileSide;

FERRY_FUNCTION uint wordOf(uint4 bits, int index) {
  const uint2 pair = index < 2 ? make_uint2(bits.x, bits.y) : make_uint2(bits.z, bits.w);
  return index % 2 == 0 ? pair.x : pair.y;
}

FERRY_FUNCTION void shareUnit(FERRY_SHARED uchar* to, int unit, uint4 chunk, int index) {
  const uint word = wordOf(chunk, index * unit / 4);
  if (unit == 16) {
    *(FERRY_SHARED uint4*)to = chunk;
  } else if (unit == 8) {
    *(FERRY_SHARED uint2*)to = make_uint2(word, wordOf(chunk, 2 * index + 1));
  } else if (unit == 4) {
    *(FERRY_SHARED uint*)to = word;
  } else if (unit == 2) {
    *(FERRY_SHARED ushort*)to = (ushort)(word >> index % 2 * 16);
  } else {
    *to = (uchar)(word >> index % 4 * 8);
  }
}

FERRY_FUNCTION void loadTile(int item, int unit, int aligned, FERRY_SHARED uchar* tile, FERRY_GLOBAL const uchar* src,
                             long sourceBytes, long start, TileSide side, int givenRows, TilesForm form, uint4 fill) {
  const TileLoading loading = form.loading;
  const int line = quotientOf(item, loading.byLanes);
  const int span = quotientOf(line, loading.byRows);
  const int row = line - span * loading.rows;
  const int chunk = item + (span - line) * loading.lanes;

  Fetch fetches[TilePasses];
  bool inside[TilePasses];
  FERRY_UNROLL
  for (int pass = 0; pass < TilePasses; ++pass) {
    const int y = row + pass * loading.passRows;
    const int x = chunk * ChunkBytes + pass * loading.passBytes;
    const long at = start + y * form.grid.srcPitch + x;
    inside[pass] = item < loading.busyItems && y < side.rows && x < side.rowBytes;
    fetches[pass].low = fetches[pass].high = fill;
    fetches[pass].shift = 0;
    if (inside[pass] && y < givenRows) {
      if (aligned) {
        fetches[pass].low = loadChunk(src + at, 0);
      } else {
        fetches[pass] = startFetch(src, at, sourceBytes);
      }
    }
  }

  const int padding = quotientOf(chunk, loading.byUnitsPerCell) * form.storing.paddingChunks * ChunkBytes;
  int places[ChunkBytes];
  FERRY_UNROLL
  for (int index = 0; index < ChunkBytes / unit; ++index) {
    const int inRow = chunk * (ChunkBytes / unit) + index;
    places[index] = row * form.grid.cellBytes + padding + inRow * loading.unitStep +
                    quotientOf(inRow, loading.byWrap) * loading.wrapStep;
  }
  FERRY_UNROLL
  for (int pass = 0; pass < TilePasses; ++pass) {
    if (inside[pass]) {
      const uint4 bits = aligned ? fetches[pass].low : finishFetch(fetches[pass]);
      FERRY_UNROLL
      for (int index = 0; index < ChunkBytes / unit; ++index) {
        shareUnit(tile + pass * loading.passPlace + places[index], unit, bits, index);
      }
    }
  }
}

FERRY_FUNCTION uint4 sharedChunk(FERRY_SHARED const uint4* tile, int index, TileStoring storing) {
  return tile[index + quotientOf(index, storing.byBand) * storing.paddingChunks];
}

/// The chunk's worth of bytes from `first` on, in a row.
FERRY_FUNCTION uint4 sharedBytes(FERRY_SHARED const uint4* tile, int row, int first, TileStoring storing) {
  const int index = row * storing.pitchChunks + (int)((uint)first / ChunkBytes);
  const int shift = first & (ChunkBytes - 1);
  const uint4 low = sharedChunk(tile, index, storing);
  return shift == 0 ? low : shiftChunks(low, sharedChunk(tile, index + 1, storing), shift);
}

/// The edges of unaligned rows come last and together, so that they hold up few items.
FERRY_FUNCTION void storeTile(int item, int aligned, FERRY_GLOBAL uchar* dst, FERRY_SHARED const uint4* tile,
                              TileSide side, TilesForm form) {
  const TileStoring storing = form.storing;
  FERRY_UNROLL
  for (int pass = 0; pass < TilePasses; ++pass) {
    const int number = item + pass * TileItems;
    const int row = quotientOf(number, storing.bySlots);
    FERRY_GLOBAL uchar* to = dst + row * form.grid.dstPitch;
    const int first = (number - row * storing.slots) * ChunkBytes + (aligned ? 0 : -phaseOf(to) & (ChunkBytes - 1));
    if (row < side.rows && first + ChunkBytes <= side.rowBytes) {
      storeChunk(to + first, sharedBytes(tile, row, first, storing));
    }
  }
  FERRY_KEEP_LOOP
  for (int edge = item; !aligned && edge < 2 * side.rows; edge += TileItems) {
    const int row = edge / 2;
    FERRY_GLOBAL uchar* to = dst + row * form.grid.dstPitch;
    const int head = min(-phaseOf(to) & (ChunkBytes - 1), side.rowBytes);
    const int tail = (side.rowBytes - head) & (ChunkBytes - 1);
    const int first = edge % 2 == 0 ? 0 : side.rowBytes - tail;
    storeStretch(to + first, sharedBytes(tile, row, first, storing), edge % 2 == 0 ? head : tail, 1);
  }
}

FERRY_FUNCTION void moveTile(int unit, int aligned, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src, Task task,
                             TilesForm form, uint4 fill, int listed, Walk own, FERRY_GLOBAL const WalkAxis* axes,
                             GroupMemory memory) {
  const TileGrid grid = form.grid;
  const int number = (int)groupIndex() - task.firstBatch;
  const int column = quotientOf(number, grid.byTilesDown);
  const int firstDown = (number - column * grid.tilesDown) * grid.tileDown;
  const int firstAcross = (column - quotientOf(column, grid.byTilesAcross) * grid.tilesAcross) * grid.tileAcross;
  const int down = min(grid.sizeDown - firstDown, grid.tileDown);
  const int across = min(grid.sizeAcross - firstAcross, grid.tileAcross);
  const Offsets at = walkTo(number, task, listed, own, axes);

  TileSide from = {down, across * grid.cellBytes};
  if (grid.packedSource) {
    from.rows = 1;
    from.rowBytes += (down - 1) * (int)grid.srcPitch;
  }
  FERRY_FOR_OWN_ITEMS(TileItems) {
    loadTile(ownItem(), unit, aligned, (FERRY_SHARED uchar*)memory.chunks, src, task.sourceBytes, at.src, from,
             grid.givenDown - firstDown, form, fill);
  }
  groupBarrier();

  TileSide to = {across, down * grid.cellBytes};
  if (grid.packedDestination) {
    to.rows = 1;
    to.rowBytes *= across;
  }
  FERRY_FOR_OWN_ITEMS(TileItems) { storeTile(ownItem(), aligned, dst + at.dst, memory.chunks, to, form); }
}

FERRY_KERNEL void rasterTiles(Item item, int unit, int aligned, FERRY_GLOBAL uchar* dst, FERRY_GLOBAL const uchar* src,
                              Task task, Walk walk, TilesForm form, uint4 fill, GroupMemory memory) {
  (void)item;
  moveTile(unit, aligned, dst, src, task, form, fill, 0, walk, (FERRY_GLOBAL const WalkAxis*)src, memory);
}

FERRY_KERNEL void rasterListedTiles(Item item, int unit, int aligned, FERRY_GLOBAL uchar* dst, FERRY_BUFFERS(sources),
                                    FERRY_GLOBAL const uchar* table, TableLayout layout, uint4 fill,
                                    GroupMemory memory) {
  (void)item;
  const Task task = taskOf((int)groupIndex(), table, layout);
  const TilesForm form = ((FERRY_GLOBAL const TilesForm*)(table + layout.forms))[task.form];
  moveTile(unit, aligned, dst, bufferAt(sources, task.buffer) + task.sourceStart, task, form, fill, 1, noWalk(),
           axesIn(table, layout), memory);
}

FERRY_KERNELS_END
