#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

#include "picture/samples/block.kernel.h"

// From a Bayer mosaic in the window's first component to three of colour. The first is the colour of the even rows.
FERRY_KERNELS_BEGIN

/// A sample becomes `(value - black) * gain`, and no more than white.
typedef struct {
  /// For the samples of a quad, row by row.
  float gains[4];
  float black, white;
  int applies;
} SensorCorrection;

/// The mosaic moves there, since a frame without alpha does not need that component.
enum { MosaicComponent = 3 };

FERRY_FUNCTION void correctMosaic(Window* window, const SensorCorrection* correction, Block block) {
  FERRY_VECTORISE
  for (int row = -block.reach; row < 2 + block.reach; ++row) {
    const float* from = rowOf(window, 0, row);
    float* to = rowOf(window, MosaicComponent, row);
    FERRY_DETAIL_INDEPENDENT
    for (int x = -block.reach; x < block.width + block.reach; ++x) {
      to[x] = from[x];
    }
  }
  if (!correction->applies) {
    return;
  }
  FERRY_VECTORISE
  for (int row = -block.reach; row < 2 + block.reach; ++row) {
    float* samples = rowOf(window, MosaicComponent, row);
    const float even = correction->gains[2 * (row & 1)];
    const float odd = correction->gains[2 * (row & 1) + 1];
    FERRY_DETAIL_INDEPENDENT
    for (int x = -block.reach; x < block.width + block.reach; ++x) {
      samples[x] = clamp((samples[x] - correction->black) * (x & 1 ? odd : even), 0.0f, correction->white);
    }
  }
}

/// Malvar, He and Cutler (2004) add to each bilinear estimate a share of the curvature of the pixel's own colour.
/// `far` holds the sums of the two samples that lie two pixels away, across and down.
FERRY_FUNCTION MosaicPixel sharpened(MosaicPixel pixel, MosaicSums sums, float2 far, bool green, float white) {
  if (green) {
    const float shared = fma(sums.own, 5.0f, -sums.corners);
    pixel.rowColour = clamp(fma(fma(far.y, 0.5f, shared - far.x), 0.125f, pixel.rowColour), 0.0f, white);
    pixel.otherColour = clamp(fma(fma(far.x, 0.5f, shared - far.y), 0.125f, pixel.otherColour), 0.0f, white);
  } else {
    const float curvature = fma(sums.own, 4.0f, -(far.x + far.y));
    pixel.green = clamp(fma(curvature, 0.125f, pixel.green), 0.0f, white);
    pixel.otherColour = clamp(fma(curvature, 0.1875f, pixel.otherColour), 0.0f, white);
  }
  return pixel;
}

FERRY_FUNCTION void demosaicPixel(Window* window, int row, int x, bool green, bool malvar, float white) {
  const float* above = rowOf(window, MosaicComponent, row - 1) + x;
  const float* level = rowOf(window, MosaicComponent, row) + x;
  const float* below = rowOf(window, MosaicComponent, row + 1) + x;
  const MosaicSums sums = {level[0], level[-1] + level[1], above[0] + below[0],
                           (above[-1] + below[-1]) + (above[1] + below[1])};
  MosaicPixel pixel = demosaicBilinearly(sums, green);
  if (malvar) {
    const float farDown = rowOf(window, MosaicComponent, row - 2)[x] + rowOf(window, MosaicComponent, row + 2)[x];
    pixel = sharpened(pixel, sums, make_float2(level[-2] + level[2], farDown), green, white);
  }
  rowOf(window, 2 * (row & 1), row)[x] = pixel.rowColour;
  rowOf(window, 1, row)[x] = pixel.green;
  rowOf(window, 2 - 2 * (row & 1), row)[x] = pixel.otherColour;
}

/// The block's pixels of a row, and `reach` more on either side. A GPU takes two at a time, so that each one's colour
/// is a constant. A processor works out both colours, which is faster than taking its vectors apart.
FERRY_FUNCTION void demosaicRow(Window* window, int row, int reach, bool greenFirst, bool malvar, float white,
                                Block block) {
  const int first = -reach;
  const int count = block.width + 2 * reach;
  if (block.wide) {
    FERRY_DETAIL_INDEPENDENT
    for (int index = 0; index < count; ++index) {
      demosaicPixel(window, row, first + index, (index & 1) != (int)greenFirst, malvar, white);
    }
    return;
  }
  FERRY_DETAIL_INDEPENDENT
  for (int pair = 0; pair < count / 2; ++pair) {
    demosaicPixel(window, row, first + 2 * pair, greenFirst, malvar, white);
    demosaicPixel(window, row, first + 2 * pair + 1, !greenFirst, malvar, white);
  }
}

/// Pixels past an edge must repeat it, as they do in every other format, before chroma is merged from them.
FERRY_FUNCTION void repeatEdges(Window* window, const FrameShape* shape, int reach, Block block) {
  FERRY_VECTORISE
  for (int component = 0; component < 3; ++component) {
    FERRY_VECTORISE
    for (int row = -reach; row < 2 + reach; ++row) {
      float* values = rowOf(window, component, row);
      values[-reach] = block.x == 0 ? values[0] : values[-reach];
      FERRY_VECTORISE
      for (int x = 1; x < 2 + reach; ++x) {
        values[x] = block.x + x < shape->width ? values[x] : values[x - 1];
      }
    }
    FERRY_VECTORISE
    for (int x = -reach; x < 2 + reach; ++x) {
      rowOf(window, component, -reach)[x] =
          block.y == 0 ? rowOf(window, component, 0)[x] : rowOf(window, component, -reach)[x];
      FERRY_VECTORISE
      for (int row = 1; row < 2 + reach; ++row) {
        float* own = rowOf(window, component, row) + x;
        *own = block.y + row < shape->height ? *own : rowOf(window, component, row - 1)[x];
      }
    }
  }
}

/// With constants for `greenFirst` and `malvar`, and so no branch inside a row.
FERRY_FUNCTION void demosaicRows(Window* window, bool greenFirst, bool malvar, float white, int reach, Block block) {
  FERRY_VECTORISE
  for (int row = -reach; row < 2 + reach; row += 2) {
    demosaicRow(window, row, reach, greenFirst, malvar, white, block);
    demosaicRow(window, row + 1, reach, !greenFirst, malvar, white, block);
  }
}

/// The result reaches one pixel less far than the block, or with `malvar` two.
FERRY_FUNCTION void demosaic(Window* window, const FrameShape* shape, const SensorCorrection* correction, bool malvar,
                             Block block) {
  const int reach = block.reach - (malvar ? 2 : 1);
  correctMosaic(window, correction, block);
  const bool greenFirst = shape->mosaic == MosaicGreenFirst;
  if (malvar && greenFirst) {
    demosaicRows(window, true, true, correction->white, reach, block);
  } else if (malvar) {
    demosaicRows(window, false, true, correction->white, reach, block);
  } else if (greenFirst) {
    demosaicRows(window, true, false, correction->white, reach, block);
  } else {
    demosaicRows(window, false, false, correction->white, reach, block);
  }
  if (!block.inRuns) {
    repeatEdges(window, shape, reach, block);
  }
}

FERRY_KERNELS_END
