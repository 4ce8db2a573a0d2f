#pragma once

#include "picture/overlay/overlay.kernel.h"

FERRY_KERNELS_BEGIN

/// Whether blocks of four by two of the frame's pixels can be read from a layer in runs.
enum { NoRuns, AskewRuns, AlignedRuns };

/// What shows of a layer. One that wraps may have two.
typedef struct {
  /// Its colours are an overlay's, but not yet multiplied by any alpha of its own unless it is `premultiplied`.
  FrameShape shape;
  Bounds bounds;
  long maskTopRow, maskPitch;
  /// Places in the launch's list of buffers: for each component, and for the mask, which holds bytes.
  int buffers[4];
  int maskBuffer, hasMask;
  /// Where the layer's top left corner lies in the frame.
  int x, y;
  float opacity;
  int premultiplied;
  int layout, runs;
} LayerPiece;

/// Declares the `frame` and the `mask` of a piece. Only a kernel itself can pick from its buffers.
#define FERRY_LOOK_UP_PIECE(piece, list)                                  \
  FrameIn frame;                                                          \
  frame.shape = (piece).shape;                                            \
  FERRY_UNROLL                                                            \
  for (int component = 0; component < 4; ++component) {                   \
    frame.starts[component] = bufferAt(list, (piece).buffers[component]); \
  }                                                                       \
  FERRY_GLOBAL const uchar* mask = bufferAt(list, (piece).maskBuffer) + (piece).maskTopRow;

FERRY_FUNCTION float maskedOpacity(float opacity, uint level) { return (float)(int)level * (1.0f / 255.0f) * opacity; }

/// Lays a piece's values, from their pixel `from` on, over the overlay from its pixel `to` on. Their coverage is the
/// opacity.
FERRY_FUNCTION void layValues(Pixels* overlay, int to, const Pixels* values, int from, int count,
                              const LayerPiece* piece, Laying how) {
  const float4* weights = piece->shape.colours.weights;
  FERRY_FOR_EACH_PIXEL(count) {
    float colour[3];
    FERRY_FOR_EACH_CHANNEL {
      const float first = values->at[0][from + pixel];
      const float second = values->at[1][from + pixel];
      const float third = values->at[2][from + pixel];
      colour[channel] = how.anyFloats ? mapFloats(weights[channel], first, second, third) + weights[channel].w
                                      : mapColour(weights[channel], first, second, third);
    }
    const float opacity = values->coverage[from + pixel];
    const float own = how.anyFloats ? madeFinite(values->at[3][from + pixel]) : values->at[3][from + pixel];
    const float alpha = mapAlpha(weights[3], own) * opacity;
    layColour(overlay, to + pixel, make_float4(colour[0], colour[1], colour[2], alpha),
              piece->premultiplied != 0 ? opacity : alpha, how);
  }
}

FERRY_KERNELS_END
