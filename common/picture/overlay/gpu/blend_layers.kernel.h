#pragma once

#include "picture/overlay/gpu/patch.kernel.h"
#include "picture/overlay/layers.kernel.h"

FERRY_KERNELS_BEGIN

/// What a build takes, from the most to the least. A whole piece has aligned runs and no mask, and covers every patch
/// of the launch, so its build has no code for single samples.
enum { AnyPieces, OnePiece, WholePiece };

/// Reads what a piece has for a patch that it meets, and gives the pixels that it covers. `layout` is a constant.
FERRY_FUNCTION uint readPiece(Pixels* values, const LayerPiece* piece, FrameIn frame, FERRY_GLOBAL const uchar* mask,
                              int layout, Bounds patch, const FrameShape* dst) {
  const int2 corner = make_int2(piece->x, piece->y);
  const int2 at = make_int2(patch.left, patch.top) - corner;
  const bool whole = piece->runs != NoRuns && holdsBounds(piece->bounds, patch);
  uint covered = WholePatch;
  if (whole && layout != AnyLayout && piece->runs == AlignedRuns) {
    readPatchInRuns(values, &frame, layout, true, at.x, at.y);
  } else if (whole && hasRowsAround(&frame.shape, at.y)) {
    readPatchOfAnyLayout(values, &frame, layout != AnyLayout ? layout : piece->layout, at.x, at.y);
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

/// The ints before `count` are constants: `to` is the frames' layout and `from` that of every piece, or both are
/// AnyLayout. `ownLayout` is as for `showPatch`.
FERRY_KERNEL void blendLayers(Item item, int registers, int to, int from, int takes, int count, int ownLayout,
                              FrameOut dst, FrameIn background, Backdrop backdrop, LayerPiece onePiece,
                              FERRY_GLOBAL const LayerPiece* pieces, FERRY_BUFFERS(buffers)) {
  (void)registers;
  const Bounds patch =
      patchAt((backdrop.bounds.left & -PatchWidth) + PatchWidth * item.x, (backdrop.bounds.top & -2) + 2 * item.y);
  if (to != AnyLayout) {
    assumeOverlaid(&dst.shape, &background.shape, &backdrop, to);
  }
  count = takes != AnyPieces ? 1 : count;
  Pixels overlay;
  clearOverlay(&overlay, PatchPixels);
  uint covered = backdrop.copies != 0 ? (uint)WholePatch : 0U;
  FERRY_KEEP_LOOP
  for (int index = 0; index < count; ++index) {
    if (takes != WholePiece && !meetsBounds(count > 1 ? pieces[index].bounds : onePiece.bounds, patch)) {
      continue;
    }
    LayerPiece piece = count > 1 ? pieces[index] : onePiece;
    if (from != AnyLayout) {
      assumeLayout(&piece.shape, from);
    }
    FERRY_LOOK_UP_PIECE(piece, buffers)
    Pixels values;
    if (takes == WholePiece) {
      readPatchInRuns(&values, &frame, from, true, patch.left - piece.x, patch.top - piece.y);
      FERRY_FOR_EACH_PIXEL(PatchPixels) { values.coverage[pixel] = piece.opacity; }
    } else {
      covered |= readPiece(&values, &piece, frame, mask, from, patch, &dst.shape);
    }
    const Laying finite = {takes != AnyPieces, false};
    const Laying floats = {false, true};
    if (dst.shape.keepsFloats != 0) {
      layValues(&overlay, 0, &values, 0, PatchPixels, &piece, floats);
    } else {
      layValues(&overlay, 0, &values, 0, PatchPixels, &piece, finite);
    }
  }
  if (takes == WholePiece) {
    showWholePatch(&dst, &background, &backdrop, to, patch, &overlay);
  } else {
    showPatch(&dst, &background, &backdrop, to, ownLayout, patch, &overlay, covered);
  }
}

FERRY_KERNELS_END
