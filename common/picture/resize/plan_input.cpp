#include "picture/resize/plan_input.hpp"

#include <algorithm>
#include <cmath>

#include "picture/colour/colour_maths.hpp"
#include "picture/format/components.hpp"
#include "picture/frame/frames.hpp"
#include "picture/light/plan_light.hpp"
#include "picture/resize/colours.kernel.h"
#include "picture/samples/kernel_frames.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

static_assert(kernels::ResizeArea == int(ResizeFilter::Area) && kernels::ResizeNearest == int(ResizeFilter::Nearest) &&
              kernels::ResizeTriangle == int(ResizeFilter::Triangle) &&
              kernels::ResizeLanczos == int(ResizeFilter::Lanczos));

using Four = std::array<float, 4>;

Four asArray(kernels::float4 vector) { return {vector.x, vector.y, vector.z, vector.w}; }
kernels::float4 asVector(const Four& four) { return {four[0], four[1], four[2], four[3]}; }

/// An output without alpha is opaque.
kernels::float4 sharesOfColour(const FrameSpec& spec, Rgba colour) {
  Four shares{0, 0, 0, 1};
  std::ranges::transform(componentsOf(describe(spec.format)), shares.begin(), [&](const Component& component) {
    return static_cast<float>(shareOfColour(spec, component.letter, colour));
  });
  return asVector(shares);
}

void denormalise(kernels::ColourMap& colours, const Denormalisation& tensor) {
  for (std::size_t row = 0; row < 4; ++row) {
    Four weights = asArray(colours.weights[row]);
    auto offset = static_cast<double>(weights[3]);
    for (std::size_t column = 0; column < 3; ++column) {
      const std::size_t channel = row == 3 ? 3 : column;
      offset += static_cast<double>(weights[column]) * tensor.bias[channel];
      weights[column] = static_cast<float>(static_cast<double>(weights[column]) * tensor.gain[channel]);
    }
    weights[3] = static_cast<float>(offset);
    colours.weights[row] = asVector(weights);
  }
}

void planAlpha(kernels::Input& input, const FrameSpec& src, const FrameSpec& dst) {
  const AlphaMode from = alphaModeOf(src);
  const AlphaMode to = alphaModeOf(dst);
  input.multipliesAlpha = int{from == AlphaMode::Straight};
  input.dividesAlpha = int{from == AlphaMode::Straight ? to != AlphaMode::Premultiplied
                                                       : from == AlphaMode::Premultiplied && to == AlphaMode::Straight};
  input.dropsAlpha = int{!describe(dst.format).hasAlpha()};
  if (from != AlphaMode::Independent) {
    input.black = sharesOfColour(dst, {});
  }
  if (input.multipliesAlpha != 0 && input.dropsAlpha != 0) {
    input.shape.colours.weights[3] = alphaWeightsOf(describe(src.format));
  }
  input.light.fromWeighed =
      int{input.relights != 0 && from != AlphaMode::Independent && kernels::readsAlpha(&input.shape)};
}

bool needsToMapFirst(const SourceKind& kind, const kernels::Input& input, const FrameSpec& dst) {
  // The narrow filters are defined on the colours of pixels, each with the chroma that covers it.
  const bool leavesYuv = isYuv(kind.spec) && !isYuv(dst) && kind.filter <= ResizeFilter::Nearest;
  return leavesYuv || input.multipliesAlpha != 0 || input.shape.mosaic != kernels::NoMosaic ||
         input.shape.interlaced != 0;
}

/// The source's colour components that have weight in those of the output.
int inputsOf(const kernels::ColourMap& colours, int outputs) {
  int inputs = 0;
  for (int row = 0; row < 3; ++row) {
    const Four weights = asArray(colours.weights[row]);
    for (std::size_t column = 0; column < 3 && kernels::hasComponent(outputs, row); ++column) {
      inputs |= weights[column] != 0 ? 1 << column : 0;
    }
  }
  return inputs;
}

/// If the map only reorders and scales components, this puts the source's in the output's order.
void orderLikeOutput(InputPlan& plan, int colourCount) {
  kernels::FrameShape& shape = plan.input.shape;
  std::array order = plan.order;
  for (int row = 0; row < colourCount; ++row) {
    const auto inputs = static_cast<unsigned>(inputsOf(shape.colours, 1 << row));
    if (!std::has_single_bit(inputs)) {
      return;
    }
    order[static_cast<std::size_t>(row)] = static_cast<std::size_t>(std::countr_zero(inputs));
  }
  if (!std::ranges::is_permutation(order, plan.order)) {
    return;
  }
  const kernels::FrameShape before = shape;
  for (std::size_t row = 0; row < 3; ++row) {
    const Four weights = asArray(before.colours.weights[row]);
    Four ordered{0, 0, 0, weights[3]};
    ordered[row] = weights[order[row]];
    shape.colours.weights[row] = asVector(ordered);
    shape.components[row] = before.components[order[row]];
  }
  plan.order = order;
  plan.input.mapping = kernels::MapEach;
}

void planPasses(kernels::Input& input, const SourceKind& kind, const FrameSpec& dst) {
  const bool subsampled = describe(dst.format).chroma.x == 2;
  const auto inputsFor = [&](int outputs, bool withAlpha) {
    const int mapped = input.relights != 0 ? int{kernels::ColourComponents} : outputs;
    int colours =
        input.mapping == kernels::MapFirst ? kernels::ColourComponents : inputsOf(input.shape.colours, mapped);
    colours |= (colours & kernels::ChromaComponents) != 0 ? kernels::ChromaComponents : kernels::FirstComponent;
    return colours | (withAlpha && kernels::readsAlpha(&input.shape) ? kernels::AlphaComponent : 0);
  };
  input.mainInputs = inputsFor(subsampled ? kernels::FirstComponent : kernels::ColourComponents, true);
  input.filter = input.chromaFilter = static_cast<int>(kind.filter);
  if (subsampled) {
    input.chromaInputs = inputsFor(kernels::ChromaComponents, input.multipliesAlpha != 0 || input.dividesAlpha != 0 ||
                                                                  input.light.fromWeighed != 0);
    if (kind.tensor) {
      // Two samples would leave out half of the pixels.
      input.chromaFilter = kind.filter == ResizeFilter::Bilinear ? kernels::ResizeTriangle : input.filter;
    } else {
      input.chromaOfPixels = int{!isYuv(kind.spec) && kind.filter <= ResizeFilter::Area};
    }
  }
  const kernels::ComponentShape& chroma = input.shape.components[1];
  if (input.mapping != kernels::MapFirst && (chroma.shiftX != 0 || chroma.step != input.shape.components[0].step)) {
    input.apart = kernels::ChromaComponents;
    input.siteX = sitesOf(kind.spec).x;
    input.siteY = sitesOf(kind.spec).y;
  }
}

/// Where chroma may be weighed apart from luma the void is the padding, since each plane then meets it by itself. Where
/// the light changes it is black, since the curves must not see it.
void planPadding(InputPlan& plan, const SourceKind& kind, const FrameSpec& dst) {
  kernels::Input& input = plan.input;
  input.padding = sharesOfColour(dst, std::bit_cast<Rgba>(kind.padding));
  Four values{};
  if (input.apart != 0 || (input.relights != 0 && input.mapping != kernels::MapFirst && isYuv(kind.spec))) {
    const PixelFormatInfo& info = describe(kind.spec.format);
    const Rgba colour = input.relights != 0 ? Rgba{} : std::bit_cast<Rgba>(kind.padding);
    const std::string letters = colourOrderOf(info);
    for (std::size_t index = 0; index < 3; ++index) {
      const char letter = letters[plan.order[index]];
      const double level = shareOfColour(kind.spec, letter, colour) * topLevelOf(info, letter);
      values[index] = static_cast<float>(std::ldexp(level, componentFor(info, letter).lowBit));
    }
  }
  input.voidValues = asVector(values);
  const Four black = asArray(input.black);
  Four outside = asArray(input.padding);
  for (std::size_t index = 0; index < 3; ++index) {
    if (input.dividesAlpha != 0) {
      outside[index] = black[index] + (outside[index] - black[index]) * input.padding.w;
    }
    if (input.mapping != kernels::MapFirst) {
      outside[index] -= kernels::mapColour(input.shape.colours.weights[index], values[0], values[1], values[2]);
    }
  }
  outside[3] -= input.shape.colours.weights[3].w;
  input.outside = asVector(outside);
}

bool passCanBlend(const kernels::Pass& pass, const kernels::Input& input) {
  const bool readsApart = (pass.inputs & input.apart) != 0;
  const bool hasTwoGrids = readsApart && (pass.inputs & ~input.apart) != 0 && input.shape.components[1].shiftX != 0;
  if (hasTwoGrids || pass.ofPixels || pass.filter > kernels::ResizeNearest) {
    return false;
  }
  const kernels::Axes axes = kernels::gridOf(&pass, &input, readsApart).axes;
  return pass.filter != kernels::ResizeArea || (kernels::areaReadsTwo(axes.across) && kernels::areaReadsTwo(axes.down));
}

}  // namespace

SourceKind kindOf(const FrameSpec& spec, const ResizeOptions& options) {
  return {{spec.format, 0, 0, spec.colour}, options.filter, std::bit_cast<Four>(options.padding), options.tone};
}

kernels::int2 sitesOf(const FrameSpec& spec) {
  const Subsampling chroma = describe(spec.format).chroma;
  return {int{chroma.x == 2 && spec.colour.siting == ChromaSiting::Centre},
          int{chroma.y == 2 && spec.colour.siting != ChromaSiting::TopLeft}};
}

ResampledOutput outputInto(const FrameRef& frame) {
  ResampledOutput output{withoutColours(frame), frame.spec};
  output.placing.siteX = sitesOf(frame.spec).x;
  output.placing.siteY = sitesOf(frame.spec).y;
  return output;
}

InputPlan planInput(const SourceKind& kind, const kernels::FrameShape& shape, const ResampledOutput& output,
                    MapsFirst mapsFirst) {
  FrameSpec dst = output.spec;
  dst.colour.matrix = (output.ownMatrix ? kind.spec : dst).colour.matrix;
  InputPlan plan{{}, {0, 1, 2, 3}};
  kernels::Input& input = plan.input;
  const bool fromFloats = kernels::holdsFloats(shape.cellType);
  const bool toFloats = kernels::holdsFloats(output.frame.shape.cellType);
  const bool relights = changesLight(dst.colour, kind.spec.colour);
  input.saturates = int{!fromFloats || !toFloats};
  input.shape = shape;
  input.shape.keepsFloats = int{fromFloats && (toFloats || kind.tensor)};
  if (relights) {
    input.relights = 1;
    input.light = planLight(dst, kind.spec, kind.tone, {toFloats, fromFloats});
    input.saturates = int{input.light.toUnbounded == 0};
    input.shape.keepsFloats = int{input.light.fromUnbounded != 0 || (fromFloats && kind.tensor)};
  }
  const FrameSpec mapped = relights ? signalsOf(dst) : dst;
  // A mosaic's saturated map is stretched for rounding its own means, which here are not yet results.
  const bool exact = kind.tensor || shape.mosaic != kernels::NoMosaic || relights;
  input.shape.colours = colourMapOf(kind.spec, mapped, exact ? MapResults::Unclamped : MapResults::Saturated);
  if (kind.tensor) {
    denormalise(input.shape.colours, *kind.tensor);
  }
  planAlpha(input, kind.spec, mapped);
  input.mapping = kernels::MapFirst;
  if (mapsFirst == MapsFirst::WhereNeeded && !needsToMapFirst(kind, input, dst)) {
    input.mapping = kernels::MapTogether;
    orderLikeOutput(plan, relights ? 3 : std::min(output.frame.shape.componentCount, 3));
  }
  planPasses(input, kind, dst);
  planPadding(plan, kind, relights ? mapped : output.spec);
  if (relights) {
    input.padding = sharesOfColour(output.spec, std::bit_cast<Rgba>(kind.padding));
  }
  return plan;
}

void describeRows(kernels::Picture& picture, const KernelFrame& frame, const ComponentOrder& order,
                  BufferListBuilder& buffers) {
  for (std::size_t index = 0; const std::size_t own : order) {
    const auto [buffer, offset] = buffers.add(frame.planes[own].memory.address);
    picture.buffers[index] = buffer;
    picture.topRows[index] = frame.shape.components[own].topRow + offset;
    picture.pitches[index++] = frame.shape.components[own].pitch;
  }
}

bool canBlend(const kernels::Input& input, const kernels::Axes& axes, const ResampledOutput& output) {
  const auto blends = [&](bool chroma) {
    return passCanBlend(kernels::passOf(&output.frame.shape, &output.placing, &input, axes, chroma), input);
  };
  // A mosaic's pixel is too much code to read sixteen times over.
  return input.shape.mosaic == kernels::NoMosaic && blends(false) && (input.chromaInputs == 0 || blends(true));
}

}  // namespace ferry::inline FERRY_ABI::detail
