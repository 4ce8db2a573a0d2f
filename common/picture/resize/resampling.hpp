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
  /// On the stream's device, and aligned to the elements.
  MemoryRef memory;
  /// The size of a picture, and the format whose components its channels are.
  FrameSpec spec;
  /// The strides, the element, the gain and the bias; the rest is filled in.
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
  /// All samples are bytes, and the output has no alpha.
  bool plain;
  Area dst;
  kernels::Target target;
  BufferList buffers;
};

/// Picture z is this one, in buffer z.
Status resampleAlike(Encoder& encoder, const ResamplingLaunch& launch, const kernels::Picture& picture);
Status resampleEach(Encoder& encoder, const ResamplingLaunch& launch, const Area& pictures);

}  // namespace ferry::inline FERRY_ABI::detail
