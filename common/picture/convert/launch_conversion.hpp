#pragma once

#include <span>

#include "picture/convert/plan_conversion.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// One pass of the kernel over frames on the stream's device.
struct ConversionLaunch {
  /// One of the frames may be in a surface, if `hasSurfaceBuild` says so.
  ConversionLaunch(const ConversionPlan& plan, const FrameRef& dstFrame, const FrameRef& srcFrame, RowSet rows);

  int reading;
  int writing;
  int surfaces = kernels::NoSurface;
  kernels::Conversion job;
  /// The one that is in a surface has no planes.
  KernelFrame dst;
  KernelFrame src;
  Area dstSurface{};
  Area srcSurface{};
};

/// The constants of one build of the kernel.
struct ConversionVariant {
  int width = 4;
  bool aligned = false;
  int reading = kernels::ReadNearest;
  int writing = kernels::WriteMean;
  int surfaces = kernels::NoSurface;
  int from = kernels::AnyLayout;
  int to = kernels::AnyLayout;
  /// For a pair, its RegisterLimit. Zero is none.
  int registers = 0;
  /// For a pair that only takes light from this curve to BT.1886's.
  int hdrCurve = kernels::CurveUnspecified;
};

/// In place of a variant's `reading` or `writing`: the kernel takes it as a value.
inline constexpr int kAnyStep = -1;

struct ConversionBuild {
  ConversionVariant variant;
  Status (*run)(Encoder& encoder, const ConversionLaunch& launch, const Range& range);
};

// The lists of convert_kernels.inst.
std::span<const ConversionBuild> pairBuilds();
std::span<const ConversionBuild> plainBuilds();
std::span<const ConversionBuild> filterBuilds();
std::span<const ConversionBuild> mosaicBuilds();
std::span<const ConversionBuild> lightBuilds();

/// Whether a build takes the plan with that frame in a surface. `surfaces` is FromSurface or ToSurface.
bool hasSurfaceBuild(const ConversionPlan& plan, int surfaces);

/// Runs the first build that suits.
Status convertByKernel(Encoder& encoder, ConversionLaunch& launch);

}  // namespace ferry::inline FERRY_ABI::detail
