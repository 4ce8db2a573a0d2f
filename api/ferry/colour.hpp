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

/// From a frame's signal to light. BT709 is as BT.1886 displays it, a power of 2.4, and serves BT.601 and SDR BT.2020
/// too. Linear is 1 at reference white. HLG is as a display of 1000 nits shows it.
enum class TransferFunction : std::uint8_t { Unspecified, BT709, SRGB, Linear, PQ, HLG };

/// All have a D65 white. BT.601 has one set for 625 lines (BT.470 BG) and one for 525 (SMPTE 170M).
enum class ColourPrimaries : std::uint8_t { Unspecified, BT709, BT601_625, BT601_525, BT2020, DisplayP3 };

/// What a frame's samples mean. RGB, Bayer and gray frames are always full range; a gray one's matrix says how it
/// is made from RGB. Light is converted only between two frames that both name their transfer function, and the gamut
/// only if both also name their primaries.
struct ColourTags {
  ColourMatrix matrix = ColourMatrix::BT709;
  ColourRange range = ColourRange::Limited;
  ChromaSiting siting = ChromaSiting::Left;
  AlphaMode alpha = AlphaMode::Independent;
  Scan scan = Scan::Progressive;
  TransferFunction transfer = TransferFunction::Unspecified;
  ColourPrimaries primaries = ColourPrimaries::Unspecified;

  bool operator==(const ColourTags&) const = default;
};

/// What becomes of light that is brighter than the destination can hold.
enum class ToneMap : std::uint8_t {
  /// BT.2390's curve, on the largest of red, green and blue. It rolls highlights off and keeps their hue.
  BT2390,
  Clip,
};

inline constexpr float kLeastNits = 48;
inline constexpr float kMostNits = 10000;

/// How light goes between HDR and SDR. Both figures are from kLeastNits to kMostNits.
struct ToneOptions {
  ToneMap map = ToneMap::BT2390;
  /// The brightest that a PQ source gets, such as its MaxCLL.
  float peakNits = 1000;
  /// Where SDR's white, and Linear's 1, lie in HDR.
  float whiteNits = 203;

  bool operator==(const ToneOptions&) const = default;
};

/// Each from 0 to 1.
struct Rgba {
  float red = 0;
  float green = 0;
  float blue = 0;
  float alpha = 1;
};

}  // namespace ferry::inline FERRY_ABI
