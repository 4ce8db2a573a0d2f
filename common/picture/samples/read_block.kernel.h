#pragma once

#include "picture/samples/runs.kernel.h"

// The reader for a whole block: from a frame into a Window.
FERRY_KERNELS_BEGIN

/// The texels on either side of a run that hold the block's reach.
FERRY_FUNCTION int marginOf(TexelShape texel, Block block) { return (block.reach + texel.pixels - 1) / texel.pixels; }

FERRY_FUNCTION void unpackRun(Window* window, int row, Run* run, const FrameShape* shape, Layout layout, int plane,
                              Block block) {
  const TexelShape texel = texelOf(layout, plane);
  const int margin = marginOf(texel, block);
  const int end = block.width / texel.pixels + margin;
  FERRY_DETAIL_INDEPENDENT
  for (int x = -margin; x < end; ++x) {
    FERRY_UNROLL
    for (int component = 0; component < layout.componentCount; ++component) {
      const SamplePlaces places = placesOf(layout, component);
      const int count = places.plane == plane ? texel.pixels : 0;
      FERRY_UNROLL
      for (int pixel = 0; pixel < count; ++pixel) {
        const int sample = places.first + (pixel >> places.shiftX) * places.step;
        rowOf(window, component, row)[(long)x * texel.pixels + pixel] =
            valueInRun(run, shape, texel, component, x, sample, block);
      }
    }
  }
}

/// A GPU has too few items in flight to hide the memory's latency, so each fetches into the cache for a later one.
FERRY_FUNCTION void prefetchBlock(FERRY_GLOBAL const uchar* first, long pitch, int shiftY, Block block) {
  if (block.lookAhead > 0) {
    FERRY_GLOBAL const uchar* later = first + (block.lookAhead >> shiftY) * pitch;
    prefetch(later, 1);
    if (shiftY == 0) {
      prefetch(later + pitch, 1);
    }
  }
}

FERRY_FUNCTION void readPlane(Window* window, const FrameIn* frame, Layout layout, int plane, Block block) {
  const TexelShape texel = texelOf(layout, plane);
  const long pitch = (int)frame->shape.components[plane].pitch;
  const int shiftY = placesOf(layout, plane).shiftY;
  FERRY_GLOBAL const uchar* first =
      frame->starts[plane] + offsetOfRun(&frame->shape, texel, block.x, block.y >> shiftY);
  prefetchBlock(first, pitch, shiftY, block);
  FERRY_VECTORISE
  for (int row = -block.reach; row < 2 + block.reach; ++row) {
    Run run;
    loadRun(&run, first + (row >> shiftY) * pitch, block.width / texel.pixels * texel.bytes,
            marginOf(texel, block) * texel.bytes, block);
    unpackRun(window, row, &run, &frame->shape, layout, plane, block);
  }
}

/// A narrow block may start at any of a v210 texel's three pairs of pixels. Shifting the fields down by that phase
/// makes a run that starts with a pair, as a whole texel does.
FERRY_FUNCTION void readNarrowV210(Window* window, const FrameIn* frame, Block block) {
  const Layout layout = layoutAt(LayoutV210);
  const TexelShape texel = texelOf(layout, 0);
  const int margin = 2 * block.reach;
  const int quads = (2 * (block.width + 2 * margin) + 2) / 3;
  const uint firstField = (uint)(2 * (block.x - margin));
  const long pitch = (int)frame->shape.components[0].pitch;
  FERRY_GLOBAL const uchar* first =
      frame->starts[0] + offsetOfRun(&frame->shape, texel, 0, block.y) + firstField / 3U * 4U;
  prefetchBlock(first, pitch, 0, block);
  block.aligned = false;
  FERRY_VECTORISE
  for (int row = -block.reach; row < 2 + block.reach; ++row) {
    Run run;
    uint* cells = quadsIn(&run);
    loadRun(&run, first + row * pitch, 4 * quads + 4, 0, block);
    FERRY_VECTORISE
    for (int index = 0; index < quads; ++index) {
      cells[index] = funnelShift(cells[index] << 2, cells[index + 1], 2 + (int)(firstField % 3U) * 10);
    }
    FERRY_VECTORISE
    for (int index = 0; index < 3 * (block.width + 2 * margin); ++index) {
      const int pixel = index / 3;
      const SamplePlaces places = placesOf(layout, index % 3);
      rowOf(window, index % 3, row)[pixel - margin] = valueInRun(
          &run, &frame->shape, texel, index % 3, 0, places.first + (pixel >> places.shiftX) * places.step, block);
    }
  }
}

/// Gray has no weight on the other two components, but they must be numbers.
FERRY_FUNCTION void clearChroma(Window* window, Block block) {
  FERRY_VECTORISE
  for (int row = 0; row < 2; ++row) {
    FERRY_VECTORISE
    for (int x = 0; x < block.width; ++x) {
      rowOf(window, 1, row)[x] = 0.0f;
      rowOf(window, 2, row)[x] = 0.0f;
    }
  }
}

/// For a block whose reach lies inside the frame. `layout` is a constant, and for a narrow block it is not v210's.
FERRY_FUNCTION void readPlanes(Window* window, const FrameIn* frame, Layout layout, Block block) {
  const int planes = planeCountOf(layout);
  FERRY_UNROLL
  for (int plane = 0; plane < planes; ++plane) {
    readPlane(window, frame, layout, plane, block);
  }
  if (layout.componentCount == 1) {
    clearChroma(window, block);
  }
}

/// The same for any constant layout.
FERRY_FUNCTION void readInRuns(Window* window, const FrameIn* frame, int layout, Block block) {
  if (layout == LayoutV210 && !block.wide) {
    readNarrowV210(window, frame, block);
  } else {
    readPlanes(window, frame, layoutAt(layout), block);
  }
}

/// For any block, and the first `count` components. Past an edge the last pixel repeats, and a mosaic is mirrored.
FERRY_FUNCTION void readBySamples(Window* window, const FrameIn* frame, int count, Block block) {
  const FrameShape* shape = &frame->shape;
  const bool mosaic = shape->mosaic != NoMosaic;
  const int side = 2 + 2 * block.reach;
  uint cells[4][(2 + 2 * MaxReach) * (2 + 2 * MaxReach)];
  FERRY_VECTORISE
  for (int index = 0; index < side * side; ++index) {
    const int x = block.x + index % side - block.reach;
    const int y = block.y + index / side - block.reach;
    const int column = mosaic ? mirroredInMosaic(x, shape->width) : clamp(x, 0, shape->width - 1);
    const int row = mosaic ? mirroredInMosaic(y, shape->height) : clamp(y, 0, shape->height - 1);
    FERRY_VECTORISE
    for (int component = 0; component < count; ++component) {
      cells[component][index] = loadCell(frame, component, column, row);
    }
  }
  FERRY_VECTORISE
  for (int index = 0; index < side * side; ++index) {
    FERRY_VECTORISE
    for (int component = 0; component < count; ++component) {
      rowOf(window, component, index / side - block.reach)[index % side - block.reach] =
          valueOfCell(shape, shape->cellType, component, cells[component][index]);
    }
  }
}

FERRY_KERNELS_END
