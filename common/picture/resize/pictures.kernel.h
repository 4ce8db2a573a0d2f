#pragma once

#include <ferry/frame_kernel.hpp>

#include "picture/light/light.kernel.h"
#include "picture/resize/weights.kernel.h"

// What a launch resamples, and into what.
//
// The output is written in up to two *passes*, which run side by side: one for the components that have a sample for
// each pixel, and one for subsampled chroma. A pass reads only the source's components that have a weight in it, each
// on its own grid. So YUV is scaled plane by plane, and colour is mapped once for each output sample.
FERRY_KERNELS_BEGIN

/// Sets of components, with a bit for each.
enum { FirstComponent = 1, ChromaComponents = 6, ColourComponents = 7, AlphaComponent = 8, AllComponents = 15 };

/// When the ColourMap is applied. With MapEach a component has weight only in the output's of the same number.
enum { MapEach, MapTogether, MapFirst };

/// A format with its options: all that pictures of one kind share.
typedef struct {
  /// Its colours are the output's shares. It has no size and no rows.
  FrameShape shape;
  /// For an input that `relights`. The colours and all below but the padding are then red, green and blue signals.
  Light light;
  /// The output's shares for padding, and for black, which is what alpha scales towards.
  float4 padding, black;
  /// Outside the frame the source has `voidValues`, and `outside` makes up the difference to the padding.
  float4 voidValues, outside;
  /// What the main pass and the chroma pass read.
  int mainInputs, chromaInputs;
  int filter, chromaFilter;
  /// As in Profile, for the chroma pass.
  int chromaOfPixels;
  int mapping;
  /// The components that lie apart from the first, on another grid or with another step. None with MapFirst.
  int apart;
  int siteX, siteY;
  /// Whether colour is multiplied by alpha before it is weighed, divided by it afterwards, and alpha is then dropped.
  int multipliesAlpha, dividesAlpha, dropsAlpha;
  /// Whether shares are clamped to 0 to 1.
  int saturates;
  int relights;
  int unused[2];
} Input;

typedef struct {
  Axes axes;
  /// For each component, as in ComponentShape; and its place in the launch's list of buffers.
  long topRows[4], pitches[4];
  int buffers[4];
  /// Its place in the launch's table of inputs, if there is one.
  int input;
  /// Its place in the output.
  int slot;
  int unused[2];
} Picture;

typedef struct {
  /// With `normalises`, what is stored is a share times the gain, plus the bias.
  float4 gain, bias;
  long pictureStrideBytes;
  int normalises;
  int siteX, siteY;
  /// The first row of items that belongs to the chroma pass.
  int chromaItemRow;
  /// The output samples that one group or item takes, across and down.
  int tileWidth, tileHeight;
} Output;

/// Where a launch's pictures are described: all by one Picture, but each in a buffer of its own; each in a table; or
/// with their inputs in a table too.
enum { OnePicture, ListedPictures, ListedInputs };

typedef struct {
  bool chroma;
  int inputs, outputs;
  int filter;
  bool ofPixels;
  /// In its own samples. The width includes pixels that only fill a texel, and these repeat `lastColumn`.
  int width, height, lastColumn;
  /// Between the source's pixels and its own samples.
  Axes axes;
} Pass;

FERRY_FUNCTION bool hasComponent(int components, int component) { return (components >> component & 1) != 0; }

FERRY_FUNCTION Pass passOf(const FrameShape* dst, const Output* output, const Input* input, Axes axes, bool chroma) {
  const int shiftX = chroma ? 1 : 0;
  const int shiftY = chroma ? dst->components[1].shiftY : 0;
  const bool ofPixels = chroma && input->chromaOfPixels != 0;
  const bool sited = chroma && !ofPixels;
  const int all = (1 << dst->componentCount) - 1;
  const int ofMain = dst->components[1].shiftX != 0 ? all & ~ChromaComponents : all;
  const Pass pass = {chroma,
                     chroma ? input->chromaInputs : input->mainInputs,
                     chroma ? (int)ChromaComponents : ofMain,
                     chroma ? input->chromaFilter : input->filter,
                     ofPixels,
                     (dst->paddedWidth + shiftX) >> shiftX,
                     (dst->height + shiftY) >> shiftY,
                     (dst->width - 1) >> shiftX,
                     {onOutputGrid(axes.across, shiftX, sited ? output->siteX : 0),
                      onOutputGrid(axes.down, shiftY, sited ? output->siteY : 0)}};
  return pass;
}

/// Output samples of a pass: the first, and the distance from each to the next. Only `inside` of them are in the frame.
typedef struct {
  int x, y;
  int stepX, stepY;
  int count, inside;
} PixelLine;

/// Some of a pass's inputs, which have their samples in the same places.
typedef struct {
  int components;
  int shiftX, shiftY;
  Axes axes;
} Grid;

/// The grid of the components that lie `apart`, or of the others. It may have none.
FERRY_FUNCTION Grid gridOf(const Pass* pass, const Input* input, bool apart) {
  const int shiftX = apart ? input->shape.components[1].shiftX : 0;
  const int shiftY = apart ? input->shape.components[1].shiftY : 0;
  const Grid grid = {pass->inputs & (apart ? input->apart : ~input->apart),
                     shiftX,
                     shiftY,
                     {onSourceGrid(pass->axes.across, shiftX, apart ? input->siteX : 0),
                      onSourceGrid(pass->axes.down, shiftY, apart ? input->siteY : 0)}};
  return grid;
}

FERRY_FUNCTION FrameIn frameOf(const Input* input, const Picture* picture) {
  FrameIn frame;
  frame.shape = input->shape;
  frame.shape.width = picture->axes.across.size;
  frame.shape.height = picture->axes.down.size;
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    frame.shape.components[component].topRow = picture->topRows[component];
    frame.shape.components[component].pitch = picture->pitches[component];
  }
  return frame;
}

/// Declares the `input`, `picture` and `frame` of an item. Only a kernel itself can pick from its buffers.
#define FERRY_LOOK_UP_PICTURE(listing, z, oneInput, onePicture, inputs, pictures, list)                         \
  Picture picture = onePicture;                                                                                 \
  picture.slot += (z);                                                                                          \
  Input input = oneInput;                                                                                       \
  if ((listing) != OnePicture) {                                                                                \
    picture = (pictures)[z];                                                                                    \
  }                                                                                                             \
  if ((listing) == ListedInputs) {                                                                              \
    input = (inputs)[picture.input];                                                                            \
  }                                                                                                             \
  FrameIn frame = frameOf(&input, &picture);                                                                    \
  FERRY_UNROLL                                                                                                  \
  for (int component = 0; component < 4; ++component) {                                                         \
    frame.starts[component] = bufferAt(list, picture.buffers[component] + ((listing) == OnePicture ? (z) : 0)); \
  }

FERRY_KERNELS_END
