#pragma once

#include <cstddef>
#include <cstdint>

#include <ferry/frame.hpp>

namespace ferry::inline FERRY_ABI {

enum class ResizeFilter : std::uint8_t {
  /// Output pixel i is sampled at (i + 0.5) * source / output - 0.5, clamped: PyTorch's align_corners=False.
  Bilinear,
  /// Each source pixel counts by how much of it the output pixel covers. It aliases less than Bilinear when shrinking.
  Area,
};

enum class Fit : std::uint8_t {
  Stretch,
  /// Keeps the aspect ratio, centres the picture, and pads.
  Letterbox,
};

struct ResizeOptions {
  ResizeFilter filter = ResizeFilter::Bilinear;
  Fit fit = Fit::Stretch;
  Rgba padding{};
};

/// Resizes and converts a frame into another, in stream order. `toTensor` samples in the same way.
FERRY_API Status resize(const Frame& dst, const ConstFrame& src, Stream stream, const ResizeOptions& options = {});

/// Where a picture of that size lands in an output of the other: for mapping detections back.
FERRY_API Rect placePicture(std::size_t pictureWidth, std::size_t pictureHeight, std::size_t width, std::size_t height,
                            Fit fit);

}  // namespace ferry::inline FERRY_ABI
