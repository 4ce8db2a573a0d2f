#include "base/immortal.hpp"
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

/// What every call would else work out from the format's row of the table.
struct Packing {
  int layout;
  int lumaShift;
  int sampleShift;
  std::array<std::uint32_t, KernelFrame::kPlanes> texelBytes;
};

struct Packings : std::vector<Packing> {
  Packings() {
    for (const PixelFormatInfo& info : pixelFormats()) {
      const auto bytes = [&](std::size_t plane) { return static_cast<std::uint32_t>(info.texelOf(plane).bytes()); };
      push_back({.layout = layoutOf(kindOf(info, 0), kindOf(info, 1), info.chroma.y),
                 .lumaShift = info.planes[0].starts_with('U') ? 8 : 0,
                 .sampleShift = info.shift,
                 .texelBytes = {bytes(0), bytes(1), bytes(2)}});
    }
  }
};

const Packing& packingOf(PixelFormat format) { return immortal<Packings>()[static_cast<std::size_t>(format)]; }

Area asKernelPlane(const Area& plane) { return isImage(plane) ? backend::asRowsIfLinear(plane) : plane; }

kernels::PlaneShape shapeOf(const Area& plane, std::uint32_t texelBytes) {
  if (texelBytes == 0) {
    return {};
  }
  return {isImage(plane) ? kernels::SurfaceTexels : kernels::AnyRows,
          static_cast<int>(static_cast<std::uint32_t>(plane.layout.widthBytes) / texelBytes),
          static_cast<int>(plane.layout.height), isImage(plane) ? originOf(plane) : kernels::TexelRun{}};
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

KernelFrame::KernelFrame(const FrameRef& frame, kernels::FrameShape& shape)
    : layout_(packingOf(frame.spec.format).layout),
      planes_{asKernelPlane(frame.planes[0]), asKernelPlane(frame.planes[1]), asKernelPlane(frame.planes[2])} {
  const Packing& packing = packingOf(frame.spec.format);
  shape.lumaShift = packing.lumaShift;
  shape.sampleShift = packing.sampleShift;
  for (std::size_t index = 0; index < kPlanes; ++index) {
    shape.planes[index] = shapeOf(planes_[index], packing.texelBytes[index]);
  }
}

ConversionPlan::ConversionPlan(const FrameRef& dstFrame, const FrameRef& srcFrame, ChromaFilter filter)
    : width(dstFrame.spec.width), height(dstFrame.spec.height), job{}, dst(dstFrame, job.dst), src(srcFrame, job.src) {
  const PixelFormatInfo& from = describe(srcFrame.spec.format);
  const PixelFormatInfo& to = describe(dstFrame.spec.format);
  job.colours = recolouringOf(srcFrame.spec, dstFrame.spec);

  const bool gainsChroma =
      to.model != ColourModel::Gray && (from.chroma.x > to.chroma.x || from.chroma.y > to.chroma.y);
  if (from.model == ColourModel::Bayer) {
    reading = kernels::ReadBayer;
  } else if (filter == ChromaFilter::Bilinear && gainsChroma) {
    const ChromaSiting siting = srcFrame.spec.colour.siting;
    reading = kernels::ReadSmooth;
    job.chroma = {weightsAlong(from.chroma.x, to.chroma.x, siting == ChromaSiting::Centre),
                  from.chroma.y == 1 ? kernels::float2{1, 1}
                                     : weightsAlong(from.chroma.y, to.chroma.y, siting != ChromaSiting::TopLeft)};
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
