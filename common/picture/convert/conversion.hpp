#pragma once

#include <ferry/convert.hpp>

#include "base/layout/area.hpp"
#include "picture/convert/convert.kernel.h"
#include "picture/frame/frames.hpp"
#include "runtime/seam/native_kernels.hpp"

namespace ferry::inline FERRY_ABI::detail {

constexpr int layoutOf(int firstKind, int chromaKind, std::size_t rowsPerChromaRow) {
  return firstKind + chromaKind * kernels::ChromaPlanes + (rowsPerChromaRow == 2 ? kernels::HalfHeight : 0);
}

// A layout covers every order of its channels, so kNv12 is NV21 too, and kRgba is BGRA.
inline constexpr int kRgb = kernels::ByteTriples;
inline constexpr int kRgba = kernels::ByteQuads;
inline constexpr int kRgba64 = kernels::WordQuads;
inline constexpr int kYuy2 = kernels::Packed422;
inline constexpr int kNv12 = layoutOf(kernels::Bytes, kernels::HalvedBytePairs, 2);
inline constexpr int kI420 = layoutOf(kernels::Bytes, kernels::HalvedBytes, 2);
inline constexpr int kP010 = layoutOf(kernels::Words, kernels::HalvedWordPairs, 2);

/// One frame as the conversion kernel takes it.
class KernelFrame {
 public:
  /// Also fills in `shape`.
  KernelFrame(const FrameRef& frame, kernels::FrameShape& shape);

  int layout() const { return layout_; }
  const Area& plane(std::size_t index) const { return planes_[index]; }
  /// Each plane is one of these two, and the other is empty.
  const Area& rows(std::size_t index) const { return isImage(planes_[index]) ? kAbsent : planes_[index]; }
  const Area& surface(std::size_t index) const { return isImage(planes_[index]) ? planes_[index] : kAbsent; }

  static constexpr std::size_t kPlanes = 3;

 private:
  static constexpr Area kAbsent{};

  int layout_;
  std::array<Area, kPlanes> planes_;
};

/// All that the conversion kernel needs, but for the choice of its variant.
struct ConversionPlan {
  /// The frames are checked, of one size, not empty, and on one device.
  ConversionPlan(const FrameRef& dstFrame, const FrameRef& srcFrame, ChromaFilter filter);

  int reading = kernels::ReadNearest;
  std::size_t width;
  std::size_t height;
  kernels::Conversion job;
  KernelFrame dst;
  KernelFrame src;
};

/// The weights that `shareOf` takes, for one of the destination's colour components.
kernels::float4 kernelWeights(const FrameSpec& src, const FrameSpec& dst, char component);

/// Converts from the even column `firstX` on.
Status convertByKernel(Encoder& encoder, const ConversionPlan& plan, std::size_t firstX = 0);

/// The same for frames that lie anywhere.
Status enqueueConversion(Encoder& encoder, const FrameRef& dst, const FrameRef& src, ChromaFilter filter);

Status checkCanBeRead(const FrameSpec& spec);

}  // namespace ferry::inline FERRY_ABI::detail
