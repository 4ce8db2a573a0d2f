#pragma once

#include "picture/resize/colours.kernel.h"

// What layers and rectangles share. All that lies over some pixels is first gathered into an *overlay*, and the frame
// is then read, mixed and written once.
//
// An overlay's colour components are the frame's shares, counted from black and multiplied by their alpha. Its fourth
// is how much of the frame shows through.
FERRY_KERNELS_BEGIN

/// In pixels. The right and the bottom are past the end.
typedef struct {
  int left, top, right, bottom;
} Bounds;

/// The frame under an overlay.
typedef struct {
  /// For each component, from its values to its shares; and its share for black.
  float4 scale, black;
  /// The pixels that the launch covers.
  Bounds bounds;
  int hasAlpha, straight;
  /// Whether it is read from another frame, so that what nothing covers is written too.
  int copies;
  int unused;
} Backdrop;

FERRY_FUNCTION bool meetsBounds(Bounds a, Bounds b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

FERRY_FUNCTION bool holdsBounds(Bounds outer, Bounds inner) {
  return outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top &&
         inner.bottom <= outer.bottom;
}

FERRY_FUNCTION bool holdsPixel(Bounds bounds, int2 at) {
  return bounds.left <= at.x && at.x < bounds.right && bounds.top <= at.y && at.y < bounds.bottom;
}

FERRY_FUNCTION void clearOverlay(Pixels* overlay, int count) {
  clearPixels(overlay, count);
  FERRY_FOR_EACH_PIXEL(count) { overlay->at[3][pixel] = 1.0f; }
}

/// How a colour is laid over a pixel. Both are constants.
typedef struct {
  /// Whether the overlay is still clear.
  bool first;
  /// Whether an infinity or a NaN must not reach a result in which it has no weight.
  bool anyFloats;
} Laying;

/// The colour's fourth element is its alpha, and the others are yet to be multiplied by `weight`.
FERRY_FUNCTION void layColour(Pixels* overlay, int pixel, float4 colour, float weight, Laying how) {
  const float through = 1.0f - colour.w;
  FERRY_FOR_EACH_COMPONENT(ColourComponents) {
    const float under = overlay->at[component][pixel];
    const float own = elementOf(colour, component);
    const float ofFinite = how.first ? own * weight : fma(own, weight, under * through);
    overlay->at[component][pixel] =
        how.anyFloats ? addUnlessWeightless(addUnlessWeightless(0.0f, under, through), own, weight) : ofFinite;
  }
  overlay->at[3][pixel] *= through;
}

/// `straight` and `anyFloats` are constants.
FERRY_FUNCTION void mixWithOverlay(Pixels* picture, int count, const Pixels* overlay, int from,
                                   const Backdrop* backdrop, bool straight, bool anyFloats) {
  FERRY_FOR_EACH_PIXEL(count) {
    const float through = overlay->at[3][from + pixel];
    const float alpha = backdrop->hasAlpha != 0 ? picture->at[3][pixel] * backdrop->scale.w : 1.0f;
    const float total = addUnlessWeightless(1.0f - through, alpha, through);
    // Where nothing covers a straight colour it stays, even if it is transparent.
    const bool weighs = straight && through != 1.0f;
    const float weight = weighs ? addUnlessWeightless(0.0f, alpha, through) : through;
    const float factor = weighs ? 1.0f / total : 1.0f;
    FERRY_FOR_EACH_COMPONENT(ColourComponents) {
      const float black = elementOf(backdrop->black, component);
      const float own = fma(picture->at[component][pixel], elementOf(backdrop->scale, component), -black);
      const float over = overlay->at[component][from + pixel];
      const float sum = anyFloats ? addUnlessWeightless(over, own, weight) : fma(own, weight, over);
      picture->at[component][pixel] = straight ? sum * factor : sum;
    }
    picture->at[3][pixel] = backdrop->hasAlpha != 0 ? total : 1.0f;
  }
}

/// From the frame's values to its new shares, counted from black and not yet clamped. The overlay starts at its pixel
/// `from`.
FERRY_FUNCTION void showOverlay(Pixels* picture, int count, const Pixels* overlay, int from, const Backdrop* backdrop,
                                bool anyFloats) {
  if (backdrop->straight != 0) {
    mixWithOverlay(picture, count, overlay, from, backdrop, true, true);
  } else if (anyFloats) {
    mixWithOverlay(picture, count, overlay, from, backdrop, false, true);
  } else {
    mixWithOverlay(picture, count, overlay, from, backdrop, false, false);
  }
}

/// `black` is the component's, and zero for alpha.
FERRY_FUNCTION float shareOfMixed(float mixed, float black, bool keepsFloats) {
  return keepsFloats ? mixed + black : saturate(mixed + black);
}

/// From two pixels of each row, whatever the siting, so that no sample beside the overlay changes.
FERRY_FUNCTION float shareOfMixedChroma(const float* upper, const float* lower, float black) {
  return saturate(fma((upper[0] + upper[1]) + (lower[0] + lower[1]), 0.25f, black));
}

FERRY_KERNELS_END
