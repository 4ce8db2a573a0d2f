#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <ferry/convert.hpp>

#include "formats.hpp"

// A reference for colour, in doubles, written from the standards and not from Ferry's code.
namespace ferry::test {

/// R, G, B and alpha, or Y, U, V and alpha.
using Pixel = std::array<double, 4>;

/// What `convert` does when it is given no options.
inline constexpr ConvertOptions kNoOptions{ChromaFilter::Nearest, {Demosaic::Bilinear}};

/// A frame on the host, with its planes packed.
struct Picture {
  explicit Picture(const FrameSpec& frameSpec);

  /// Calls `visit(component, x, y)` for each sample; with a `rowStep`, for some of every so many rows.
  void forEachSample(const std::function<void(std::size_t, std::size_t, std::size_t)>& visit,
                     std::size_t rowStep = 1) const;
  /// A level of a float is 1/65535.
  double topLevel(std::size_t component = 0) const;

  /// See formats.hpp for the components.
  double level(std::size_t component, std::size_t x, std::size_t y) const;
  void setLevel(std::size_t component, std::size_t x, std::size_t y, double value);
  /// The level on a scale from 0 to 1, or for chroma from -0.5 to 0.5.
  double signal(std::size_t component, std::size_t x, std::size_t y) const;

  /// The colour of a pixel as R, G, B and alpha from 0 to 1, not clamped. Chroma is not interpolated along an axis on
  /// which it will `keep` its subsampling.
  Pixel colourAt(std::size_t x, std::size_t y, const ConvertOptions& options = kNoOptions, Subsampling keep = {}) const;

  /// Every other row of every plane, from row 0 or 1, with its chroma where that field has it.
  Picture field(std::size_t parity) const;

  FrameSpec spec;
  std::vector<std::uint8_t> bytes;
  /// Where a subsampled chroma sample lies, in pixels from the first that it covers.
  double siteX, siteY;
};

/// Luma from 0 to 1.
double lumaOf(const Pixel& colour, ColourMatrix matrix);

/// Between a colour and the signals of a format's components.
double signalOf(const FrameSpec& spec, std::size_t component, const Pixel& colour, ColourMatrix grayMatrix);
Pixel colourOf(const FrameSpec& spec, const Pixel& signals);
double levelOfSignal(const FrameSpec& spec, std::size_t component, double signal);

using ColourAt = std::function<Pixel(std::size_t x, std::size_t y)>;

/// Describes the first sample that is not within `tolerance` levels of what those colours are in the picture's format,
/// or is empty. Chroma is their mean. A half float may also be off by its own rounding.
std::string firstMismatch(const Picture& actual, const ColourAt& colourAt, double tolerance, ColourMatrix grayMatrix,
                          std::size_t rowStep = 1);

/// The same for a conversion.
std::string firstMismatch(const Picture& actual, const Picture& source, const ConvertOptions& options,
                          std::size_t rowStep = 1);

}  // namespace ferry::test
