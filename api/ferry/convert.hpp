#pragma once

#include <concepts>
#include <cstdint>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

/// How chroma changes its number of samples.
enum class ChromaFilter : std::uint8_t {
  /// It goes up by repeating and down by averaging, whatever the sitings. Up and down again loses nothing.
  Nearest,
  /// It goes up, down and from one siting to another through a triangle, so colour stays over its luma.
  Bilinear,
};

enum class Demosaic : std::uint8_t {
  Bilinear,
  /// Malvar, He and Cutler's 5x5 filter, which leaves far less false colour along edges.
  Malvar,
};

/// Factors, each from 0 to 256.
struct WhiteBalance {
  float red = 1;
  float green = 1;
  float blue = 1;

  bool operator==(const WhiteBalance&) const = default;
};

/// How a Bayer source is read. Each sample has the black level taken off, is stretched so that the top level stays,
/// is multiplied by its white balance and is clipped. Then the mosaic is interpolated.
struct BayerOptions {
  Demosaic demosaic = Demosaic::Malvar;
  /// At the format's own depth, and below its top level.
  float blackLevel = 0;
  WhiteBalance whiteBalance{};

  bool operator==(const BayerOptions&) const = default;
};

struct ConvertOptions {
  ChromaFilter chroma = ChromaFilter::Bilinear;
  BayerOptions bayer{};
  ToneOptions tone{};

  bool operator==(const ConvertOptions&) const = default;
};

namespace detail {
FERRY_API Status convertWith(const Frame& dst, const ConstFrame& src, Stream stream, const ConvertOptions& options);
}  // namespace detail

/// Converts between two frames of one size, from the source's format and tags to the destination's, in stream order.
/// Each sample is within 1 of the exact value, and the same on every backend; docs/hdr.md has the bounds where the
/// transfer function or the primaries change.
///
/// Between buffers on the stream's device that is one pass and allocates nothing. docs/frames.md says which other
/// frames go through pooled device memory.
///
/// It is a template so that a last argument of `{}` still means the ChromaFilter below.
template <std::same_as<ConvertOptions> Options = ConvertOptions>
Status convert(const Frame& dst, const ConstFrame& src, Stream stream, const Options& options) {
  return detail::convertWith(dst, src, stream, options);
}

/// The same with that filter, and Demosaic::Bilinear.
FERRY_API Status convert(const Frame& dst, const ConstFrame& src, Stream stream,
                         ChromaFilter filter = ChromaFilter::Nearest);

}  // namespace ferry::inline FERRY_ABI
