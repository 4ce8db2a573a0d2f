#pragma once

#include "picture/overlay/gpu/patch.kernel.h"
#include "picture/overlay/layers.kernel.h"

FERRY_KERNELS_BEGIN

/// Tells the compiler what the host has made sure of for a build with a layout, which holds no floats.
FERRY_FUNCTION void assumeOverlaid(FrameShape* shape, int layout) {
  assumeLayout(shape, layout);
  shape->keepsFloats = shape->interlaced = 0;
  shape->aligned = 1;
}

/// Reads what a piece has for a patch that it meets, and gives the pixels that it covers. `layout` is a constant.
FERRY_FUNCTION uint readPiece(Pixels* values, const LayerPiece* piece, FrameIn frame, FERRY_GLOBAL const uchar* mask,
                              int layout, Bounds patch, const FrameShape* dst) {
  const int2 corner = make_int2(piece->x, piece->y);
  const int2 at = make_int2(patch.left, patch.top) - corner;
  const bool whole = layout != AnyLayout && piece->layout == layout && holdsBounds(piece->bounds, patch);
  uint covered = WholePatch;
  if (whole && piece->runs == AlignedRuns) {
    readPatchInRuns(values, &frame, layout, true, at.x, at.y);
  } else if (whole && piece->runs == AskewRuns && at.y >= 2 && at.y + 4 <= frame.shape.height) {
    // These may pass a few bytes into the rows above and below.
    readPatchInRuns(values, &frame, layout, false, at.x, at.y);
  } else {
    covered = pixelsWithin(piece->bounds, patch, dst);
    readPatchBySamples(values, &frame, corner, patch, dst);
  }
  FERRY_FOR_EACH_PIXEL(PatchPixels) { values->coverage[pixel] = piece->opacity; }
  if (covered != WholePatch || piece->hasMask != 0) {
    FERRY_FOR_EACH_PIXEL(PatchPixels) {
      const int2 own = pixelOfPatch(patch, pixel, dst) - corner;
      if ((covered >> pixel & 1U) == 0U) {
        values->coverage[pixel] = 0.0f;
      } else if (piece->hasMask != 0) {
        values->coverage[pixel] = maskedOpacity(piece->opacity, mask[own.y * piece->maskPitch + own.x]);
      }
    }
  }
  return covered;
}

/// The ints before `count` are constants. `to` is the frames' layout, and `from` that of the pieces that are read in
/// runs; with only one piece, it is that one's.
FERRY_KERNEL void blendLayers(Item item, int registers, int to, int from, int listed, int count, FrameOut dst,
                              FrameIn background, Backdrop backdrop, LayerPiece onePiece,
                              FERRY_GLOBAL const LayerPiece* pieces, FERRY_BUFFERS(buffers)) {
  (void)registers;
  const Bounds patch =
      patchAt((backdrop.bounds.left & -PatchWidth) + PatchWidth * item.x, (backdrop.bounds.top & -2) + 2 * item.y);
  if (to != AnyLayout) {
    assumeOverlaid(&dst.shape, to);
    assumeOverlaid(&background.shape, to);
    if (layoutAt(to).componentCount < 4) {
      backdrop.hasAlpha = backdrop.straight = 0;
    }
  }
  Pixels overlay;
  clearOverlay(&overlay, PatchPixels);
  uint covered = backdrop.copies != 0 ? (uint)WholePatch : 0U;
  const int pieceCount = listed != 0 ? count : 1;
  FERRY_KEEP_LOOP
  for (int index = 0; index < pieceCount; ++index) {
    if (!meetsBounds(listed != 0 ? pieces[index].bounds : onePiece.bounds, patch)) {
      continue;
    }
    LayerPiece piece = listed != 0 ? pieces[index] : onePiece;
    if (listed == 0 && from != AnyLayout) {
      assumeLayout(&piece.shape, from);
      piece.layout = from;
    }
    FERRY_LOOK_UP_PIECE(piece, buffers)
    Pixels values;
    covered |= readPiece(&values, &piece, frame, mask, from, patch, &dst.shape);
    const Laying finite = {listed == 0, false};
    const Laying floats = {false, true};
    if (dst.shape.keepsFloats != 0) {
      layValues(&overlay, 0, &values, 0, PatchPixels, &piece, floats);
    } else {
      layValues(&overlay, 0, &values, 0, PatchPixels, &piece, finite);
    }
  }
  showPatch(&dst, &background, &backdrop, to, patch, &overlay, covered);
}

FERRY_KERNELS_END
