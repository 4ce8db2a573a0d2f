#pragma once

#include "picture/samples/read_block.kernel.h"
#include "picture/samples/write_block.kernel.h"

// The reader and the writer for a frame of the layout Rgba in a surface, as a screen or a renderer has it.
FERRY_KERNELS_BEGIN

typedef struct {
  /// Where the frame starts in the surface.
  TexelRun origin;
  /// Whether four texels from a multiple of four can move as one run.
  int movesRuns;
} SurfacePlace;

FERRY_FUNCTION TexelRun texelsAt(SurfacePlace place, int x, int y, int count) {
  TexelRun run = place.origin;
  run.xBytes += 4 * x;
  run.y += y;
  run.bytes = 4 * count;
  run.texelBytes = 4;
  run.channelBytes = 1;
  return run;
}

FERRY_FUNCTION void readSurfaceBlock(Window* window, SurfaceIn surface, SurfacePlace place, const FrameShape* shape,
                                     Block block) {
  const bool whole = block.inRuns && block.width == 4 && place.movesRuns;
  Run runs[2 + 2 * MaxReach];
  FERRY_VECTORISE
  for (int row = 0; row < 2 + 2 * block.reach; ++row) {
    const int y = clamp(block.y + row - block.reach, 0, shape->height - 1);
    if (whole) {
      setQuads(quadsIn(runs + row), 4, readBits(surface, texelsAt(place, block.x, y, 4)));
    }
    FERRY_VECTORISE
    for (int x = -block.reach; x < block.width + block.reach; ++x) {
      if (!whole || x < 0 || x >= block.width) {
        quadsIn(runs + row)[x] = readBits(surface, texelsAt(place, clamp(block.x + x, 0, shape->width - 1), y, 1)).x;
      }
    }
  }
  FERRY_VECTORISE
  for (int row = 0; row < 2 + 2 * block.reach; ++row) {
    unpackRun(window, row - block.reach, runs + row, shape, layoutAt(LayoutRgba), 0, block);
  }
}

FERRY_FUNCTION void writeSurfaceBlock(SurfaceOut surface, SurfacePlace place, const FrameShape* shape,
                                      const Shares* shares, Block block) {
  Run rows[2];
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    packRun(rows + row, shares, row, shape, layoutAt(LayoutRgba), 0, block);
  }
  if (block.inRuns && block.width == 4 && place.movesRuns) {
    // In a surface, the chunks of two rows lie together.
    const int side = tradeChunks(quadsIn(rows), quadsIn(rows + 1), block);
    writeBits(surface, texelsAt(place, block.x - (side < 0 ? 4 : 0), block.y + (side < 0 ? 1 : 0), 4),
              getQuads(quadsIn(rows), 4));
    writeBits(surface, texelsAt(place, block.x + (side > 0 ? 4 : 0), block.y + (side > 0 ? 0 : 1), 4),
              getQuads(quadsIn(rows + 1), 4));
    return;
  }
  FERRY_VECTORISE
  for (int index = 0; index < 2 * block.width; ++index) {
    const int x = index % block.width;
    const int y = index / block.width;
    if (block.inRuns || (block.x + x < shape->width && block.y + y < shape->height)) {
      writeBits(surface, texelsAt(place, block.x + x, block.y + y, 1), getQuads(quadsIn(rows + y) + x, 1));
    }
  }
}

FERRY_KERNELS_END
