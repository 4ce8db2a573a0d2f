#include "picture/convert/launch_conversion.hpp"

#include <algorithm>
#include <vector>

#include "base/immortal.hpp"
#include "picture/samples/kernel_frames.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/submit/encoder.hpp"
#include "transfer/copy/chunks.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct AllBuilds : std::vector<ConversionBuild> {
  AllBuilds() {
    for (const std::span list : {pairBuilds(), plainBuilds(), filterBuilds(), mosaicBuilds(), lightBuilds()}) {
      insert(end(), list.begin(), list.end());
    }
  }
};

std::span<const ConversionBuild> conversionBuilds() { return immortal<AllBuilds>(); }

/// Makes each plane start at its top row, and leaves it only those rows.
void selectRows(KernelFrame& frame, RowSet rows) {
  for (std::size_t index = 0; index < kFramePointers; ++index) {
    kernels::ComponentShape& component = frame.shape.components[index];
    const long start = std::exchange(component.topRow, 0) + (rows == RowSet::BottomField ? component.pitch : 0);
    frame.planes[index].memory.address.offset += static_cast<std::size_t>(start);
    component.pitch *= rows == RowSet::All ? 1 : 2;
  }
  frame.shape.height /= rows == RowSet::All ? 1 : 2;
}

bool hasSteps(const ConversionVariant& variant, int reading, int writing, int surfaces) {
  const auto covers = [](int built, int wanted) { return built == kAnyStep || built == wanted; };
  return covers(variant.reading, reading) && covers(variant.writing, writing) && variant.surfaces == surfaces;
}

/// Whether the build has runs for both layouts.
bool hasLayouts(const ConversionVariant& variant, const kernels::Conversion& job, int reading, int writing) {
  if (variant.from != kernels::AnyLayout) {
    const bool hasCurves = variant.hdrCurve == kernels::CurveUnspecified ||
                           (variant.hdrCurve == job.light.from && job.light.to == kernels::CurveBt1886);
    return variant.from == job.from && variant.to == job.to && hasCurves;
  }
  const kernels::Steps steps{variant.width, variant.aligned, reading, writing, variant.surfaces};
  return kernels::canRead(kernels::layoutAt(job.from), steps) && kernels::canWrite(kernels::layoutAt(job.to), steps);
}

bool canHaveInterior(const kernels::Conversion& job, int writing) {
  return job.from != kernels::AnyLayout && job.to != kernels::AnyLayout &&
         (writing != kernels::WriteSited || job.alpha.change == kernels::AlphaKept);
}

/// Null if none has an interior for it.
const ConversionBuild* fastestBuildFor(const ConversionLaunch& launch, bool onGpu) {
  const kernels::Conversion& job = launch.job;
  if (!canHaveInterior(job, launch.writing) || !pitchesFitRuns(launch.dst) || !pitchesFitRuns(launch.src)) {
    return nullptr;
  }
  for (const ConversionBuild& build : conversionBuilds()) {
    const ConversionVariant& variant = build.variant;
    // A processor's OpenCL driver takes longer to compile a special build than that would ever save.
    if ((onGpu || (variant.from == kernels::AnyLayout && !variant.aligned)) &&
        hasSteps(variant, launch.reading, launch.writing, launch.surfaces) &&
        hasLayouts(variant, job, launch.reading, launch.writing) &&
        (!variant.aligned ||
         (hasAlignedRuns(launch.src, job.from, variant.width) && hasAlignedRuns(launch.dst, job.to, variant.width)))) {
      return &build;
    }
  }
  return nullptr;
}

/// One whose border takes any layouts.
const ConversionBuild& generalBuildFor(const ConversionLaunch& launch) {
  return *std::ranges::find_if(conversionBuilds(), [&](const ConversionBuild& build) {
    return build.variant.from == kernels::AnyLayout &&
           hasSteps(build.variant, launch.reading, launch.writing, launch.surfaces);
  });
}

/// The interior keeps whole rows between itself and each plane's first and last byte, since narrow runs may pass their
/// ends.
void placeInterior(kernels::Regions& regions, const ConversionLaunch& launch, int width) {
  const int reach = kernels::reachOf(launch.reading, launch.writing);
  const bool v210 = launch.job.from == kernels::LayoutV210 || launch.job.to == kernels::LayoutV210;
  const int wideStep = v210 ? 6 : 2;
  const bool wide = width > kernels::MaxNarrowWidth;
  const int step = wide ? wideStep : width;
  const int margin = roundUp(reach, wide ? wideStep : 2);
  const int ofNarrow = reach > 0 ? 4 : 2;
  const int rowsAround = wide ? roundUp(reach, 2) : ofNarrow;
  const kernels::FrameShape& frame = launch.dst.shape;
  if (frame.width >= kLeastWidthForRuns && frame.height >= 2 * rowsAround + 2) {
    regions.left = roundUp(reach, step);
    regions.right = (frame.width - margin) / step * step;
    regions.top = rowsAround;
    regions.bottom = (frame.height - rowsAround) / 2 * 2;
  }
}

/// About a third of the items that a large GPU has in flight. Large pixels keep its memory busy without any prefetch.
int itemsToLookAhead(const ConversionLaunch& launch) {
  constexpr int kItems = 50'000;
  constexpr int kLargePixelBytes = 6;
  const kernels::Layout layout = kernels::layoutAt(launch.job.from);
  const kernels::TexelShape texel = kernels::texelOf(layout, 0);
  const int fullPlanes = layout.shiftX == 0 ? kernels::planeCountOf(layout) : 1;
  return fullPlanes * texel.bytes < kLargePixelBytes * texel.pixels ? kItems : 0;
}

/// Fills the regions in. A `width` of zero leaves no interior.
Range coverFrame(ConversionLaunch& launch, int width) {
  kernels::Regions& regions = launch.job.regions;
  regions = {};
  regions.quadColumns = regions.itemsPerRow = (launch.dst.shape.paddedWidth + 1) / 2;
  regions.quadRows = regions.borderItemRows = (launch.dst.shape.height + 1) / 2;
  if (width > 0) {
    placeInterior(regions, launch, width);
  }
  const int innerRows = (regions.bottom - regions.top) / 2;
  if (innerRows > 0) {
    const int beside = regions.quadColumns - (regions.right - regions.left) / 2;
    regions.itemsPerRow = divideRoundingUp(regions.right, width);
    regions.lookAhead = 2 * (itemsToLookAhead(launch) / regions.itemsPerRow);
    regions.borderItemRows = divideRoundingUp((regions.quadRows - innerRows) * regions.quadColumns + innerRows * beside,
                                              regions.itemsPerRow);
  }
  const Range items(regions.itemsPerRow, regions.borderItemRows + innerRows);
  if (backend::kRunsOnHost) {
    return Range(1, items.y).grouped({1, 1});
  }
  if (launch.surfaces != kernels::NoSurface || items.x <= 8) {
    return items.grouped({8, 16});
  }
  // The items of a demosaic share rows with those above and below.
  return items.grouped(launch.reading == kernels::ReadBilinearMosaic ? GroupShape{16, 8} : GroupShape{32, 4});
}

}  // namespace

ConversionLaunch::ConversionLaunch(const ConversionPlan& plan, const FrameRef& dstFrame, const FrameRef& srcFrame,
                                   RowSet rows)
    : reading(plan.reading),
      writing(plan.writing),
      job(plan.job),
      dst(placed(plan.dst, dstFrame)),
      src(placed(plan.src, srcFrame)) {
  selectRows(dst, rows);
  selectRows(src, rows);
  if (const bool toSurface = isImage(dstFrame.planes[0]); toSurface || isImage(srcFrame.planes[0])) {
    KernelFrame& frame = toSurface ? dst : src;
    Area& surface = toSurface ? dstSurface : srcSurface;
    surface = std::exchange(frame.planes, {})[0];
    surfaces = toSurface ? kernels::ToSurface : kernels::FromSurface;
    job.surface.origin = originOf(surface);
    job.surface.movesRuns = int{backend::kMovesTexelRuns && job.surface.origin.xBytes % 16 == 0};
  }
}

bool hasSurfaceBuild(const ConversionPlan& plan, int surfaces) {
  const int layout = surfaces == kernels::ToSurface ? plan.job.to : plan.job.from;
  return layout == kernels::LayoutRgba && canHaveInterior(plan.job, plan.writing) &&
         std::ranges::any_of(conversionBuilds(), [&](const ConversionBuild& build) {
           return !build.variant.aligned && hasSteps(build.variant, plan.reading, plan.writing, surfaces) &&
                  hasLayouts(build.variant, plan.job, plan.reading, plan.writing);
         });
}

Status convertByKernel(Encoder& encoder, ConversionLaunch& launch) {
  const ConversionBuild* const fastest = fastestBuildFor(launch, deviceInfo(encoder.device()).capabilities.gpu);
  const Range items = coverFrame(launch, fastest != nullptr ? fastest->variant.width : 0);
  return (fastest != nullptr ? *fastest : generalBuildFor(launch)).run(encoder, launch, items);
}

}  // namespace ferry::inline FERRY_ABI::detail
