#pragma once

#include <cstdint>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI {

/// The weights of red, green and blue in luma. BT2020 is the form with non-constant luminance.
enum class ColourMatrix : std::uint8_t { BT601, BT709, BT2020 };

/// Limited is 16 to 235 for luma and 16 to 240 for chroma, shifted left for more than 8 bits.
enum class ColourRange : std::uint8_t { Limited, Full };

/// Where a subsampled chroma sample lies among its pixels: Left as in MPEG-2 and H.264, Centre as in JPEG, and TopLeft
/// as in BT.2020.
enum class ChromaSiting : std::uint8_t { Left, Centre, TopLeft };

/// What alpha has to do with the colour. Independent is a fourth channel that never touches it. Straight alpha weighs
/// the colour when it is resized, and premultiplied colour has been weighed already.
enum class AlphaMode : std::uint8_t { Independent, Straight, Premultiplied };

/// In an interlaced 4:2:0 frame the rows of chroma belong to the two fields in turn, so its height is a multiple of 4.
enum class Scan : std::uint8_t { Progressive, Interlaced };

/// What a frame's samples mean. RGB, Bayer and gray frames are always full range; a gray one's matrix says how it
/// is made from RGB. Transfer functions and primaries are passed through untouched.
struct ColourTags {
  ColourMatrix matrix = ColourMatrix::BT709;
  ColourRange range = ColourRange::Limited;
  ChromaSiting siting = ChromaSiting::Left;
  AlphaMode alpha = AlphaMode::Independent;
  Scan scan = Scan::Progressive;

  bool operator==(const ColourTags&) const = default;
};

/// Each from 0 to 1.
struct Rgba {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 1;
};

}  // namespace ferry::inline FERRY_ABI
