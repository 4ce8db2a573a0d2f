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

FERRY_FUNCTION Quad readQuad(FrameIn frame, int x, int y) {
  Quad quad;
  FERRY_VECTORISE
  for (int index = 0; index < 4; ++index) {
    quad.pixels[index] = readPixel(frame, 2 * x + index % 2, 2 * y + index / 2);
  }
  return quad;
}

/// Large enough to saturate any sample. A NaN counts as 0.
FERRY_FUNCTION float madeFinite(float value) { return fabs(value) >= 0.0f ? clamp(value, -0x1p20f, 0x1p20f) : 0.0f; }

/// An infinity or a NaN would spoil all of a pixel's whole numbers, and its neighbours' chroma.
FERRY_FUNCTION float4 fitForFrame(const FrameShape* shape, float4 pixel) {
  return shape->keepsFloats
             ? pixel
             : make_float4(madeFinite(pixel.x), madeFinite(pixel.y), madeFinite(pixel.z), madeFinite(pixel.w));
}

FERRY_FUNCTION float shareFor(const FrameShape* shape, float value) {
  return shape->keepsFloats ? value : saturate(value);
}

/// Chroma is the mean of the pixels that it covers. Whole numbers saturate and take a NaN as 0, and floats keep any
/// value. Pixels outside the frame are dropped.
FERRY_FUNCTION void writeQuad(FrameOut frame, int x, int y, Quad quad) {
  const FrameShape* shape = &frame.shape;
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
    const float4 ofQuad = ((mapped[0] + mapped[1]) + (mapped[2] + mapped[3])) * 0.25f;
    const float4 subsampled = chroma.shiftY ? ofQuad : ofRow;
    const float4 mean = chroma.shiftX ? subsampled : own;
    const float shares[4] = {shareFor(shape, own.x), shareFor(shape, mean.y), shareFor(shape, mean.z), own.w};
    writeShares(&frame, 2 * x + index % 2, 2 * y + index / 2, shares);
  }
}

FERRY_FUNCTION int2 sizeOfFrameIn(FrameIn frame) { return make_int2(frame.shape.width, frame.shape.height); }
FERRY_FUNCTION int2 sizeOfFrameOut(FrameOut frame) { return make_int2(frame.shape.width, frame.shape.height); }

FERRY_KERNELS_END
