#pragma once

#include <ferry/kernel.hpp>

// How one launch covers a frame. Its interior goes in blocks that are read and written in runs, and never think of an
// edge. The thin border around it goes in quads of two by two pixels, a sample at a time. Those items have rows of the
// range to themselves, so that no fast item waits for a slow one, and they come first, so that they do not finish last.
FERRY_KERNELS_BEGIN

typedef struct {
  /// The interior, in pixels. It may be empty, and then these are zero.
  int left, top, right, bottom;
  /// The whole frame.
  int quadColumns, quadRows;
  /// The range's width, and how many of its rows the border takes.
  int itemsPerRow, borderItemRows;
  /// As in Block.
  int lookAhead;
} Regions;

/// The quad for an item of the border: first those above and below the interior, and then those beside it. An item that
/// is left over gets one below the frame.
FERRY_FUNCTION int2 borderQuadOf(Regions regions, Item item) {
  if (regions.right == 0) {
    return make_int2(item.x, item.y);
  }
  const int innerRows = (regions.bottom - regions.top) / 2;
  const int innerColumns = (regions.right - regions.left) / 2;
  const int inWholeRows = (regions.quadRows - innerRows) * regions.quadColumns;
  const int index = item.y * regions.itemsPerRow + item.x;
  const bool beside = index >= inWholeRows;
  const uint perRow = (uint)(regions.quadColumns - (beside ? innerColumns : 0));
  const uint counted = (uint)(beside ? index - inWholeRows : index);
  const int row = (int)(counted / max(perRow, 1U));
  const int column = (int)(counted - (uint)row * perRow);
  if (!beside) {
    return make_int2(column, row + (2 * row < regions.top ? 0 : innerRows));
  }
  const bool leftOver = perRow == 0U || row >= innerRows;
  return make_int2(column + (2 * column < regions.left ? 0 : innerColumns),
                   leftOver ? regions.quadRows : row + regions.top / 2);
}

FERRY_KERNELS_END
