#pragma once

#include <cstdint>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

/// What is to be done to a stored picture. The numbers are EXIF's, and the turns are clockwise.
enum class Orientation : std::uint8_t {
  Upright = 1,
  FlipHorizontal,
  Rotate180,
  FlipVertical,
  /// Mirrors in the diagonal from the top left corner.
  Transpose,
  Rotate90,
  /// Mirrors in the other diagonal.
  Transverse,
  Rotate270,
};

/// The spec of a frame once it has been turned: its size, and for Bayer its pattern.
FERRY_API FrameSpec orientedSpec(const FrameSpec& spec, Orientation orientation);

/// Turns or mirrors a whole frame into one of any format, at the size that `orientedSpec` gives, in stream order.
/// Within one format samples only move, but chroma is interpolated where it must be to stay over its luma.
FERRY_API Status orient(const Frame& dst, const ConstFrame& src, Orientation orientation, Stream stream,
                        const ToneOptions& tone = {});

}  // namespace ferry::inline FERRY_ABI
