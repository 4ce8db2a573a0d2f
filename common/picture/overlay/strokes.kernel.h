#pragma once

#include "picture/overlay/overlay.kernel.h"
#include "picture/tensor/box_list.kernel.h"

// From boxes in device memory to the pixels that they cover.
FERRY_KERNELS_BEGIN

enum { MostRectangles = 65536 };

typedef struct {
  /// From red, green and blue to an overlay's colours.
  ColourMap colours;
  /// For all the boxes, unless each is `styled`: its four numbers are then followed by these five.
  float4 colour;
  BoxList boxes;
  float thickness;
  int styled;
} Drawing;

/// The pixels of `outer` that are not in `hole`. Either may be empty.
typedef struct {
  Bounds outer, hole;
} Stroke;

FERRY_FUNCTION int wholeEdge(float edge) { return (int)floor(clamp(edge, -0x1p26f, 0x1p26f) + 0.5f); }

FERRY_FUNCTION Stroke strokeAt(const Drawing* drawing, FERRY_GLOBAL const float* numbers, int index) {
  const FloatBox box = boxAt(drawing->boxes, numbers, index);
  const float2 end = box.corner + box.size;
  const float thickness = drawing->styled != 0 ? numbers[index * drawing->boxes.stride + 8] : drawing->thickness;
  const Bounds outer = {wholeEdge(box.corner.x), wholeEdge(box.corner.y), wholeEdge(end.x), wholeEdge(end.y)};
  const int inset = thickness > 0.0f ? max(wholeEdge(thickness), 1) : 1 << 28;
  // Only a finite number times zero is zero.
  const bool finite = end.x * 0.0f + end.y * 0.0f + thickness * 0.0f == 0.0f;
  const bool shows = finite && thickness >= 0.0f && outer.left < outer.right && outer.top < outer.bottom;
  const Bounds none = {0, 0, 0, 0};
  const Stroke stroke = {shows ? outer : none,
                         {outer.left + inset, outer.top + inset, outer.right - inset, outer.bottom - inset}};
  return stroke;
}

FERRY_FUNCTION bool strokeMeets(Stroke stroke, Bounds bounds) {
  return meetsBounds(stroke.outer, bounds) && !holdsBounds(stroke.hole, bounds);
}

/// As `layColour` takes it, with its alpha as the weight.
FERRY_FUNCTION float4 colourOfStroke(const Drawing* drawing, FERRY_GLOBAL const float* numbers, int index) {
  float given[4];
  FERRY_FOR_EACH_COMPONENT(AllComponents) {
    given[component] = clamp(drawing->styled != 0 ? numbers[index * drawing->boxes.stride + 4 + component]
                                                  : elementOf(drawing->colour, component),
                             0.0f, 1.0f);
  }
  const float4* weights = drawing->colours.weights;
  return make_float4(mapColour(weights[0], given[0], given[1], given[2]),
                     mapColour(weights[1], given[0], given[1], given[2]),
                     mapColour(weights[2], given[0], given[1], given[2]), given[3]);
}

FERRY_KERNELS_END
