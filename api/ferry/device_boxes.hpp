#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <ferry/buffer.hpp>
#include <ferry/resize.hpp>

namespace ferry::inline FERRY_ABI {

/// What a box's four numbers are: x and y, and then those of the opposite corner or a width and a height.
enum class BoxNumbers : std::uint8_t { Corners, CornerAndSize, CentreAndSize };

/// A detector's output, where it lies. It is read in stream order.
struct DeviceBoxes {
  /// Box i starts at element `i * stride`.
  Buffer<const float> numbers{};
  /// The most boxes that there can be.
  std::size_t capacity = 0;
  /// Its first element says how many boxes there are, and is clamped from 0 to `capacity`. Without it, all count.
  std::optional<Buffer<const std::int32_t>> count{};
  std::size_t stride = 4;
  BoxNumbers meaning = BoxNumbers::Corners;
  /// For boxes in the coordinates of the detector's own input: what `mapPicture` gives for that.
  PictureMapping mapping{};
};

}  // namespace ferry::inline FERRY_ABI
