#pragma once

#include <ferry/kernel.hpp>

FERRY_KERNELS_BEGIN

/// Small panoramas that lie one below another in a packed plane, with empty rows between them. So one call of a filter
/// serves all the cameras.
typedef struct BandLayers {
  /// Of each. The width is a power of two.
  int width, height;
  /// The empty rows above the first, and the rows from one to the next.
  int top, period;
} BandLayers;

/// Rows are counted from the empty ones above the layer.
FERRY_FUNCTION int indexInLayers(BandLayers layers, int layer, int x, int y) {
  return (layer * layers.period + y) * layers.width + x;
}

FERRY_KERNELS_END
