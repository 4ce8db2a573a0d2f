#include "picture/orient/turn_planes.hpp"

#include <ferry/buffer2d.hpp>

#include "base/arithmetic.hpp"
#include "picture/orient/turn_yuv.kernel.h"
#include "picture/resize/plan_input.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/launch/enqueue.hpp"
#include "transfer/raster/program.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// A plane on each side, with the turn between their rows as they lie in memory.
struct PlaneTurn {
  Area dst, src;
  std::size_t texelBytes;
  kernels::Turn turn;

  std::size_t columns() const { return src.layout.widthBytes / texelBytes; }
  std::size_t rows() const { return src.layout.height; }
};

Status moveTexels(Encoder& encoder, const PlaneTurn& plane) {
  const auto texelBytes = static_cast<std::int64_t>(plane.texelBytes);
  const auto pitch = static_cast<std::int64_t>(plane.src.layout.pitchBytes);
  const std::int64_t across = plane.turn.mirrorsAcross != 0 ? -texelBytes : texelBytes;
  const std::int64_t down = plane.turn.mirrorsDown != 0 ? -pitch : pitch;
  const std::size_t start = (across < 0 ? (plane.columns() - 1) * plane.texelBytes : 0) +
                            (down < 0 ? (plane.rows() - 1) * plane.src.layout.pitchBytes : 0);
  const bool transposes = plane.turn.transposes != 0;
  const Layout2D& to = plane.dst.layout;
  RasterJob job{.dst = {plane.dst}, .sources = {Access::make<ConstBuffer2D>(plane.src)}};
  job.regions.push_back({{to.height, to.widthBytes / plane.texelBytes, plane.texelBytes},
                         {0, {static_cast<std::int64_t>(to.pitchBytes), texelBytes, 1}},
                         {start, {transposes ? across : down, transposes ? down : across, 1}}});
  return enqueueOwnRaster(encoder, job);
}

/// How far the destination's chroma samples lie past the source's along one of the source's axes, in quarters of a
/// sample. Sites are as Axis counts them.
int quartersBetween(int dstSite, int srcSite, std::size_t pixels, bool mirrors) {
  // Counted from the other end, an odd number of pixels starts with half a sample.
  return (mirrors ? 2 - 2 * static_cast<int>(pixels % 2) - dstSite : dstSite) - srcSite;
}

kernels::Nudge nudgeBy(int quarters) { return {quarters < 0 ? -1 : 1, std::abs(quarters)}; }

KernelFrame flippedIf(bool flips, FrameRef frame) {
  frame.bottomUp = frame.bottomUp != flips;
  return withoutColours(frame);
}

/// The quarters are along the source's axes.
kernels::Resiting resitingOf(const KernelFrame& dst, const KernelFrame& src, kernels::Turn turn,
                             kernels::int2 quarters) {
  const kernels::ComponentShape& chroma = src.shape.components[1];
  const bool ofBytes = src.shape.cellType == kernels::CellByte;
  kernels::Resiting job{};
  job.across = nudgeBy(quarters.x);
  job.down = nudgeBy(turn.mirrorsDown != 0 ? -quarters.y : quarters.y);
  job.width = (src.shape.width + 1) / 2;
  job.height = (src.shape.height + chroma.shiftY) >> chroma.shiftY;
  job.mask = chroma.mask;
  job.rounding = 8U << chroma.lowBit;
  job.storing = turn.mirrorsAcross != 0 ? kernels::StoresMirrored : kernels::StoresStraight;
  job.storing = turn.transposes != 0 ? kernels::StoresTransposed : job.storing;
  const std::size_t addressBits = addressBitsOf(dst) | addressBitsOf(src);
  job.aligned = int{addressBits % std::size_t(kernels::ResitedSide * chroma.step * (ofBytes ? 1 : 2)) == 0 &&
                    (job.storing != kernels::StoresMirrored || job.width % kernels::ResitedSide == 0)};
  // A launch less is worth a third of a GPU's time. A processor's raster is faster.
  job.withLuma = int{!backend::kRunsOnHost && ofBytes && chroma.shiftY != 0 &&
                     (addressBits | std::size_t(src.shape.width | src.shape.height)) % kernels::TurnedLumaSide == 0};
  return job;
}

/// Says whether it has turned the luma too.
PotentialValue<bool> resiteChroma(Encoder& encoder, const FrameRef& dst, const FrameRef& src, kernels::Turn turn,
                                  kernels::int2 quarters) {
  const KernelFrame to = flippedIf(turn.transposes != 0 && turn.mirrorsAcross != 0, dst);
  const KernelFrame from = flippedIf(turn.mirrorsDown != 0, src);
  const kernels::Resiting job = resitingOf(to, from, turn, quarters);
  const Range items = Range(divideRoundingUp<int>(job.width, kernels::ResitedSide),
                            divideRoundingUp<int>(job.height, kernels::ResitedSide))
                          .grouped(turn.transposes != 0 ? GroupShape{8, 16} : GroupShape{32, 4});
  const auto run = [&](auto cellBytes) {
    return from.shape.components[1].step == 1
               ? enqueue<kernels::turnYuv>(encoder, items, cellBytes, constant<1>, job, to, from)
               : enqueue<kernels::turnYuv>(encoder, items, cellBytes, constant<2>, job, to, from);
  };
  FERRY_TRY(from.shape.cellType == kernels::CellByte ? run(constant<1>) : run(constant<2>));
  return job.withLuma != 0;
}

kernels::int2 quartersOfChroma(const FrameSpec& dst, const FrameSpec& src, kernels::Turn turn) {
  const Subsampling chroma = describe(src.format).chroma;
  const kernels::int2 from = sitesOf(src);
  const kernels::int2 to = turn.transposes != 0 ? kernels::int2{sitesOf(dst).y, sitesOf(dst).x} : sitesOf(dst);
  return {chroma.x == 2 ? quartersBetween(to.x, from.x, src.width, turn.mirrorsAcross != 0) : 0,
          chroma.y == 2 ? quartersBetween(to.y, from.y, src.height, turn.mirrorsDown != 0) : 0};
}

}  // namespace

bool hasTurnablePlanes(const FrameSpec& spec, kernels::Turn turn) {
  const PixelFormatInfo& info = describe(spec.format);
  return !hasInterlacedChroma(spec) && (info.chroma.x == 1 || info.planeCount() > 1) &&
         (turn.transposes == 0 || info.chroma.x == info.chroma.y);
}

Status turnPlanes(Encoder& encoder, const FrameRef& dst, const FrameRef& src, kernels::Turn turn) {
  const PixelFormatInfo& info = describe(src.spec.format);
  const kernels::int2 quarters = quartersOfChroma(dst.spec, src.spec, turn);
  const bool resites = quarters.x != 0 || quarters.y != 0;
  FERRY_TRY_ASSIGN(const bool hasLuma, resites ? resiteChroma(encoder, dst, src, turn, quarters) : false);
  turn.mirrorsDown ^= int{src.bottomUp};
  (turn.transposes != 0 ? turn.mirrorsAcross : turn.mirrorsDown) ^= int{dst.bottomUp};
  for (std::size_t index = hasLuma ? 1 : 0; index < info.planeCount(); ++index) {
    if (!resites || info.subsamplingOf(index).x == 1) {
      FERRY_TRY(moveTexels(encoder, {dst.planes[index], src.planes[index], info.texelOf(index).bytes(), turn}));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
