#include <algorithm>
#include <array>

#include "base/layout/area.hpp"
#include "picture/convert/conversion.hpp"
#include "picture/convert/demosaic.kernel.h"
#include "runtime/launch/enqueue.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using namespace kernels;

/// In place of a constant: the kernel takes it as a value.
constexpr int kAny = -1;

/// The constants of one build of the kernel.
struct Variant {
  int from = kAny;
  int to = kAny;
  int reading = ReadNearest;
  int srcAccess = AlignedRows;
  int dstAccess = AlignedRows;

  /// A GPU's stores are fast only while each item's make up at most 16 bytes of a row.
  constexpr int itemWidth() const {
    if (backend::kRunsOnHost) {
      return MaxItemWidth;
    }
    return to == WordQuads || dstAccess == SurfaceTexels ? 2 : 4;
  }
  constexpr int rowGap() const { return dstAccess == SurfaceChunks || dstAccess == SurfaceTexels ? 2 : 1; }
};

template <int Constant>
auto constantOr(int value) {
  if constexpr (Constant == kAny) {
    return value;
  } else {
    return constant<Constant>;
  }
}

/// Converts the columns from `firstX` up to `endX`.
template <Variant V>
Status run(Encoder& encoder, const ConversionPlan& plan, std::size_t firstX, std::size_t endX) {
  Conversion job = plan.job;
  job.firstX = static_cast<int>(firstX);
  const Range items(divideRoundingUp<std::size_t>(endX - firstX, V.itemWidth()),
                    roundUp<std::size_t>(plan.height, 2 * V.rowGap()) / 2);
  const KernelFrame& dst = plan.dst;
  const KernelFrame& src = plan.src;
  const bool onSurface = isImage(dst.plane(0)) || isImage(src.plane(0));
  const GroupShape onGpu = onSurface || items.x <= 8 ? GroupShape{8, 16} : GroupShape{32, 4};
  return enqueue<convertPixels>(encoder, items.grouped(backend::kRunsOnHost ? GroupShape{4, 2} : onGpu),
                                constant<V.itemWidth()>, constant<V.rowGap()>, constantOr<V.reading>(plan.reading),
                                constantOr<V.from>(src.layout()), constantOr<V.to>(dst.layout()), constant<V.srcAccess>,
                                constant<V.dstAccess>, job, dst.rows(0), dst.rows(1), dst.rows(2), dst.surface(0),
                                dst.surface(1), dst.surface(2), src.rows(0), src.rows(1), src.rows(2), src.surface(0),
                                src.surface(1), src.surface(2));
}

template <Variant V>
Status runDemosaic(Encoder& encoder, const ConversionPlan& plan, std::size_t /*firstX*/, std::size_t endX) {
  const Range items(endX / DemosaicSide, divideRoundingUp<std::size_t>(plan.height, DemosaicSide));
  constexpr bool kGreenFirst = V.from == BayerGreenFirst;
  constexpr int kChannels = V.to == kRgba ? 4 : 3;
  return enqueue<demosaic>(encoder, items.grouped({32, 4}), constant<kGreenFirst>, constant<kChannels>,
                           int{plan.job.colours.weights[0].x == 0}, plan.dst.rows(0), plan.src.rows(0));
}

struct Build {
  Variant variant;
  Status (*run)(Encoder&, const ConversionPlan&, std::size_t, std::size_t);
};

template <Variant V>
constexpr Build buildOf() {
  if constexpr (V.reading == ReadBayer && V.from != kAny) {
    return {V, runDemosaic<V>};
  } else {
    return {V, run<V>};
  }
}

template <Variant... Variants>
constexpr std::array<Build, sizeof...(Variants)> kBuilds{buildOf<Variants>()...};

#include "picture/convert/convert_kernels.inst"

/// Whether every span of items that wide can be reached in that way.
bool suits(int access, const KernelFrame& frame, const FrameShape& shape, std::size_t pixels, int itemWidth) {
  for (std::size_t plane = 0; plane < KernelFrame::kPlanes && shape.planes[plane].texels > 0; ++plane) {
    const Area& area = frame.plane(plane);
    const bool onSurface = isImage(area);
    const auto texels = static_cast<std::size_t>(shape.planes[plane].texels);
    const std::size_t spanBytes =
        area.layout.widthBytes / texels * static_cast<std::size_t>(itemWidth) / (texels < pixels ? 2 : 1);
    const std::size_t unit = std::min<std::size_t>(spanBytes & -spanBytes, 16);
    const bool aligned = rowsAreAligned(withLayout(area, {unit, area.layout.height, area.layout.pitchBytes}), unit);
    const std::array suited{!onSurface && aligned, onSurface && aligned && spanBytes == 16, onSurface, !onSurface,
                            true};
    if (!suited[static_cast<std::size_t>(access)]) {
      return false;
    }
  }
  return true;
}

bool suits(const Variant& variant, const ConversionPlan& plan) {
  const auto covers = [](int built, int wanted) { return built == kAny || built == wanted; };
  return covers(variant.from, plan.src.layout()) && covers(variant.to, plan.dst.layout()) &&
         covers(variant.reading, plan.reading) &&
         suits(variant.srcAccess, plan.src, plan.job.src, plan.width, variant.itemWidth()) &&
         suits(variant.dstAccess, plan.dst, plan.job.dst, plan.width, variant.itemWidth());
}

const Build* firstThatSuits(std::span<const Build> builds, const ConversionPlan& plan) {
  const auto build = std::ranges::find_if(builds, [&](const Build& one) { return suits(one.variant, plan); });
  return build != builds.end() ? &*build : nullptr;
}

}  // namespace

Status convertByKernel(Encoder& encoder, const ConversionPlan& plan, std::size_t firstX) {
  std::size_t done = firstX;
  if (const Build* fast = firstX == 0 ? firstThatSuits(fastBuilds(), plan) : nullptr) {
    const auto itemWidth = static_cast<std::size_t>(fast->variant.itemWidth());
    done = plan.width / itemWidth * itemWidth;
    FERRY_TRY(done > 0 ? fast->run(encoder, plan, 0, done) : Status::OK());
  }
  return done < plan.width ? firstThatSuits(generalBuilds(), plan)->run(encoder, plan, done, plan.width) : Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
