#pragma once

#include <ferry/backend/image.hpp>
#include <ferry/kernel.hpp>

// What one item reads and writes: two rows of a few pixels.
//
// On a GPU a block is 2 to 8 pixels wide, its loops unroll, and these arrays are registers. On the CPU it is hundreds
// wide, its loops are vectorised, and the arrays stay in the cache.
FERRY_KERNELS_BEGIN

enum { MaxBlockWidth = FERRY_DETAIL_WIDEST_BLOCK, MaxNarrowWidth = 8 };

/// A filter looks three pixels past a block at most, and whole texels are read for that.
enum { MaxReach = 3, WindowMargin = 8 };

typedef struct {
  /// Both are even.
  int x, y;
  int width;
  /// An even number of rows. The block that lies so far below is inside the frame, and is prefetched. Zero for none.
  int lookAhead;
  // On a GPU the width and all that follows are constants.
  /// How many pixels around it are read too.
  int reach;
  /// Whether it is read and written in runs, which may pass a few bytes beyond it, and not a sample at a time.
  bool inRuns;
  /// Whether it is a CPU's, and whether each run starts at a multiple of its own alignment.
  bool wide, aligned;
} Block;

/// The values of a block's pixels and of those around it. Each pixel has the chroma that covers it.
typedef struct {
  float values[4][2 + 2 * MaxReach][MaxBlockWidth + 2 * WindowMargin];
} Window;

/// The block's own rows are 0 and 1, and its first pixel is element 0.
FERRY_FUNCTION float* rowOf(Window* window, int component, int row) {
  return window->values[component][MaxReach + row] + WindowMargin;
}

/// A block's samples as they will be written. Subsampled chroma fills only the first half, or the first row.
typedef struct {
  float at[4][2][MaxBlockWidth];
} Shares;

FERRY_KERNELS_END
