#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <ferry/frame.hpp>
#include <ferry/orientation.hpp>

namespace ferry::inline FERRY_ABI {

/// docs/scaling.md says which to pick.
enum class ResizeFilter : std::uint8_t {
  /// Output pixel i is sampled at (i + 0.5) * source / output - 0.5, clamped: PyTorch's align_corners=False. It reads
  /// two pixels a side at any ratio, so it aliases when it shrinks.
  Bilinear,
  /// Each source pixel counts by how much of it the output pixel covers. It aliases less than Bilinear when it shrinks,
  /// and more than Bicubic.
  Area,
  /// The source pixel under the output pixel's centre: PyTorch's nearest-exact.
  Nearest,
  // These widen when they shrink, and are Pillow's BILINEAR, BICUBIC and LANCZOS.
  Triangle,
  Bicubic,
  Lanczos,
};

enum class Fit : std::uint8_t {
  Stretch,
  /// Keeps the aspect ratio, centres the picture, and pads.
  Letterbox,
  /// Keeps the aspect ratio, fills the place, and cuts off two opposite sides equally.
  Cover,
  /// A letterbox that pads only to the right or below.
  LetterboxTopLeft,
};

/// In pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
struct PointF {
  float x = 0;
  float y = 0;
};

struct RectF {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

/// How far a crop may reach past an edge of its frame.
inline constexpr std::size_t kMaxCropOverhang = 65536;

struct ResizeOptions {
  ResizeFilter filter = ResizeFilter::Bilinear;
  Fit fit = Fit::Stretch;
  Rgba padding{};
  /// The part of the source to take, to 1/65536 of a pixel. Outside the frame the source has the padding's colour. A
  /// pixel that the crop does not touch has no effect.
  std::optional<RectF> crop{};
  /// The part of the destination that the picture is fitted into. The rest is padding.
  std::optional<Rect> place{};
  /// It comes first: the crop, the fit and `mapPicture` all speak of the source as it is once it has been turned.
  Orientation orientation = Orientation::Upright;
  ToneOptions tone{};
};

/// Resizes and converts a frame into another, in one pass and in stream order. `toTensor` samples in the same way.
FERRY_API Status resize(const Frame& dst, const ConstFrame& src, Stream stream, const ResizeOptions& options = {});

/// Where a picture of that size lands in an output of the other. With Fit::Cover that is all of it.
FERRY_API Rect placePicture(std::size_t pictureWidth, std::size_t pictureHeight, std::size_t width, std::size_t height,
                            Fit fit);

/// Between the coordinates of a source and those of what it was resized to: for mapping detections back. Nothing is
/// clipped.
struct PictureMapping {
  /// The source's point at the output's top left corner.
  PointF origin{};
  /// Source pixels for each output pixel.
  PointF scale{1, 1};

  PointF pointInSource(PointF point) const { return {origin.x + point.x * scale.x, origin.y + point.y * scale.y}; }
  PointF pointInOutput(PointF point) const { return {(point.x - origin.x) / scale.x, (point.y - origin.y) / scale.y}; }
  RectF boxInSource(RectF box) const {
    const PointF corner = pointInSource({box.x, box.y});
    return {corner.x, corner.y, box.width * scale.x, box.height * scale.y};
  }
  RectF boxInOutput(RectF box) const {
    const PointF corner = pointInOutput({box.x, box.y});
    return {corner.x, corner.y, box.width / scale.x, box.height / scale.y};
  }
};

/// The mapping that `resize` and `toTensor` make from a picture of that size, as it is stored, to an output of the
/// other.
FERRY_API PotentialValue<PictureMapping> mapPicture(std::size_t pictureWidth, std::size_t pictureHeight,
                                                    std::size_t width, std::size_t height,
                                                    const ResizeOptions& options);

}  // namespace ferry::inline FERRY_ABI
