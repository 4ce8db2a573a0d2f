#pragma once

#include "picture/convert/steps.kernel.h"

// The conversion kernels: read a block, transform it, write it. One is built for a pair of layouts, and the other for
// all at once. In both, the ints are constants, and a surface that is not used is left empty.
FERRY_KERNELS_BEGIN

/// Tells the compiler what the host has made sure of, such as that fields go one at a time and each plane starts at its
/// top row.
FERRY_FUNCTION void assumeSteps(FrameShape* dst, FrameShape* src, Steps steps) {
  src->interlaced = dst->interlaced = 0;
  src->mosaic = readsMosaic(steps.reading) ? src->mosaic : (int)NoMosaic;
  src->keepsFloats = writesLit(steps.writing) ? src->keepsFloats : steps.writing == WriteFloats;
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    src->components[component].topRow = dst->components[component].topRow = 0;
  }
}

FERRY_FUNCTION void convertBorder(Item item, Steps steps, const Conversion* job, const FrameOut* dst,
                                  SurfaceOut dstSurface, const FrameIn* src, SurfaceIn srcSurface) {
  const int2 quad = borderQuadOf(job->regions, item);
  if (quad.y >= job->regions.quadRows) {
    return;
  }
  const Block block = {2 * quad.x, 2 * quad.y, 2, 0, reachOf(steps.reading, steps.writing), false, false, false};
  Window window;
  Shares shares;
  if (steps.surfaces == FromSurface) {
    readSurfaceBlock(&window, srcSurface, job->surface, &src->shape, block);
  } else {
    readBySamples(&window, src, readsMosaic(steps.reading) ? 1 : 4, block);
  }
  transform(&shares, &window, steps, job, &dst->shape, &src->shape, block);
  if (steps.surfaces == ToSurface) {
    writeSurfaceBlock(dstSurface, job->surface, &dst->shape, &shares, block);
  } else {
    writeBySamples(dst, &shares, block);
  }
}

FERRY_FUNCTION bool hasInnerBlock(Item item, Regions regions, int width) { return (item.x + 1) * width > regions.left; }

/// A wide block is cut to the interior, and a narrow one always fits it.
FERRY_FUNCTION Block innerBlockOf(Item item, Regions regions, Steps steps) {
  const bool wide = steps.width > MaxNarrowWidth;
  const int x = wide ? max(item.x * steps.width, regions.left) : item.x * steps.width;
  const int y = regions.top + 2 * (item.y - regions.borderItemRows);
  const Block block = {x,
                       y,
                       wide ? min((item.x + 1) * steps.width, regions.right) - x : steps.width,
                       !wide && y + regions.lookAhead < regions.bottom ? regions.lookAhead : 0,
                       reachOf(steps.reading, steps.writing),
                       true,
                       wide,
                       steps.aligned};
  return block;
}

/// Luma has no weight in chroma. Saying so lets the compiler drop its loads.
FERRY_FUNCTION void forgetLumaAround(Window* window, Block block) {
  FERRY_VECTORISE
  for (int index = 0; index < 4 * (block.width + 2); ++index) {
    const int x = index / 4 - 1;
    const int row = index % 4 - 1;
    if (x < 0 || x == block.width || row < 0 || row == 2) {
      rowOf(window, 0, row)[x] = 0.0f;
    }
  }
}

FERRY_KERNEL void convertPair(Item item, int registers, int width, int aligned, int reading, int writing, int surfaces,
                              int from, int to, int hdrCurve, Conversion job, FrameOut dst, SurfaceOut dstSurface,
                              FrameIn src, SurfaceIn srcSurface) {
  (void)registers;
  const Steps steps = {width, aligned != 0, reading, writing, surfaces};
  assumeSteps(&dst.shape, &src.shape, steps);
  if (hdrCurve != CurveUnspecified) {
    // With no branch between them, the logarithms of some pixels overlap the arithmetic of others.
    job.light.from = hdrCurve;
    job.light.to = CurveBt1886;
    job.light.fromUnbounded = job.light.toUnbounded = 0;
  }
  assumeLayout(&src.shape, from);
  assumeLayout(&dst.shape, to);
  if (item.y < job.regions.borderItemRows) {
    convertBorder(item, steps, &job, &dst, dstSurface, &src, srcSurface);
  } else if (hasInnerBlock(item, job.regions, width)) {
    const Block block = innerBlockOf(item, job.regions, steps);
    Window window;
    Shares shares;
    if (surfaces == FromSurface) {
      readSurfaceBlock(&window, srcSurface, job.surface, &src.shape, block);
    } else {
      readInRuns(&window, &src, from, block);
    }
    if (writing == WriteSited && layoutAt(from).shiftX == 1) {
      forgetLumaAround(&window, block);
    }
    transform(&shares, &window, steps, &job, &dst.shape, &src.shape, block);
    if (surfaces == ToSurface) {
      writeSurfaceBlock(dstSurface, job.surface, &dst.shape, &shares, block);
    } else {
      writeInRuns(&dst, &shares, layoutAt(to), block);
    }
  }
}

// A build for any layouts holds the reader and the writer of each that these two allow, and all its items jump to the
// same ones. So its size is the sum of the layouts, not the product.

/// Blocks of eight would take too many registers for large texels.
FERRY_FUNCTION bool canRead(Layout layout, Steps steps) {
  if (readsMosaic(steps.reading)) {
    return layout.componentCount == 1 && !holdsFloats(layout.cellType);
  }
  const TexelShape texel = texelOf(layout, 0);
  const bool small = texel.bytes <= 4 * texel.pixels && !holdsFloats(layout.cellType);
  return (steps.width != 8 || small) && (steps.reading != ReadInterpolated || layout.shiftX == 1) &&
         (steps.writing != WriteFloats || holdsFloats(layout.cellType));
}

/// A GPU's stores are fastest while each item's are about 16 bytes of a row, and a texel of v210 is six pixels.
FERRY_FUNCTION bool canWrite(Layout layout, Steps steps) {
  const int width = steps.width;
  const TexelShape texel = texelOf(layout, 0);
  const bool suitsWidth = width > MaxNarrowWidth ||
                          (width == 8 && texel.bytes <= 2 * texel.pixels && layout.componentCount < 4) ||
                          (width == 6 && texel.pixels == 6) || (width == 4 && texel.pixels != 6) ||
                          (width == 2 && texel.bytes > 8 * texel.pixels);
  return suitsWidth && (!writesSited(steps.writing) || layout.shiftX == 1) &&
         (steps.writing != WriteFloats || holdsFloats(layout.cellType));
}

// Compiled apart, a reader or a writer must be told again that a processor's blocks are wide, and needs a copy of the
// frame to know that no store changes it.

FERRY_FUNCTION void readOwnCopy(Window* window, FrameIn src, Layout layout, Block block) {
  block.wide = (int)MaxBlockWidth > (int)MaxNarrowWidth;
  readPlanes(window, &src, layout, block);
}

FERRY_FUNCTION void writeOwnCopy(FrameOut dst, const Shares* shares, Layout layout, Block block) {
  block.wide = (int)MaxBlockWidth > (int)MaxNarrowWidth;
  writeInRuns(&dst, shares, layout, block);
}

FERRY_FUNCTION void readAnyLayout(Window* window, const FrameIn* src, int layout, Steps steps, Block block) {
#define FERRY_READ_LAYOUT(name, ...)                                                            \
  case Layout##name:                                                                            \
    if (canRead(layoutAt(Layout##name), steps) && (Layout##name != LayoutV210 || block.wide)) { \
      FERRY_DETAIL_APART(readOwnCopy(window, *src, layoutAt(Layout##name), block));             \
    }                                                                                           \
    break;
  if (layout == LayoutV210 && !block.wide && canRead(layoutAt(LayoutV210), steps)) {
    readNarrowV210(window, src, block);
    return;
  }
  switch (layout) {
    default:
      FERRY_FOR_EACH_LAYOUT(FERRY_READ_LAYOUT)
  }
}

FERRY_FUNCTION void writeAnyLayout(const FrameOut* dst, const Shares* shares, int layout, Steps steps, Block block) {
#define FERRY_WRITE_LAYOUT(name, ...)                                                \
  case Layout##name:                                                                 \
    if (canWrite(layoutAt(Layout##name), steps)) {                                   \
      FERRY_DETAIL_APART(writeOwnCopy(*dst, shares, layoutAt(Layout##name), block)); \
    }                                                                                \
    break;
  switch (layout) {
    default:
      FERRY_FOR_EACH_LAYOUT(FERRY_WRITE_LAYOUT)
  }
}

FERRY_FUNCTION void convertItemOfAny(Item item, Steps steps, const Conversion* job, FrameOut* dst,
                                     SurfaceOut dstSurface, const FrameIn* src, SurfaceIn srcSurface) {
  if (item.y < job->regions.borderItemRows) {
    convertBorder(item, steps, job, dst, dstSurface, src, srcSurface);
  } else if (hasInnerBlock(item, job->regions, steps.width)) {
    if (steps.width == 6 || steps.width == 8) {
      // What `canWrite` allows there has no alpha.
      dst->shape.componentCount = min(dst->shape.componentCount, 3);
    }
    const Block block = innerBlockOf(item, job->regions, steps);
    Window window;
    Shares shares;
    if (steps.surfaces == FromSurface) {
      readSurfaceBlock(&window, srcSurface, job->surface, &src->shape, block);
    } else {
      readAnyLayout(&window, src, job->from, steps, block);
    }
    transform(&shares, &window, steps, job, &dst->shape, &src->shape, block);
    if (steps.surfaces == ToSurface) {
      writeSurfaceBlock(dstSurface, job->surface, &dst->shape, &shares, block);
    } else {
      writeAnyLayout(dst, &shares, job->to, steps, block);
    }
  }
}

/// On the CPU, `reading` and `writing` are values, and a call takes a whole row of items, since it copies its
/// arguments.
FERRY_KERNEL void convertAny(Item item, int width, int aligned, int reading, int writing, int surfaces, Conversion job,
                             FrameOut dst, SurfaceOut dstSurface, FrameIn src, SurfaceIn srcSurface) {
  const Steps steps = {width, aligned != 0, reading, writing, surfaces};
  assumeSteps(&dst.shape, &src.shape, steps);
  if (width <= MaxNarrowWidth) {
    convertItemOfAny(item, steps, &job, &dst, dstSurface, &src, srcSurface);
    return;
  }
  for (item.x = 0; item.x < job.regions.itemsPerRow; ++item.x) {
    convertItemOfAny(item, steps, &job, &dst, dstSurface, &src, srcSurface);
  }
}

FERRY_KERNELS_END
