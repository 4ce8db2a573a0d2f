#pragma once

#include <span>

#include <ferry/warp.hpp>

#include "picture/resize/plan_input.hpp"
#include "picture/warp/positions.kernel.h"

// Warps, for Ferry's other operations. All arguments are checked, and no frame is empty.
namespace ferry::inline FERRY_ABI::detail {

class Encoder;

/// How a warp finds its positions. The filter and the border are filled in later.
struct Placing {
  kernels::Warp warp{};
  /// Rows of float pairs on the stream's device, or empty.
  Area table{};
};

struct WarpedPicture {
  /// It may lie anywhere.
  FrameRef frame;
  kernels::Homography matrix{};
  /// Its place in the output.
  std::size_t slot = 0;
};

/// The pictures have one format and the same tags. Several take affine matrices, and a border of a colour.
Status enqueueWarps(Encoder& encoder, const ResampledOutput& output, std::span<const WarpedPicture> pictures,
                    const Placing& placing, const WarpOptions& options);

/// The destination may lie anywhere.
Status warpInto(Encoder& encoder, const FrameRef& dst, const WarpedPicture& picture, const Placing& placing,
                const WarpOptions& options);

}  // namespace ferry::inline FERRY_ABI::detail
