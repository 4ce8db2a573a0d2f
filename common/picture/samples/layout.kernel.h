#pragma once

#include <ferry/kernel/frame_samples.kernel.h>

#include "picture/samples/layouts.inst"

// The part of a FrameShape that is worth knowing when a kernel is compiled: where each sample lies in a texel.
FERRY_KERNELS_BEGIN

/// LumaFirst and ChromaFirst are packed 4:2:2.
enum { Planar, SemiPlanar, Packed, AlphaFirst, BitFields, LumaFirst, ChromaFirst };

typedef struct {
  int cellType, arrangement, componentCount;
  /// Of chroma.
  int shiftX, shiftY;
} Layout;

#define FERRY_LAYOUT_NAME(name, ...) Layout##name,
enum { FERRY_FOR_EACH_LAYOUT(FERRY_LAYOUT_NAME) LayoutCount };
enum { AnyLayout = -1 };

FERRY_FUNCTION Layout layoutAt(int index) {
#define FERRY_LAYOUT_CASE(name, ...)     \
  case Layout##name: {                   \
    const Layout layout = {__VA_ARGS__}; \
    return layout;                       \
  }
  switch (index) {
    default:
      FERRY_FOR_EACH_LAYOUT(FERRY_LAYOUT_CASE)
  }
}

/// As in ComponentShape.
typedef struct {
  int plane, first, step;
  int shiftX, shiftY;
} SamplePlaces;

FERRY_FUNCTION SamplePlaces placesOf(Layout layout, int component) {
  const bool chroma = component == 1 || component == 2;
  SamplePlaces places = {0, 0, 1, chroma ? layout.shiftX : 0, chroma ? layout.shiftY : 0};
  if (layout.arrangement == Planar) {
    places.plane = component;
  } else if (layout.arrangement == SemiPlanar && chroma) {
    places.plane = 1;
    places.first = component - 1;
    places.step = 2;
  } else if (layout.arrangement == Packed || layout.arrangement == AlphaFirst) {
    places.first = layout.arrangement == Packed ? component : (component + 1) % 4;
    places.step = layout.componentCount;
  } else if (layout.arrangement == LumaFirst || layout.arrangement == ChromaFirst) {
    const int luma = layout.arrangement == LumaFirst ? 0 : 1;
    places.first = chroma ? 2 * component - 1 - luma : luma;
    places.step = chroma ? 4 : 2;
  }
  return places;
}

/// A plane has the number of its first component.
FERRY_FUNCTION int planeCountOf(Layout layout) { return placesOf(layout, layout.componentCount - 1).plane + 1; }

/// What repeats along a plane's rows.
typedef struct {
  int plane, cellType;
  int pixels, cells, bytes;
} TexelShape;

FERRY_FUNCTION TexelShape texelOf(Layout layout, int plane) {
  const SamplePlaces places = placesOf(layout, plane);
  TexelShape texel = {plane, layout.cellType, 1 << places.shiftX, places.step, 0};
  if (layout.arrangement == LumaFirst || layout.arrangement == ChromaFirst) {
    texel.pixels = layout.cellType == CellV210 ? 6 : 2;
    texel.cells = 4;
  }
  texel.bytes = texel.cells * bytesOfCell(layout.cellType);
  return texel;
}

/// Where a build is for one layout, this tells the compiler what the shape holds.
FERRY_FUNCTION void assumeLayout(FrameShape* shape, int index) {
  const Layout layout = layoutAt(index);
  shape->cellType = layout.cellType;
  shape->componentCount = layout.componentCount;
  FERRY_UNROLL
  for (int component = 0; component < 4; ++component) {
    const SamplePlaces places = placesOf(layout, component < layout.componentCount ? component : 0);
    shape->components[component].first = places.first;
    shape->components[component].step = places.step;
    shape->components[component].shiftX = places.shiftX;
    shape->components[component].shiftY = places.shiftY;
  }
}

FERRY_KERNELS_END
