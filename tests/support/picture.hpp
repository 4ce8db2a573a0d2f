#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <ferry/convert.hpp>

// A reference for pixel formats and colour, in doubles, written from the formats' definitions and not from Ferry's
// table.
namespace ferry::test {

/// R, G, B and alpha, or Y, U, V and alpha.
using Pixel = std::array<double, 4>;

/// A frame on the host, with its planes packed.
struct Picture {
  explicit Picture(const FrameSpec& frameSpec);

  /// Calls `visit(component, x, y)` for each sample of every `rowStep`th row.
  void forEachSample(const std::function<void(std::size_t, std::size_t, std::size_t)>& visit,
                     std::size_t rowStep = 1) const;
  double topLevel() const;

  /// Components are Y, U, V, or R, G, B, alpha. Chroma has its own coordinates. A Bayer frame has only component 0.
  double level(std::size_t component, std::size_t x, std::size_t y) const;
  void setLevel(std::size_t component, std::size_t x, std::size_t y, double value);

  /// The colour of a pixel as R, G, B and alpha from 0 to 1, not clamped.
  Pixel colourAt(std::size_t x, std::size_t y, ChromaFilter filter = ChromaFilter::Nearest,
                 Subsampling keep = {}) const;

  FrameSpec spec;
  std::vector<std::uint8_t> bytes;
};

bool isYuv(PixelFormat format);
bool isGray(PixelFormat format);
bool isBayer(PixelFormat format);
Subsampling chromaOf(PixelFormat format);

/// Luma from 0 to 1.
double lumaOf(const Pixel& colour, ColourMatrix matrix);

using ColourAt = std::function<Pixel(std::size_t x, std::size_t y)>;

/// Describes the first sample that is not within `tolerance` levels of what those colours are in the picture's format,
/// or is empty. A level of a float is 1/65535.
std::string firstMismatch(const Picture& actual, const ColourAt& colourAt, double tolerance, ColourMatrix grayMatrix,
                          std::size_t rowStep = 1);

/// The same for a conversion.
std::string firstMismatch(const Picture& actual, const Picture& source, ChromaFilter filter, std::size_t rowStep = 1);

/// All that can be written.
std::vector<PixelFormat> outputFormats();

}  // namespace ferry::test
