#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

// A frame of any format as red, green, blue and alpha from 0 to 1. Include <ferry/frame_kernel.hpp> for it.
FERRY_KERNELS_BEGIN

/// Two by two pixels, row by row: what shares one chroma sample at most. Quad (x, y) starts at pixel (2x, 2y).
typedef struct {
  float4 pixels[4];
} Quad;

FERRY_FUNCTION float readMosaicSample(const FrameIn* frame, int x, int y) {
  return readSample(frame, 0, mirroredInMosaic(x, frame->shape.width), mirroredInMosaic(y, frame->shape.height));
}

/// The first component is the colour of the even rows.
FERRY_FUNCTION float4 readMosaicValues(const FrameIn* frame, int x, int y) {
  float at[3][3];
  FERRY_VECTORISE
  for (int index = 0; index < 9; ++index) {
    at[index / 3][index % 3] = readMosaicSample(frame, x + index % 3 - 1, y + index / 3 - 1);
  }
  const MosaicSums sums = {at[1][1], at[1][0] + at[1][2], at[0][1] + at[2][1],
                           (at[0][0] + at[2][0]) + (at[0][2] + at[2][2])};
  const MosaicPixel pixel = demosaicBilinearly(sums, ((x ^ y) & 1) == (frame->shape.mosaic == MosaicColourFirst));
  return y & 1 ? make_float4(pixel.otherColour, pixel.green, pixel.rowColour, 0.0f)
               : make_float4(pixel.rowColour, pixel.green, pixel.otherColour, 0.0f);
}

/// The values of a pixel inside a frame that is no mosaic, with the chroma that covers it.
FERRY_FUNCTION float4 readValues(const FrameIn* frame, int x, int y) {
  // A component that the format lacks repeats the first, and has no weight.
  return make_float4(readSample(frame, 0, x, y), readSample(frame, 1, x, y), readSample(frame, 2, x, y),
                     readsAlpha(&frame->shape) ? readSample(frame, 3, x, y) : 0.0f);
}

/// Through the frame's ColourMap. Only alpha is clamped.
FERRY_FUNCTION float4 mapPixel(const FrameShape* shape, float4 from) {
  const float4* weights = shape->colours.weights;
  if (shape->keepsFloats) {
    return make_float4(mapFloats(weights[0], from.x, from.y, from.z), mapFloats(weights[1], from.x, from.y, from.z),
                       mapFloats(weights[2], from.x, from.y, from.z), readsAlpha(shape) ? from.w : 1.0f);
  }
  return make_float4(mapColour(weights[0], from.x, from.y, from.z), mapColour(weights[1], from.x, from.y, from.z),
                     mapColour(weights[2], from.x, from.y, from.z), mapAlpha(weights[3], from.w));
}

/// Coordinates outside are clamped. Chroma is the sample that covers the pixel, and Bayer is demosaiced bilinearly.
/// Floats, and YUV that lies outside RGB, may give values outside 0 to 1. Alpha is 1 where the format has none.
FERRY_FUNCTION float4 readPixel(FrameIn frame, int x, int y) {
  const FrameShape* shape = &frame.shape;
  x = clamp(x, 0, shape->width - 1);
  y = clamp(y, 0, shape->height - 1);
  return mapPixel(shape, shape->mosaic != NoMosaic ? readMosaicValues(&frame, x, y) : readValues(&frame, x, y));
}

/// The layout in which that quad can be moved.
FERRY_FUNCTION int layoutOfQuad(const FrameShape* shape, int x, int y) {
  return (uint)x < (uint)shape->width / 2U && (uint)y < (uint)shape->height / 2U ? shape->quadLayout : QuadsOfSamples;
}

/// Of byte `inRow` in a row of the component's plane.
FERRY_FUNCTION long offsetInPlane(const FrameShape* shape, int component, int inRow, int row) {
  return shape->components[component].topRow + row * shape->components[component].pitch + inRow;
}

/// The same in fewer instructions, for a frame that has a layout for its quads: its pitches fit an int.
FERRY_FUNCTION long offsetInQuads(const FrameShape* shape, int component, int inRow, int row) {
  return shape->components[component].topRow + (long)row * (long)(int)shape->components[component].pitch + (uint)inRow;
}

FERRY_FUNCTION long offsetOfQuadChroma(const FrameShape* shape, int type, int component, int x, int y) {
  const int cell = shape->components[component].first + x * shape->components[component].step;
  return offsetInQuads(shape, component, cell * bytesOfCell(type), y);
}

/// An item loads so little that a GPU would mostly wait, so it also starts to fetch for an item further down.
FERRY_FUNCTION void prefetchForQuad(const FrameShape* shape, int component, FERRY_GLOBAL const uchar* at, int y,
                                    int rowsOfQuad) {
  if (y < shape->height / 2 - shape->quadRowsAhead) {
    prefetch(at + (long)(shape->quadRowsAhead * rowsOfQuad) * (long)(int)shape->components[component].pitch, 1);
  }
}

FERRY_FUNCTION Quad readQuadOf420(const FrameIn* frame, int type, int x, int y) {
  FrameShape shape = frame->shape;
  shape.keepsFloats = 0;
  float chroma[2];
  FERRY_UNROLL
  for (int component = 1; component < 3; ++component) {
    FERRY_GLOBAL const uchar* at = frame->starts[component] + offsetOfQuadChroma(&shape, type, component, x, y);
    chroma[component - 1] =
        valueOfCell(&shape, type, component, type == CellByte ? *at : *(FERRY_GLOBAL const ushort*)at);
    prefetchForQuad(&shape, component, at, y, 1);
  }
  FERRY_GLOBAL const uchar* top = frame->starts[0] + offsetInQuads(&shape, 0, 2 * x * bytesOfCell(type), 2 * y);
  prefetchForQuad(&shape, 0, top + (x & 1) * shape.components[0].pitch, y, 2);
  Quad quad;
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    FERRY_GLOBAL const uchar* at = top + index / 2 * shape.components[0].pitch;
    const uint pair = type == CellByte ? *(FERRY_GLOBAL const ushort*)at : *(FERRY_GLOBAL const uint*)at;
    const float luma = valueOfCell(&shape, type, 0, pair >> (index % 2 * 8 * bytesOfCell(type)));
    quad.pixels[index] = mapPixel(&shape, make_float4(luma, chroma[0], chroma[1], 0.0f));
  }
  return quad;
}

FERRY_FUNCTION Quad readQuadOfPackedBytes(const FrameIn* frame, int x, int y) {
  FrameShape shape = frame->shape;
  shape.keepsFloats = 0;
  FERRY_GLOBAL const uchar* top = frame->starts[0] + offsetInQuads(&shape, 0, 8 * x, 2 * y);
  prefetchForQuad(&shape, 0, top + (x & 1) * shape.components[0].pitch, y, 2);
  Quad quad;
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    const uint2 pair = *(FERRY_GLOBAL const uint2*)(top + index / 2 * shape.components[0].pitch);
    float values[4];
    FERRY_UNROLL
    for (int component = 0; component < 4; ++component) {
      const uint cell = (index % 2 == 0 ? pair.x : pair.y) >> (8 * shape.components[component].first);
      values[component] = valueOfCell(&shape, CellByte, component, cell);
    }
    quad.pixels[index] = mapPixel(&shape, make_float4(values[0], values[1], values[2], values[3]));
  }
  return quad;
}

FERRY_FUNCTION Quad readQuad(FrameIn frame, int x, int y) {
  const int layout = layoutOfQuad(&frame.shape, x, y);
  if (layout == QuadsOf420Bytes) {
    return readQuadOf420(&frame, CellByte, x, y);
  }
  if (layout == QuadsOf420Words) {
    return readQuadOf420(&frame, CellWord, x, y);
  }
  if (layout == QuadsOfPackedBytes) {
    return readQuadOfPackedBytes(&frame, x, y);
  }
  Quad quad;
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    quad.pixels[index] = readPixel(frame, 2 * x + index % 2, 2 * y + index / 2);
  }
  return quad;
}

/// Large enough to saturate any sample. A NaN counts as 0.
FERRY_FUNCTION float madeFinite(float value) { return isNoNaN(value) ? clamp(value, -0x1p20f, 0x1p20f) : 0.0f; }

/// An infinity or a NaN would spoil all of a pixel's whole numbers, and its neighbours' chroma.
FERRY_FUNCTION float4 fitForFrame(const FrameShape* shape, float4 pixel) {
  return shape->keepsFloats
             ? pixel
             : make_float4(madeFinite(pixel.x), madeFinite(pixel.y), madeFinite(pixel.z), madeFinite(pixel.w));
}

FERRY_FUNCTION float shareFor(const FrameShape* shape, float value) {
  return shape->keepsFloats ? value : saturate(value);
}

FERRY_FUNCTION float4 meanOfQuad(const float4* pixels) {
  return ((pixels[0] + pixels[1]) + (pixels[2] + pixels[3])) * 0.25f;
}

FERRY_FUNCTION void writeQuadOf420(const FrameOut* frame, int type, int x, int y, Quad quad) {
  FrameShape shape = frame->shape;
  shape.keepsFloats = 0;
  uint lumas[4];
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    quad.pixels[index] = mapPixel(&shape, fitForFrame(&shape, quad.pixels[index]));
    lumas[index] = cellOfShare(&shape, type, 0, saturate(quad.pixels[index].x), shape.topLevels[0]);
  }
  const float4 mean = meanOfQuad(quad.pixels);
  FERRY_UNROLL
  for (int row = 0; row < 2; ++row) {
    FERRY_GLOBAL uchar* luma = frame->starts[0] + offsetInQuads(&shape, 0, 2 * x * bytesOfCell(type), 2 * y + row);
    const int component = 1 + row;
    FERRY_GLOBAL uchar* chroma = frame->starts[component] + offsetOfQuadChroma(&shape, type, component, x, y);
    const uint cell =
        cellOfShare(&shape, type, component, saturate(row == 0 ? mean.y : mean.z), shape.topLevels[component]);
    if (type == CellByte) {
      *(FERRY_GLOBAL ushort*)luma = (ushort)pickBytes(lumas[2 * row], lumas[2 * row + 1], 0x40U);
      *chroma = (uchar)cell;
    } else {
      *(FERRY_GLOBAL uint*)luma = pickBytes(lumas[2 * row], lumas[2 * row + 1], 0x5410U);
      *(FERRY_GLOBAL ushort*)chroma = (ushort)cell;
    }
  }
}

FERRY_FUNCTION uint byteOfShare(float share) { return levelOfShare(clamp(share, 0.0f, 1.0f), 255.0f); }

FERRY_FUNCTION uint packedBytesOf(const FrameShape* shape, float4 pixel) {
  const uint redAndGreen = pickBytes(byteOfShare(pixel.x), byteOfShare(pixel.y), 0x40U);
  const uint blueAndAlpha = pickBytes(byteOfShare(pixel.z), byteOfShare(pixel.w), 0x40U);
  return pickBytes(pickBytes(redAndGreen, blueAndAlpha, 0x5410U), 0xFFU, shape->quadSelector);
}

FERRY_FUNCTION void writeQuadOfPackedBytes(const FrameOut* frame, int x, int y, Quad quad) {
  const FrameShape* shape = &frame->shape;
  FERRY_GLOBAL uchar* top = frame->starts[0] + offsetInQuads(shape, 0, 8 * x, 2 * y);
  FERRY_UNROLL
  for (int row = 0; row < 2; ++row) {
    *(FERRY_GLOBAL uint2*)(top + row * shape->components[0].pitch) =
        make_uint2(packedBytesOf(shape, quad.pixels[2 * row]), packedBytesOf(shape, quad.pixels[2 * row + 1]));
  }
}

FERRY_FUNCTION void writeQuadOfSamples(const FrameOut* frame, int x, int y, Quad quad) {
  const FrameShape* shape = &frame->shape;
  const bool oneColumn = 2 * x + 1 >= shape->width;
  const bool oneRow = 2 * y + 1 >= shape->height;
  float4 mapped[4];
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    mapped[index] = mapPixel(shape, fitForFrame(shape, quad.pixels[index]));
    mapped[index] = index % 2 == 1 && oneColumn ? mapped[index & 2] : mapped[index];
    mapped[index] = index / 2 == 1 && oneRow ? mapped[index & 1] : mapped[index];
  }
  const ComponentShape chroma = shape->components[1];
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    const float4 own = mapped[index];
    const float4 ofRow = (mapped[index & 2] + mapped[index | 1]) * 0.5f;
    const float4 subsampled = chroma.shiftY ? meanOfQuad(mapped) : ofRow;
    const float4 mean = chroma.shiftX ? subsampled : own;
    const float shares[4] = {shareFor(shape, own.x), shareFor(shape, mean.y), shareFor(shape, mean.z), own.w};
    writeShares(frame, 2 * x + index % 2, 2 * y + index / 2, shares);
  }
}

/// Chroma is the mean of the pixels that it covers. Whole numbers saturate and take a NaN as 0, and floats keep any
/// value. Pixels outside the frame are dropped.
FERRY_FUNCTION void writeQuad(FrameOut frame, int x, int y, Quad quad) {
  const int layout = layoutOfQuad(&frame.shape, x, y);
  if (layout == QuadsOfPackedBytes) {
    writeQuadOfPackedBytes(&frame, x, y, quad);
  } else if (layout == QuadsOf420Bytes) {
    writeQuadOf420(&frame, CellByte, x, y, quad);
  } else if (layout == QuadsOf420Words) {
    writeQuadOf420(&frame, CellWord, x, y, quad);
  } else {
    writeQuadOfSamples(&frame, x, y, quad);
  }
}

FERRY_FUNCTION int2 sizeOfFrameIn(FrameIn frame) { return make_int2(frame.shape.width, frame.shape.height); }
FERRY_FUNCTION int2 sizeOfFrameOut(FrameOut frame) { return make_int2(frame.shape.width, frame.shape.height); }

FERRY_KERNELS_END
