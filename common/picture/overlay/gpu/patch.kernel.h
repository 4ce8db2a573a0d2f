#pragma once

#include "picture/overlay/overlay.kernel.h"
#include "picture/samples/read_block.kernel.h"
#include "picture/samples/write_block.kernel.h"

// On a GPU an item keeps the overlay of one *patch* in its registers: two rows of four pixels. A pixel past the frame's
// edge repeats the last one inside.
FERRY_KERNELS_BEGIN

enum { PatchWidth = 4, PatchPixels = 8, WholePatch = 0xFF };

FERRY_FUNCTION Bounds patchAt(int x, int y) {
  const Bounds patch = {x, y, x + PatchWidth, y + 2};
  return patch;
}

FERRY_FUNCTION int2 pixelOfPatch(Bounds patch, int pixel, const FrameShape* frame) {
  return make_int2(min(patch.left + pixel % PatchWidth, frame->width - 1),
                   min(patch.top + pixel / PatchWidth, frame->height - 1));
}

/// A bit for each of the patch's pixels that lies within the bounds.
FERRY_FUNCTION uint pixelsWithin(Bounds bounds, Bounds patch, const FrameShape* frame) {
  uint within = 0U;
  FERRY_FOR_EACH_PIXEL(PatchPixels) { within |= (uint)holdsPixel(bounds, pixelOfPatch(patch, pixel, frame)) << pixel; }
  return within;
}

/// A third of the items that a large GPU has in flight, in a frame of 4K; see `prefetchBlock`.
enum { PatchLookAhead = 104 };

FERRY_FUNCTION Block blockOfPatch(int x, int y, int height, bool aligned) {
  const Block block = {x, y,    PatchWidth, y + PatchLookAhead + 2 <= height ? (int)PatchLookAhead : 0,
                       0, true, false,      aligned};
  return block;
}

/// `layout` and `aligned` are constants.
FERRY_FUNCTION void readPatchInRuns(Pixels* values, const FrameIn* frame, int layout, bool aligned, int x, int y) {
  Window window;
  readInRuns(&window, frame, layout, blockOfPatch(x, y, frame->shape.height, aligned));
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(PatchPixels) {
      values->at[component][pixel] = component < layoutAt(layout).componentCount
                                         ? rowOf(&window, component, pixel / PatchWidth)[pixel % PatchWidth]
                                         : 0.0f;
    }
  }
}

/// From a picture whose corner lies at `corner` in the frame. Outside the picture its nearest pixel is read.
FERRY_FUNCTION void readPatchBySamples(Pixels* values, const FrameIn* picture, int2 corner, Bounds patch,
                                       const FrameShape* frame) {
  const FrameShape* shape = &picture->shape;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(PatchPixels) { values->at[component][pixel] = 0.0f; }
    if (component < shape->componentCount) {
      FERRY_FOR_EACH_PIXEL(PatchPixels) {
        const int2 at = pixelOfPatch(patch, pixel, frame) - corner;
        values->at[component][pixel] =
            readSample(picture, component, clamp(at.x, 0, shape->width - 1), clamp(at.y, 0, shape->height - 1));
      }
    }
  }
}

/// Gives the shares, and leaves each chroma sample with the first of its pixels.
FERRY_FUNCTION void finishPatch(Pixels* shares, const FrameShape* shape, float4 blacks) {
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    const ComponentShape own = shape->components[component];
    const float black = elementOf(blacks, component);
    if (hasComponent(ChromaComponents, component) && own.shiftX != 0) {
      FERRY_FOR_EACH_PIXEL(PatchWidth / 2) {
        float* upper = shares->at[component] + 2 * pixel;
        float* lower = upper + PatchWidth;
        upper[0] = own.shiftY != 0 ? shareOfMixedChroma(upper, lower, black) : shareOfMixedChroma(upper, upper, black);
        lower[0] = shareOfMixedChroma(lower, lower, black);
      }
    } else {
      FERRY_FOR_EACH_PIXEL(PatchPixels) {
        shares->at[component][pixel] = shareOfMixed(shares->at[component][pixel], black, shape->keepsFloats != 0);
      }
    }
  }
}

/// `layout` and `aligned` are constants.
FERRY_FUNCTION void writePatchInRuns(const FrameOut* dst, const Pixels* pixels, int layout, bool aligned,
                                     Bounds patch) {
  Shares shares;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    const int shiftX = placesOf(layoutAt(layout), component).shiftX;
    FERRY_FOR_EACH_PIXEL(PatchPixels) {
      const int x = pixel % PatchWidth;
      shares.at[component][pixel / PatchWidth][x] = pixels->at[component][pixel - x + (x << shiftX) % PatchWidth];
    }
  }
  writeInRuns(dst, &shares, layoutAt(layout), blockOfPatch(patch.left, patch.top, 0, aligned));
}

/// Writes the `covered` pixels and those that share their chroma. It uses the shares up.
FERRY_FUNCTION void writePatchBySamples(const FrameOut* dst, Pixels* shares, Bounds patch, uint covered) {
  const ComponentShape chroma = dst->shape.components[1];
  covered |= chroma.shiftX != 0 ? (covered & 0x55U) << 1 | (covered & 0xAAU) >> 1 : 0U;
  covered |= chroma.shiftY != 0 ? covered << PatchWidth | covered >> PatchWidth : 0U;
  FERRY_KEEP_LOOP
  for (int row = 0; row < 2; ++row) {
    FERRY_FOR_EACH_PIXEL(PatchWidth) {
      const float own[4] = {shares->at[0][pixel], shares->at[1][pixel], shares->at[2][pixel], shares->at[3][pixel]};
      if ((covered >> (PatchWidth * row + pixel) & 1U) != 0U) {
        writeShares(dst, patch.left + pixel, patch.top + row, own);
      }
      // Registers cannot be indexed, so the second row moves up.
      FERRY_FOR_EACH_COMPONENT(AllComponents) {
        shares->at[component][pixel] = shares->at[component][PatchWidth + pixel];
      }
    }
  }
}

// With a jump for each patch, one build reads and writes every layout but v210's, at any alignment.

FERRY_FUNCTION void readPatchOfAnyLayout(Pixels* values, const FrameIn* frame, int layout, int x, int y) {
#define FERRY_READ_PATCH(name, ...)                              \
  case Layout##name:                                             \
    if (Layout##name != LayoutV210) {                            \
      readPatchInRuns(values, frame, Layout##name, false, x, y); \
    }                                                            \
    break;
  switch (layout) {
    default:
      FERRY_FOR_EACH_LAYOUT(FERRY_READ_PATCH)
  }
}

FERRY_FUNCTION void writePatchOfAnyLayout(const FrameOut* dst, const Pixels* pixels, int layout, Bounds patch) {
#define FERRY_WRITE_PATCH(name, ...)                             \
  case Layout##name:                                             \
    if (Layout##name != LayoutV210) {                            \
      writePatchInRuns(dst, pixels, Layout##name, false, patch); \
    }                                                            \
    break;
  switch (layout) {
    default:
      FERRY_FOR_EACH_LAYOUT(FERRY_WRITE_PATCH)
  }
}

/// Runs that are not aligned may pass a few bytes into the rows above and below.
FERRY_FUNCTION bool hasRowsAround(const FrameShape* shape, int y) { return y >= 2 && y + 4 <= shape->height; }

/// Tells the compiler what the host has made sure of for a build with a layout, which holds no floats.
FERRY_FUNCTION void assumeOverlaid(FrameShape* dst, FrameShape* background, Backdrop* backdrop, int layout) {
  assumeLayout(dst, layout);
  assumeLayout(background, layout);
  dst->keepsFloats = dst->interlaced = background->keepsFloats = background->interlaced = 0;
  dst->aligned = 1;
  if (layoutAt(layout).componentCount < 4) {
    backdrop->hasAlpha = backdrop->straight = 0;
  }
}

/// For a patch that lies inside two frames with aligned runs of `layout`, which is a constant.
FERRY_FUNCTION void showWholePatch(const FrameOut* dst, const FrameIn* background, const Backdrop* backdrop, int layout,
                                   Bounds patch, const Pixels* overlay) {
  Pixels pixels;
  readPatchInRuns(&pixels, background, layout, true, patch.left, patch.top);
  showOverlay(&pixels, PatchPixels, overlay, 0, backdrop, false);
  finishPatch(&pixels, &dst->shape, backdrop->black);
  writePatchInRuns(dst, &pixels, layout, true, patch);
}

/// `layout` is a constant. Unless it is AnyLayout, both frames have aligned runs of it. Else they may have any runs of
/// `ownLayout`, which is AnyLayout too if they have none.
FERRY_FUNCTION void showPatch(const FrameOut* dst, const FrameIn* background, const Backdrop* backdrop, int layout,
                              int ownLayout, Bounds patch, const Pixels* overlay, uint covered) {
  const FrameShape* shape = &dst->shape;
  const bool whole = covered == WholePatch && patch.right <= shape->width && patch.bottom <= shape->height;
  if (layout != AnyLayout && whole) {
    showWholePatch(dst, background, backdrop, layout, patch, overlay);
  } else if (covered != 0U) {
    Pixels pixels;
    const bool inRuns = layout == AnyLayout && ownLayout != AnyLayout && whole && hasRowsAround(shape, patch.top);
    if (inRuns) {
      readPatchOfAnyLayout(&pixels, background, ownLayout, patch.left, patch.top);
    } else {
      readPatchBySamples(&pixels, background, make_int2(0, 0), patch, shape);
    }
    showOverlay(&pixels, PatchPixels, overlay, 0, backdrop, shape->keepsFloats != 0);
    finishPatch(&pixels, shape, backdrop->black);
    if (inRuns) {
      writePatchOfAnyLayout(dst, &pixels, ownLayout, patch);
    } else {
      writePatchBySamples(dst, &pixels, patch, covered);
    }
  }
}

FERRY_KERNELS_END
