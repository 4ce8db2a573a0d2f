#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <ferry/buffer2d.hpp>
#include <ferry/frame.hpp>

// Warps by a matrix or a table. Positions here are OpenCV's: the centre of the first pixel is (0, 0).
namespace ferry::inline FERRY_ABI {

/// None of them widens, so a warp that shrinks by more than about 1.5 aliases. Bicubic is OpenCV's, with a = -0.75.
enum class WarpFilter : std::uint8_t { Nearest, Bilinear, Bicubic };

/// What lies outside the source. A position that is not finite, or is farther than kMaxWarpPosition from zero, always
/// gets the border's colour, or with Leave is left alone.
enum class Border : std::uint8_t {
  Colour,
  /// The nearest pixel: OpenCV's BORDER_REPLICATE.
  Clamp,
  /// The picture again, mirrored in its edge: OpenCV's BORDER_REFLECT.
  Mirror,
  /// For panoramas. It wraps across, and clamps down.
  WrapX,
  /// A sample whose position lies on no pixel of the source is not written. The others are as with Clamp.
  Leave,
};

inline constexpr float kMaxWarpPosition = 0x1p25F;

struct WarpOptions {
  WarpFilter filter = WarpFilter::Bilinear;
  Border border = Border::Colour;
  Rgba colour{};
  ToneOptions tone{};
};

/// OutputToSource is OpenCV's WARP_INVERSE_MAP.
enum class MatrixDirection : std::uint8_t { SourceToOutput, OutputToSource };

/// Two rows of three, which multiply the column (x, y, 1).
struct AffineMatrix {
  std::array<double, 6> rows{1, 0, 0, 0, 1, 0};
  MatrixDirection direction = MatrixDirection::SourceToOutput;
};

/// Three rows of three. The first two results are divided by the third.
struct PerspectiveMatrix {
  std::array<double, 9> rows{1, 0, 0, 0, 1, 0, 0, 0, 1};
  MatrixDirection direction = MatrixDirection::SourceToOutput;
};

/// As an element of OpenCV's CV_32FC2 maps.
struct alignas(8) SourcePosition {
  float x = 0;
  float y = 0;
};

/// In pixels of the output.
struct TableSpacing {
  float x = 1;
  float y = 1;
};

/// Where an output's pixels come from. It may have fewer entries than the output has pixels, and is then interpolated
/// bilinearly.
struct PositionTable {
  /// Rows of SourcePosition on the stream's device, aligned like them. They are read in stream order.
  ConstBuffer2D positions{};
  /// From one entry to the next. The first is for the output's first pixel, and the last must reach its last. Without
  /// a spacing the last is for exactly that.
  std::optional<TableSpacing> spacing{};
};

// Each of these samples a frame of any format into one of any format and size, in one pass and in stream order.

/// A singular matrix is an error.
FERRY_API Status warpAffine(const Frame& dst, const ConstFrame& src, const AffineMatrix& matrix, Stream stream,
                            const WarpOptions& options = {});
FERRY_API Status warpPerspective(const Frame& dst, const ConstFrame& src, const PerspectiveMatrix& matrix,
                                 Stream stream, const WarpOptions& options = {});
FERRY_API Status remap(const Frame& dst, const ConstFrame& src, const PositionTable& table, Stream stream,
                       const WarpOptions& options = {});

}  // namespace ferry::inline FERRY_ABI
