#pragma once

#include "picture/samples/runs.kernel.h"

// The writer for a whole block: from Shares into a frame.
FERRY_KERNELS_BEGIN

FERRY_FUNCTION void packRun(Run* run, const Shares* shares, int row, const FrameShape* shape, Layout layout, int plane,
                            Block block) {
  const TexelShape texel = texelOf(layout, plane);
  const bool v210 = layout.cellType == CellV210;
  const int texels = block.width / texel.pixels;
  FERRY_DETAIL_INDEPENDENT
  for (int x = 0; x < texels; ++x) {
    uint cells[4] = {0U, 0U, 0U, 0U};
    FERRY_UNROLL
    for (int component = 0; component < layout.componentCount; ++component) {
      const SamplePlaces places = placesOf(layout, component);
      const int count = places.plane == plane ? texel.pixels >> places.shiftX : 0;
      FERRY_UNROLL
      for (int index = 0; index < count; ++index) {
        const int sample = places.first + index * places.step;
        const uint cell = cellOfShare(shape, layout.cellType, component,
                                      shares->at[component][row][(long)x * count + index], shape->topLevels[component]);
        cells[v210 ? sample / 3 : sample] |= cell << (v210 ? sample % 3 * 10 : 0);
      }
    }
    setTexel(run, texel, x, cells, block);
  }
}

FERRY_FUNCTION void writePlane(const FrameOut* frame, const Shares* shares, Layout layout, int plane, Block block) {
  const TexelShape texel = texelOf(layout, plane);
  const long pitch = (int)frame->shape.components[plane].pitch;
  const int shiftY = placesOf(layout, plane).shiftY;
  FERRY_GLOBAL uchar* first = frame->starts[plane] + offsetOfRun(&frame->shape, texel, block.x, block.y >> shiftY);
  FERRY_VECTORISE
  for (int row = 0; row < 2 >> shiftY; ++row) {
    Run run;
    const int bytes = block.width / texel.pixels * texel.bytes;
    aimRun(&run, first + row * pitch, bytes, block);
    packRun(&run, shares, row, &frame->shape, layout, plane, block);
    storeRun(first + row * pitch, &run, bytes, block);
  }
}

/// For a block that lies inside the frame. `layout` is a constant.
FERRY_FUNCTION void writeInRuns(const FrameOut* frame, const Shares* shares, Layout layout, Block block) {
  const int planes = planeCountOf(layout);
  FERRY_UNROLL
  for (int plane = 0; plane < planes; ++plane) {
    writePlane(frame, shares, layout, plane, block);
  }
}

/// For any block of two by two pixels.
FERRY_FUNCTION void writeBySamples(const FrameOut* frame, const Shares* shares, Block block) {
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    const int x = index % 2;
    const int y = index / 2;
    const float ofPixel[4] = {shares->at[0][y][x], shares->at[1][y][x], shares->at[2][y][x], shares->at[3][y][x]};
    writeShares(frame, block.x + x, block.y + y, ofPixel);
  }
}

FERRY_KERNELS_END
