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

/// Clamps, and leaves each chroma sample with the first of its pixels.
FERRY_FUNCTION void finishPatch(Pixels* shares, const FrameShape* shape) {
  const ComponentShape chroma = shape->components[1];
  FERRY_FOR_EACH_COMPONENT(chroma.shiftX != 0 ? (int)ChromaComponents : 0) {
    FERRY_FOR_EACH_PIXEL(PatchWidth / 2) {
      float* upper = shares->at[component] + 2 * pixel;
      float* lower = upper + PatchWidth;
      upper[0] = chroma.shiftY != 0 ? meanOfChroma(upper, lower) : meanOfChroma(upper, upper);
      lower[0] = meanOfChroma(lower, lower);
    }
  }
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    FERRY_FOR_EACH_PIXEL(PatchPixels) { shares->at[component][pixel] = shareFor(shape, shares->at[component][pixel]); }
  }
}

/// `layout` is a constant, and the frame has aligned runs.
FERRY_FUNCTION void writePatchInRuns(const FrameOut* dst, const Pixels* pixels, int layout, Bounds patch) {
  Shares shares;
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    const int shiftX = placesOf(layoutAt(layout), component).shiftX;
    FERRY_FOR_EACH_PIXEL(PatchPixels) {
      const int x = pixel % PatchWidth;
      shares.at[component][pixel / PatchWidth][x] = pixels->at[component][pixel - x + (x << shiftX) % PatchWidth];
    }
  }
  writeInRuns(dst, &shares, layoutAt(layout), blockOfPatch(patch.left, patch.top, 0, true));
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

/// `layout` is a constant. Unless it is AnyLayout, both frames have aligned runs of it.
FERRY_FUNCTION void showPatch(const FrameOut* dst, const FrameIn* background, const Backdrop* backdrop, int layout,
                              Bounds patch, const Pixels* overlay, uint covered) {
  const FrameShape* shape = &dst->shape;
  Pixels pixels;
  if (layout != AnyLayout && covered == WholePatch && patch.right <= shape->width && patch.bottom <= shape->height) {
    readPatchInRuns(&pixels, background, layout, true, patch.left, patch.top);
    showOverlay(&pixels, PatchPixels, overlay, 0, backdrop, false);
    finishPatch(&pixels, shape);
    writePatchInRuns(dst, &pixels, layout, patch);
  } else if (covered != 0U) {
    readPatchBySamples(&pixels, background, make_int2(0, 0), patch, shape);
    showOverlay(&pixels, PatchPixels, overlay, 0, backdrop, shape->keepsFloats != 0);
    finishPatch(&pixels, shape);
    writePatchBySamples(dst, &pixels, patch, covered);
  }
}

FERRY_KERNELS_END
