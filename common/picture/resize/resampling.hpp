#pragma once

#include <span>

#include <ferry/detail/kernel_call.hpp>
#include <ferry/resize.hpp>

#include "picture/frame/frames.hpp"
#include "picture/resize/resize.kernel.h"

namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// A checked frame, and a rectangle inside it that is not empty.
struct Cutout {
  FrameRef frame;
  Rect rect;
};

/// Where resampled pictures go.
struct ResampledOutput {
  /// The first picture, on the stream's device. It has a sample of each component for each pixel.
  KernelFrame frame;
  /// The size of a picture, and the format and tags that say what its components mean.
  FrameSpec spec;
  /// The padding is filled in.
  kernels::Target target{};
  /// Whether gray is made from RGB with each picture's own matrix, and not the spec's.
  bool ownMatrix = false;
};

Status checkResizeOptions(const ResizeOptions& options);

Status enqueueResampling(Encoder& encoder, ResampledOutput output, std::span<const Cutout> cutouts,
                         const ResizeOptions& options);

/// All but the pictures of one launch.
struct ResamplingLaunch {
  Range range;
  ResizeFilter filter;
  /// As `Sampled` in the kernel says.
  bool plain;
  KernelFrame dst;
  kernels::Target target;
  BufferList buffers;
};

/// Picture z is this one, in buffer z.
Status resampleAlike(Encoder& encoder, const ResamplingLaunch& launch, const kernels::Picture& picture);
Status resampleEach(Encoder& encoder, const ResamplingLaunch& launch, const Area& pictures);

}  // namespace ferry::inline FERRY_ABI::detail
