#include "picture/samples/kernel_frames.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"
#include "picture/colour/colour_maths.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/frames.hpp"
#include "picture/samples/runs.kernel.h"

namespace ferry::inline FERRY_ABI::detail {
namespace {

constexpr kernels::float4 kOpaque{0, 0, 0, 1};

int cellTypeOf(const PixelFormatInfo& info) {
  if (info.packing == Packing::V210) {
    return kernels::CellV210;
  }
  if (info.packing == Packing::BitFields) {
    return info.texelOf(0).bytes() == 2 ? kernels::CellFields16 : kernels::CellFields32;
  }
  if (holdsFloats(info)) {
    return info.sampleType == ChannelType::F16 ? kernels::CellHalf : kernels::CellFloat;
  }
  return info.sampleType == ChannelType::U8 ? kernels::CellByte : kernels::CellWord;
}

/// A whole word counts up to its top bit, so a level past the format's depth is brighter than white.
std::uint32_t maskOf(const PixelFormatInfo& info, const Component& component) {
  const int bits = info.packing == Packing::WholeSamples ? 16 - component.lowBit : component.bits;
  return ((1U << bits) - 1) << component.lowBit;
}

/// A component that the format lacks repeats the first.
const Component& componentOrFirst(std::span<const Component> components, std::size_t index) {
  return components[index < components.size() ? index : 0];
}

void setSize(kernels::FrameShape& shape, const FrameSpec& spec) {
  shape.width = static_cast<int>(spec.width);
  shape.height = static_cast<int>(spec.height);
  shape.paddedWidth = static_cast<int>(roundUp(spec.width, unitOf(describe(spec.format), 0).pixels.x));
}

/// A map is stretched a little where an exact result would else depend on how its weights round.
struct Stretch {
  double gain = 1;
  double offset = 0;
};

Stretch stretchFor(const PixelFormatInfo& from, const PixelFormatInfo& to) {
  if (holdsFloats(to) && !holdsFloats(from)) {
    // No rounding to a level makes white exact, nor the black of YUV, so they saturate.
    return from.model == ColourModel::YUV && to.model == ColourModel::RGB ? Stretch{1 + 0x1p-20, -0x1p-21}
                                                                          : Stretch{1 + 0x1p-22};
  }
  // A mosaic's means are often halves, which are rounded up.
  const bool toPackedBytes = to.model == ColourModel::RGB && to.planeCount() == 1 && to.bits == 8;
  return from.model == ColourModel::Bayer && from.bits == 8 && toPackedBytes ? Stretch{1 + 0x1p-12} : Stretch{};
}

bool isInClass(const kernels::Layout& layout, const PixelFormatInfo& info) {
  const std::span components = componentsOf(info);
  if (layout.cellType != cellTypeOf(info) || layout.componentCount != std::ssize(components)) {
    return false;
  }
  for (int index = 0; const Component& component : components) {
    const kernels::SamplePlaces places = kernels::placesOf(layout, index++);
    if (static_cast<std::size_t>(places.plane) != component.plane || places.first != component.first ||
        places.step != component.step ||
        Subsampling{std::size_t{1} << places.shiftX, std::size_t{1} << places.shiftY} != component.subsampling) {
      return false;
    }
  }
  return true;
}

}  // namespace

kernels::FrameShape shapeOf(const FrameSpec& spec) {
  const PixelFormatInfo& info = describe(spec.format);
  const std::span components = componentsOf(info);
  kernels::FrameShape shape{};
  for (std::size_t index = 0; index < kFramePointers; ++index) {
    const Component& component = componentOrFirst(components, index);
    shape.components[index] = {.topRow = 0,
                               .pitch = 0,
                               .first = component.first,
                               .step = component.step,
                               .shiftX = static_cast<int>(component.subsampling.x / 2),
                               .shiftY = static_cast<int>(component.subsampling.y / 2),
                               .mask = maskOf(info, component),
                               .lowBit = component.lowBit};
    shape.topLevels[index] = static_cast<float>(topLevelOf(info, component.letter));
  }
  shape.cellType = cellTypeOf(info);
  shape.componentCount = static_cast<int>(components.size());
  shape.interlaced = int{hasInterlacedChroma(spec)};
  if (info.model == ColourModel::Bayer) {
    shape.mosaic = info.planes[0].starts_with('G') ? kernels::MosaicGreenFirst : kernels::MosaicColourFirst;
  }
  shape.keepsFloats = int{holdsFloats(info)};
  setSize(shape, spec);
  return shape;
}

KernelFrame placed(const kernels::FrameShape& shape, const FrameRef& frame) {
  const std::span components = componentsOf(describe(frame.spec.format));
  const auto planeOf = [&](std::size_t index) -> const Area& {
    return frame.planes[componentOrFirst(components, index).plane];
  };
  KernelFrame result{shape, {planeOf(0), planeOf(1), planeOf(2), planeOf(3)}};
  setSize(result.shape, frame.spec);
  for (std::size_t index = 0; index < kFramePointers; ++index) {
    const Layout2D& rows = result.planes[index].layout;
    const auto pitch = static_cast<long>(rows.pitchBytes);
    result.shape.components[index].topRow = frame.bottomUp ? (static_cast<long>(rows.height) - 1) * pitch : 0;
    result.shape.components[index].pitch = frame.bottomUp ? -pitch : pitch;
  }
  result.shape.aligned =
      int{(addressBitsOf(result) & static_cast<std::size_t>(kernels::bytesOfCell(shape.cellType) - 1)) == 0};
  return result;
}

KernelFrame withoutColours(const FrameRef& frame) {
  kernels::FrameShape shape = shapeOf(frame.spec);
  shape.colours.weights[3].x = describe(frame.spec.format).hasAlpha() ? 1 : 0;
  return placed(shape, frame);
}

kernels::float4 alphaWeightsOf(const PixelFormatInfo& info, double gain) {
  const double share = std::ldexp(1 / topLevelOf(info, 'A'), -componentFor(info, 'A').lowBit);
  return info.hasAlpha() ? kernels::float4{static_cast<float>(share * gain), 0, 0, 0} : kOpaque;
}

kernels::ColourMap colourMapOf(const FrameSpec& src, const FrameSpec& dst, MapResults results) {
  const PixelFormatInfo& from = describe(src.format);
  const PixelFormatInfo& to = describe(dst.format);
  const Stretch stretch = results == MapResults::Saturated ? stretchFor(from, to) : Stretch{};
  const auto weight = [&](double exact, double offset = 0) {
    return static_cast<float>(exact * stretch.gain + offset);
  };
  kernels::ColourMap map{};
  for (std::size_t index = 0; const char letter : colourOrderOf(to)) {
    const AffineRow row = componentFrom(src, dst, letter);
    map.weights[index++] = {weight(row[0]), weight(row[1]), weight(row[2]), weight(row[3], stretch.offset)};
  }
  map.weights[3] = to.hasAlpha() ? alphaWeightsOf(from, stretch.gain) : kOpaque;
  return map;
}

kernels::FrameShape shapeForReading(const FrameSpec& src, const FrameSpec& dst) {
  kernels::FrameShape shape = shapeOf(src);
  shape.colours = colourMapOf(src, dst, MapResults::Saturated);
  shape.keepsFloats = int{holdsFloats(describe(src.format)) && holdsFloats(describe(dst.format))};
  return shape;
}

std::size_t addressBitsOf(const KernelFrame& frame) {
  std::size_t bits = 0;
  for (const Area& plane : frame.planes) {
    bits |= plane.memory.address.offset | plane.layout.pitchBytes;
  }
  return bits;
}

bool pitchesFitRuns(const KernelFrame& frame) {
  return std::ranges::all_of(frame.shape.components, [](const kernels::ComponentShape& component) {
    return std::in_range<int>(component.pitch);
  });
}

bool hasAlignedRuns(const KernelFrame& frame, int layoutIndex, int width) {
  const kernels::Layout layout = kernels::layoutAt(layoutIndex);
  for (int plane = 0; plane < kernels::planeCountOf(layout); ++plane) {
    const kernels::TexelShape texel = kernels::texelOf(layout, plane);
    const Area& area = frame.planes[static_cast<std::size_t>(plane)];
    const int runBytes = divideRoundingUp(width, texel.pixels) * texel.bytes;
    const auto alignment = static_cast<std::size_t>(kernels::alignmentOfRun(runBytes));
    if (((area.memory.address.offset | area.layout.pitchBytes) & (alignment - 1)) != 0) {
      return false;
    }
  }
  return true;
}

int layoutOf(PixelFormat format) {
  for (int index = 0; index < kernels::LayoutCount; ++index) {
    if (isInClass(kernels::layoutAt(index), describe(format))) {
      return index;
    }
  }
  return kernels::AnyLayout;
}

}  // namespace ferry::inline FERRY_ABI::detail
