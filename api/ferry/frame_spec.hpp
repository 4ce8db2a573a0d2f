#pragma once

#include <cstddef>

#include <ferry/colour.hpp>
#include <ferry/geometry.hpp>
#include <ferry/pixel_format.hpp>

namespace ferry::inline FERRY_ABI {

inline constexpr std::size_t kMaxFrameSide = std::size_t{1} << 24U;

/// A frame apart from its memory.
struct FERRY_API FrameSpec {
  PixelFormat format = PixelFormat::RGBA;
  /// The visible size, in pixels. Odd sizes are fine.
  std::size_t width = 0;
  std::size_t height = 0;
  ColourTags colour{};

  /// A plane's rows, packed. Empty for a plane that the format lacks.
  Layout2D planeLayout(std::size_t plane) const;
  /// With its planes packed one after the other, as in a raw video file.
  std::size_t packedBytes() const;

  bool operator==(const FrameSpec&) const = default;
};

}  // namespace ferry::inline FERRY_ABI
