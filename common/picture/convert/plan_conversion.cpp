#include "picture/colour/colour_maths.hpp"
#include "picture/convert/conversion.hpp"
#include "runtime/seam/core.hpp"
#include "transfer/copy/chunks.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

int kindOf(const PixelFormatInfo& info, std::size_t plane) {
  using namespace kernels;
  const TexelFormat texel = info.texelOf(plane);
  const bool words = texel.type == ChannelType::U16;
  const bool halved = info.subsamplingOf(plane).x == 2;
  if (plane >= info.planeCount()) {
    return NoPlane;
  }
  if (info.model == ColourModel::Bayer) {
    return info.planes[0].starts_with('G') ? BayerGreenFirst : BayerColourFirst;
  }
  if (texel.type == ChannelType::F32) {
    return Floats;
  }
  // By the number of channels.
  constexpr std::array kFull{std::array{NoPlane, Bytes, NoPlane, ByteTriples, ByteQuads},
                             std::array{NoPlane, Words, NoPlane, NoPlane, WordQuads}};
  constexpr std::array kHalved{std::array{NoPlane, HalvedBytes, HalvedBytePairs, NoPlane, Packed422},
                               std::array{NoPlane, HalvedWords, HalvedWordPairs, NoPlane, NoPlane}};
  return (halved ? kHalved : kFull)[words ? 1 : 0][static_cast<std::size_t>(texel.channels)];
}

KernelFrame kernelFrameOf(const FrameRef& frame, kernels::FrameShape& shape) {
  const PixelFormatInfo& info = describe(frame.spec.format);
  KernelFrame result{layoutOf(kindOf(info, 0), kindOf(info, 1), info.chroma.y)};
  shape.lumaShift = info.planes[0].starts_with('U') ? 8 : 0;
  shape.sampleShift = info.shift;
  for (std::size_t plane = 0; plane < info.planeCount(); ++plane) {
    const Area area = backend::asRowsIfLinear(frame.planes[plane]);
    (isImage(area) ? result.surfaces : result.rows)[plane] = area;
    shape.planes[plane] = {isImage(area) ? kernels::SurfaceTexels : kernels::AnyRows,
                           static_cast<int>(area.layout.widthBytes / info.texelOf(plane).bytes()),
                           static_cast<int>(area.layout.height), isImage(area) ? originOf(area) : kernels::TexelRun{}};
  }
  return result;
}

/// Along an axis where the destination has as few samples, they are taken as they are.
kernels::float2 weightsAlong(std::size_t srcStep, std::size_t dstStep, bool centred) {
  if (srcStep <= dstStep) {
    return {0, 0};
  }
  return centred ? kernels::float2{0.25F, 0.25F} : kernels::float2{0, 0.5F};
}

kernels::Recolouring computeRecolouring(const FrameSpec& src, const FrameSpec& dst) {
  const PixelFormatInfo& to = describe(dst.format);
  kernels::Recolouring colours{};
  const std::string components = componentsOf(to);
  for (std::size_t index = 0; index < components.size(); ++index) {
    colours.weights[index] = kernelWeights(src, dst, components[index]);
  }
  colours.topLevel = static_cast<float>(topLevel(to));
  colours.alphaGain = static_cast<float>(topLevel(to) / topLevel(describe(src.format)));
  return colours;
}

/// Working the weights out takes a quarter of a call's time, and a program converts between few kinds of frame.
const kernels::Recolouring& recolouringOf(const FrameSpec& src, const FrameSpec& dst) {
  struct Known {
    std::optional<std::pair<FrameSpec, FrameSpec>> kinds;
    kernels::Recolouring colours;
  };
  thread_local std::array<Known, 16> recent{};
  const std::pair kinds(FrameSpec{src.format, 0, 0, src.colour}, FrameSpec{dst.format, 0, 0, dst.colour});
  Known& known =
      recent[(static_cast<std::size_t>(src.format) * 5 + static_cast<std::size_t>(dst.format)) % recent.size()];
  if (known.kinds != kinds) {
    known = {kinds, computeRecolouring(src, dst)};
  }
  return known.colours;
}

}  // namespace

kernels::float4 kernelWeights(const FrameSpec& src, const FrameSpec& dst, char component) {
  // A float has no rounding to a level that would make white exact, so white is made to saturate.
  const double excess = describe(dst.format).sampleType == ChannelType::F32 ? 1 + 0x1p-22 : 1;
  const AffineRow row = componentFrom(src, dst, component);
  const auto weight = [&](std::size_t index) { return static_cast<float>(row[index] * excess); };
  return {weight(0), weight(1), weight(2), weight(3)};
}

ConversionPlan planConversion(const FrameRef& dst, const FrameRef& src, ChromaFilter filter) {
  const PixelFormatInfo& from = describe(src.spec.format);
  const PixelFormatInfo& to = describe(dst.spec.format);
  ConversionPlan plan{.width = dst.spec.width, .height = dst.spec.height, .dst = {}, .src = {}};
  plan.dst = kernelFrameOf(dst, plan.job.dst);
  plan.src = kernelFrameOf(src, plan.job.src);

  plan.job.colours = recolouringOf(src.spec, dst.spec);

  const bool gainsChroma =
      to.model != ColourModel::Gray && (from.chroma.x > to.chroma.x || from.chroma.y > to.chroma.y);
  if (from.model == ColourModel::Bayer) {
    plan.reading = kernels::ReadBayer;
  } else if (filter == ChromaFilter::Bilinear && gainsChroma) {
    const ChromaSiting siting = src.spec.colour.siting;
    plan.reading = kernels::ReadSmooth;
    plan.job.chroma = {weightsAlong(from.chroma.x, to.chroma.x, siting == ChromaSiting::Centre),
                       from.chroma.y == 1 ? kernels::float2{1, 1}
                                          : weightsAlong(from.chroma.y, to.chroma.y, siting != ChromaSiting::TopLeft)};
  }
  return plan;
}

}  // namespace ferry::inline FERRY_ABI::detail
