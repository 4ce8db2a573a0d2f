#include "picture/overlay/backdrop.hpp"

#include <bit>
#include <cmath>

#include "base/arithmetic.hpp"
#include "picture/colour/colour_maths.hpp"
#include "picture/format/components.hpp"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {

bool hasAskewRuns(const KernelFrame& frame, int layout) {
  return layout != kernels::AnyLayout && layout != kernels::LayoutV210 && pitchesFitRuns(frame) &&
         frame.shape.interlaced == 0 && frame.shape.width >= kLeastWidthForRuns;
}

OverlaidFrames overlaidFrames(const FrameRef& dst, const FrameRef& background) {
  const PixelFormatInfo& info = describe(dst.spec.format);
  OverlaidFrames frames{withoutColours(dst), withoutColours(background), {}, layoutOf(dst.spec.format)};
  kernels::FrameShape& shape = frames.dst.shape;
  // What pads a row of v210 lies under no pixel.
  shape.paddedWidth = std::min(shape.paddedWidth, roundUp(shape.width, 2));
  std::array<float, 4> scale{};
  std::array<float, 4> black{};
  for (std::size_t index = 0; const Component& component : componentsOf(info)) {
    scale[index] = static_cast<float>(std::ldexp(1 / topLevelOf(info, component.letter), -component.lowBit));
    black[index++] = static_cast<float>(shareOfColour(dst.spec, component.letter, {}));
  }
  black[3] = 0;
  frames.backdrop = {.scale = std::bit_cast<kernels::float4>(scale),
                     .black = std::bit_cast<kernels::float4>(black),
                     .bounds = {0, 0, shape.width, shape.height},
                     .hasAlpha = int{info.hasAlpha()},
                     .straight = int{alphaModeOf(dst.spec) == AlphaMode::Straight},
                     .copies = int{dst != background},
                     .unused = 0};
  return frames;
}

kernels::ColourMap overlayColoursOf(const FrameSpec& src, const FrameSpec& frame) {
  kernels::ColourMap colours = colourMapOf(src, frame, MapResults::Unclamped);
  for (std::size_t index = 0; const char letter : colourOrderOf(describe(frame.format))) {
    colours.weights[index++].w -= static_cast<float>(shareOfColour(frame, letter, {}));
  }
  // Stretched, so that the top level hides all.
  colours.weights[3] = alphaWeightsOf(describe(src.format), 1 + 0x1p-22);
  return colours;
}

}  // namespace ferry::inline FERRY_ABI::detail
