#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <ferry/colour.hpp>
#include <ferry/potential_value.hpp>
#include <ferry/texel_format.hpp>

namespace ferry::inline FERRY_ABI {

/// `describe` says what each is, and docs/frames.md lists them.
enum class PixelFormat : std::uint8_t {
  Gray8,
  Gray10,
  Gray16,
  GrayF32,
  RGB,
  BGR,
  RGBA,
  BGRA,
  RGBA64,
  GBRP,
  NV12,
  NV21,
  I420,
  YV12,
  I422,
  I444,
  YUY2,
  UYVY,
  P010,
  P016,
  I420P10,
  I422P10,
  I444P10,
  I444P16,
  BayerRGGB,
  BayerBGGR,
  BayerGRBG,
  BayerGBRG,
  Gray12,
  GBRP10,
  GBRP16,
  NV16,
  P210,
  P216,
  I420P12,
  I422P12,
  I444P12,
  I422P16,
};

enum class ColourModel : std::uint8_t { Gray, RGB, YUV, Bayer };

inline constexpr std::size_t kMaxPlanes = 4;

/// Pixels for each texel of a plane, across and down. Sizes round up.
struct Subsampling {
  std::size_t x = 1;
  std::size_t y = 1;

  bool operator==(const Subsampling&) const = default;
};

struct FERRY_API PixelFormatInfo {
  PixelFormat format;
  /// FFmpeg's pix_fmt, where it has one.
  std::string_view name;
  ColourModel model;
  /// The samples of one texel of each plane, in the order of memory. For Bayer, the 2x2 pattern instead.
  std::array<std::string_view, kMaxPlanes> planes;
  Subsampling chroma{};
  /// Words are little-endian.
  ChannelType sampleType = ChannelType::U8;
  int bits = 8;
  /// The unused bits below those, as in P010.
  int shift = 0;

  std::size_t planeCount() const;
  /// It has three channels for RGB and BGR, which no Surface has.
  TexelFormat texelOf(std::size_t plane) const;
  Subsampling subsamplingOf(std::size_t plane) const;
  bool hasAlpha() const { return planes[0].ends_with('A'); }
};

/// Every format, in the order of PixelFormat.
FERRY_API std::span<const PixelFormatInfo> pixelFormats();

/// A value that is no PixelFormat has no planes.
FERRY_API const PixelFormatInfo& describe(PixelFormat format);

/// All that a format's name says.
struct FormatName {
  PixelFormat format;
  /// Full for FFmpeg's yuvj names. No other name gives a range.
  std::optional<ColourRange> range{};
};

/// In either case and with or without "le"; also "gray8", "i420", "yuy2", "uyvy", and "yuvj420p" and its like.
FERRY_API PotentialValue<FormatName> parseFormatName(std::string_view name);

/// The format alone. With a yuvj name the caller must tag the frame as full range.
FERRY_API PotentialValue<PixelFormat> parsePixelFormat(std::string_view name);

}  // namespace ferry::inline FERRY_ABI
