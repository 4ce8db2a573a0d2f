#pragma once

#include "picture/overlay/gpu/patch.kernel.h"
#include "picture/overlay/strokes.kernel.h"
#include "runtime/launch/turns.kernel.h"

// A group takes a tile of the frame. Its items first share out the rectangles, and mark those that meet the tile. Then
// each goes through the marked ones in order, for its own patch in each of the tile's bands.
FERRY_KERNELS_BEGIN

enum { DrawnPatches = 16, DrawingItems = DrawnPatches * DrawnPatches };
enum { DrawnTileWidth = (int)DrawnPatches * PatchWidth, DrawnBandHeight = DrawnPatches * 2 };

typedef struct {
  uint words[MostRectangles / 32];
} MarkedRectangles;

/// Gives the pixels that it covers.
FERRY_FUNCTION uint layStroke(Pixels* overlay, const Drawing* drawing, FERRY_GLOBAL const float* numbers, int index,
                              Bounds patch, const FrameShape* frame) {
  const Stroke stroke = strokeAt(drawing, numbers, index);
  if (!strokeMeets(stroke, patch)) {
    return 0U;
  }
  const uint covered = pixelsWithin(stroke.outer, patch, frame) & ~pixelsWithin(stroke.hole, patch, frame);
  const float4 colour = colourOfStroke(drawing, numbers, index);
  const Laying how = {false, false};
  FERRY_FOR_EACH_PIXEL(PatchPixels) {
    if ((covered >> pixel & 1U) != 0U) {
      layColour(overlay, pixel, colour, colour.w, how);
    }
  }
  return covered;
}

/// The ints before `tileHeight` are constants, and `layout` is as for `showPatch`.
FERRY_KERNEL void drawTiles(Item item, int registers, int layout, int tileHeight, FrameOut dst, FrameIn background,
                            Backdrop backdrop, Drawing drawing, FERRY_GLOBAL const float* numbers,
                            FERRY_GLOBAL const int* count, GroupMemory memory) {
  (void)registers;
  if (layout != AnyLayout) {
    assumeOverlaid(&dst.shape, &background.shape, &backdrop, layout);
  }
  FERRY_SHARED uint* marked = ((FERRY_SHARED MarkedRectangles*)memory.chunks)->words;
  const int own = (int)indexInGroup();
  const int total = countOfBoxes(drawing.boxes, count);
  const int words = (total + 31) / 32;
  for (int word = own; word < words; word += itemsOfGroup(DrawingItems)) {
    marked[word] = 0U;
  }
  groupBarrier();
  const int left = (int)groupIndex() * DrawnTileWidth;
  const Bounds tile = {left, item.y * tileHeight, left + DrawnTileWidth,
                       min((item.y + 1) * tileHeight, dst.shape.height)};
  for (int index = own; index < total; index += itemsOfGroup(DrawingItems)) {
    if (strokeMeets(strokeAt(&drawing, numbers, index), tile)) {
      ferry_setGroupBits(marked + index / 32, 1U << (index % 32));
    }
  }
  groupBarrier();
  FERRY_FOR_OWN_ITEMS(DrawingItems) {
    const int x = tile.left + ownItem() % DrawnPatches * PatchWidth;
    const int bottom = x < dst.shape.width ? tile.bottom : 0;
    FERRY_KEEP_LOOP
    for (int y = tile.top + ownItem() / DrawnPatches * 2; y < bottom; y += DrawnBandHeight) {
      Pixels overlay;
      clearOverlay(&overlay, PatchPixels);
      uint covered = 0U;
      FERRY_KEEP_LOOP
      for (int word = 0; word < words; ++word) {
        FERRY_KEEP_LOOP
        for (uint bits = marked[word]; bits != 0U; bits &= bits - 1U) {
          const int lowest = (int)popcount(~bits & (bits - 1U));
          covered |= layStroke(&overlay, &drawing, numbers, 32 * word + lowest, patchAt(x, y), &dst.shape);
        }
      }
      showPatch(&dst, &background, &backdrop, layout, AnyLayout, patchAt(x, y), &overlay, covered);
    }
  }
}

FERRY_KERNELS_END
