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
  NV24,
  Y210,
  I420A,
  I444AP16,
  V210,
  ARGB,
  ABGR,
  RGB0,
  BGR0,
  RGB565,
  X2RGB10,
  X2BGR10,
  RGB48,
  GBRPF32,
  RGBF16,
  RGBAF16,
  RGBF32,
  RGBAF32,
  BayerRGGB10,
  BayerBGGR10,
  BayerGRBG10,
  BayerGBRG10,
  BayerRGGB12,
  BayerBGGR12,
  BayerGRBG12,
  BayerGBRG12,
  BayerRGGB14,
  BayerBGGR14,
  BayerGRBG14,
  BayerGBRG14,
  BayerRGGB16,
  BayerBGGR16,
  BayerGRBG16,
  BayerGBRG16,
  I420P16,
};

enum class ColourModel : std::uint8_t { Gray, RGB, YUV, Bayer };

inline constexpr std::size_t kMaxPlanes = 4;

/// Pixels for each texel of a plane, across and down. Sizes round up.
struct Subsampling {
  std::size_t x = 1;
  std::size_t y = 1;

  bool operator==(const Subsampling&) const = default;
};

/// How a format's samples lie in a texel.
enum class Packing : std::uint8_t {
  /// Each is a number of the `sampleType`.
  WholeSamples,
  /// All are fields of one little-endian number, from its low end; `fieldBits` has their widths.
  BitFields,
  /// Three 10-bit fields in each 32-bit word, and rows padded to whole blocks of 48 pixels.
  V210,
};

struct FERRY_API PixelFormatInfo {
  PixelFormat format;
  /// FFmpeg's pix_fmt, where it has one.
  std::string_view name;
  ColourModel model;
  /// The samples of one texel of each plane, in the order of memory. X is padding. For Bayer, the 2x2 pattern
  /// instead.
  std::array<std::string_view, kMaxPlanes> planes;
  Subsampling chroma{};
  /// Words are little-endian.
  ChannelType sampleType = ChannelType::U8;
  /// Of the deepest component.
  int bits = 8;
  /// The unused bits below those, as in P010.
  int shift = 0;
  Packing packing = Packing::WholeSamples;
  std::array<int, 4> fieldBits{};

  std::size_t planeCount() const;
  /// It has three channels for RGB and its like, which no Surface has. A 32-bit number of fields counts as four bytes.
  TexelFormat texelOf(std::size_t plane) const;
  Subsampling subsamplingOf(std::size_t plane) const;
  bool hasAlpha() const;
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
