#include "picture/orient/turn_planes.hpp"

#include <ferry/buffer2d.hpp>

#include "base/arithmetic.hpp"
#include "picture/orient/resite.kernel.h"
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

/// The quarters are along the source's rows and columns in memory.
Status resitePlane(Encoder& encoder, const PlaneTurn& plane, kernels::int2 quarters, const FrameSpec& spec) {
  const kernels::FrameShape shape = shapeOf(spec);
  const auto rowsIn = [](const Layout2D& layout, bool flipped) {
    const auto pitch = static_cast<long>(layout.pitchBytes);
    return flipped ? std::pair((static_cast<long>(layout.height) - 1) * pitch, -pitch) : std::pair(0L, pitch);
  };
  const auto [mirrorsAcross, mirrorsDown, transposes] = plane.turn;
  kernels::Resiting job{};
  std::tie(job.srcTopRow, job.srcPitch) = rowsIn(plane.src.layout, mirrorsDown != 0);
  std::tie(job.dstTopRow, job.dstPitch) = rowsIn(plane.dst.layout, transposes != 0 && mirrorsAcross != 0);
  job.across = nudgeBy(quarters.x);
  job.down = nudgeBy(mirrorsDown != 0 ? -quarters.y : quarters.y);
  job.width = static_cast<int>(plane.columns());
  job.height = static_cast<int>(plane.rows());
  job.mask = shape.components[1].mask;
  job.rounding = 8U << shape.components[1].lowBit;
  job.storing = mirrorsAcross != 0 ? kernels::StoresMirrored : kernels::StoresStraight;
  job.storing = transposes != 0 ? kernels::StoresTransposed : job.storing;
  const std::size_t addressBits = plane.dst.memory.address.offset | plane.dst.layout.pitchBytes |
                                  plane.src.memory.address.offset | plane.src.layout.pitchBytes |
                                  (job.storing == kernels::StoresMirrored ? plane.dst.layout.widthBytes : 0);
  job.aligned = int{addressBits % (kernels::ResitedSide * plane.texelBytes) == 0};
  const Range items = Range(divideRoundingUp<int>(job.width, kernels::ResitedSide),
                            divideRoundingUp<int>(job.height, kernels::ResitedSide))
                          .grouped(transposes != 0 ? GroupShape{8, 16} : GroupShape{32, 4});
  const auto run = [&](auto cellBytes) {
    return shape.components[1].step == 1
               ? enqueue<kernels::resiteChroma>(encoder, items, cellBytes, constant<1>, job, plane.dst, plane.src)
               : enqueue<kernels::resiteChroma>(encoder, items, cellBytes, constant<2>, job, plane.dst, plane.src);
  };
  return shape.cellType == kernels::CellByte ? run(constant<1>) : run(constant<2>);
}

/// Along the source's axes as they are seen.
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
  kernels::int2 quarters = quartersOfChroma(dst.spec, src.spec, turn);
  quarters.y = src.bottomUp ? -quarters.y : quarters.y;
  turn.mirrorsDown ^= int{src.bottomUp};
  (turn.transposes != 0 ? turn.mirrorsAcross : turn.mirrorsDown) ^= int{dst.bottomUp};
  for (std::size_t index = 0; index < info.planeCount(); ++index) {
    const PlaneTurn plane{dst.planes[index], src.planes[index], info.texelOf(index).bytes(), turn};
    const bool moves = info.subsamplingOf(index).x == 2 && (quarters.x != 0 || quarters.y != 0);
    FERRY_TRY(moves ? resitePlane(encoder, plane, quarters, src.spec) : moveTexels(encoder, plane));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
