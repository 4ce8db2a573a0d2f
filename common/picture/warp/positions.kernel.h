#pragma once

#include "picture/resize/colours.kernel.h"
#include "picture/warp/between.kernel.h"

// Where a warp's output samples lie in its source. Pixel i lies at position i. A warp has the passes, the grids and the
// colours of the resampling, and like it works on a few pixels at once.
FERRY_KERNELS_BEGIN

enum { WarpNearest, WarpBilinear, WarpBicubic };
enum { BorderColour, BorderClamp, BorderMirror, BorderWrapX, BorderLeave };

/// A table holds positions, or motion: what to add to each pixel's own.
enum { ByAffine, ByPerspective, ByTable, ByMotion };

/// From the output to the source. Each row has the weights of x and y, and then an offset.
typedef struct {
  float4 rows[3];
} Homography;

typedef struct {
  /// Output pixel (x, y) lies at (x, y) * stride + shift among the table's entries.
  float2 stride, shift;
  int2 lastEntry;
  /// One over the source's sides, for the borders that repeat it.
  float2 inverseSize;
  /// Whether each pixel has an entry of its own.
  int dense;
  /// What motion is multiplied by.
  float amount;
  int placing, filter, border;
  int unused;
} Warp;

typedef struct {
  float x[MaxPixels], y[MaxPixels];
} Positions;

/// No tap reaches the frame from farther outside than `TapReach`. `Nowhere` is an x that no border brings back.
enum { TapReach = 4, Nowhere = -64 };

FERRY_FUNCTION float2 entryAt(ConstPlane table, int x, int y) {
  return ((FERRY_GLOBAL const float2*)(table.data + y * table.pitch))[x];
}

FERRY_FUNCTION float2 towardsEntry(float2 from, float2 to, float weight) {
  return make_float2(fma(to.x - from.x, weight, from.x), fma(to.y - from.y, weight, from.y));
}

FERRY_FUNCTION float2 betweenEntries(ConstPlane table, const Warp* warp, float x, float y) {
  const Between across = between(fma(x, warp->stride.x, warp->shift.x), warp->lastEntry.x);
  const Between down = between(fma(y, warp->stride.y, warp->shift.y), warp->lastEntry.y);
  return towardsEntry(
      towardsEntry(entryAt(table, across.low, down.low), entryAt(table, across.high, down.low), across.weight),
      towardsEntry(entryAt(table, across.low, down.high), entryAt(table, across.high, down.high), across.weight),
      down.weight);
}

/// The pixels of a column share the inner sum.
FERRY_FUNCTION float timesRow(float4 row, float x, float y) { return fma(y, row.y, fma(x, row.x, row.z)); }

FERRY_FUNCTION void moveByMatrix(Positions* at, int count, const Homography* matrix, bool divides) {
  FERRY_FOR_EACH_PIXEL(count) {
    const float x = at->x[pixel];
    const float y = at->y[pixel];
    const float factor = divides ? ferry_reciprocal(timesRow(matrix->rows[2], x, y)) : 1.0f;
    at->x[pixel] = timesRow(matrix->rows[0], x, y) * factor;
    at->y[pixel] = timesRow(matrix->rows[1], x, y) * factor;
  }
}

FERRY_FUNCTION void moveByTable(Positions* at, const Warp* warp, ConstPlane table, const Pass* pass, PixelLine line) {
  Positions entries;
  if (warp->dense != 0 && !pass->chroma) {
    FERRY_FOR_EACH_PIXEL(line.count) {
      const float2 entry = entryAt(table, min(line.x + pixel * line.stepX, pass->lastColumn),
                                   min(line.y + pixel * line.stepY, pass->height - 1));
      entries.x[pixel] = entry.x;
      entries.y[pixel] = entry.y;
    }
  } else {
    FERRY_FOR_EACH_PIXEL(line.count) {
      const float2 entry = betweenEntries(table, warp, at->x[pixel], at->y[pixel]);
      entries.x[pixel] = entry.x;
      entries.y[pixel] = entry.y;
    }
  }
  if (warp->placing == ByMotion) {
    // No motion leads nowhere.
    FERRY_FOR_EACH_PIXEL(line.count) {
      entries.x[pixel] = clamp(fma(entries.x[pixel], warp->amount, at->x[pixel]), -0x1p25f, 0x1p25f);
      entries.y[pixel] = clamp(fma(entries.y[pixel], warp->amount, at->y[pixel]), -0x1p25f, 0x1p25f);
    }
  }
  FERRY_FOR_EACH_PIXEL(line.count) {
    at->x[pixel] = entries.x[pixel];
    at->y[pixel] = entries.y[pixel];
  }
}

/// Into the first period, which starts at the first pixel's edge.
FERRY_FUNCTION float wrappedPosition(float position, float period, float inverse) {
  return fma(floor((position + 0.5f) * inverse), -period, position);
}

FERRY_FUNCTION float mirroredPosition(float position, float size, float inverse) {
  const float wrapped = wrappedPosition(position, 2.0f * size, 0.5f * inverse);
  return fmin(wrapped, (2.0f * size - 1.0f) - wrapped);
}

/// For any border but a colour: brings each position to within TapReach of the frame, or else to Nowhere.
FERRY_FUNCTION void foldPositions(Positions* at, int count, const Warp* warp, float width, float height) {
  const int border = warp->border;
  const bool leaves = border == BorderLeave;
  const float least = leaves ? -0.5f : -0x1p25f;
  const float2 most = leaves ? make_float2(width - 0.5f, height - 0.5f) : make_float2(0x1p25f, 0x1p25f);
  int lost[MaxPixels];
  FERRY_FOR_EACH_PIXEL(count) {
    lost[pixel] = ((int)(at->x[pixel] >= least) & (int)(at->x[pixel] <= most.x) & (int)(at->y[pixel] >= least) &
                   (int)(at->y[pixel] <= most.y)) ^
                  1;
  }
  if (border == BorderMirror) {
    FERRY_FOR_EACH_PIXEL(count) {
      at->x[pixel] = mirroredPosition(at->x[pixel], width, warp->inverseSize.x);
      at->y[pixel] = mirroredPosition(at->y[pixel], height, warp->inverseSize.y);
    }
  } else if (border == BorderWrapX) {
    FERRY_FOR_EACH_PIXEL(count) { at->x[pixel] = wrappedPosition(at->x[pixel], width, warp->inverseSize.x); }
  }
  const float reach = (float)TapReach;
  FERRY_FOR_EACH_PIXEL(count) {
    at->x[pixel] = lost[pixel] != 0 ? (float)Nowhere : clamp(at->x[pixel], -reach, width + reach);
    at->y[pixel] = clamp(at->y[pixel], -reach, height + reach);
  }
}

/// For a position that has been folded, on any grid.
FERRY_FUNCTION bool isNowhere(float position) { return position < -2.0f * (float)TapReach; }

/// Gives the line's samples their positions among the source's pixels.
FERRY_FUNCTION void placeSamples(Positions* at, const Warp* warp, const Homography* matrix, ConstPlane table,
                                 const FrameShape* src, const Output* output, const Pass* pass, PixelLine line) {
  const int shiftX = pass->axes.across.outputShift;
  const int shiftY = pass->axes.down.outputShift;
  const float left = 0.5f * (float)(pass->chroma ? output->siteX : 0);
  const float top = 0.5f * (float)(2 * (line.y << shiftY) + (pass->chroma ? output->siteY : 0));
  FERRY_FOR_EACH_PIXEL(line.count) {
    at->x[pixel] = (float)(min(line.x + pixel * line.stepX, pass->lastColumn) << shiftX) + left;
    at->y[pixel] = fma((float)(pixel * line.stepY), shiftY != 0 ? 2.0f : 1.0f, top);
  }
  if (warp->placing == ByAffine) {
    moveByMatrix(at, line.count, matrix, false);
  } else if (warp->placing == ByPerspective) {
    moveByMatrix(at, line.count, matrix, true);
  } else {
    moveByTable(at, warp, table, pass, line);
  }
  if (warp->border != BorderColour) {
    foldPositions(at, line.count, warp, (float)src->width, (float)src->height);
  }
}

/// From positions among pixels to those among a grid's samples. For Nearest they move on by half a sample, so that the
/// first tap is the nearest.
FERRY_FUNCTION void placeOnGrid(Positions* onGrid, const Positions* at, int count, const Grid* grid, const Input* input,
                                int filter) {
  const float shift = filter == WarpNearest ? 0.5f : 0.0f;
  const bool halved = grid->shiftX != 0;
  const float2 scale = make_float2(halved ? 0.5f : 1.0f, grid->shiftY != 0 ? 0.5f : 1.0f);
  const float2 offset = make_float2(halved ? fma((float)input->siteX, -0.25f, shift) : shift,
                                    halved ? fma((float)input->siteY, -0.25f, shift) : shift);
  FERRY_FOR_EACH_PIXEL(count) {
    onGrid->x[pixel] = fma(at->x[pixel], scale.x, offset.x);
    onGrid->y[pixel] = fma(at->y[pixel], scale.y, offset.y);
  }
}

FERRY_KERNELS_END
