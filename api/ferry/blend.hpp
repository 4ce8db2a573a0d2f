#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <ferry/buffer.hpp>
#include <ferry/device_boxes.hpp>
#include <ferry/frame.hpp>

// Pictures and rectangles over a frame, each over those before it, in stream order. They are mixed in the frame's own
// signal, and only the pixels under them, with those that share their chroma, are written.
namespace ferry::inline FERRY_ABI {

struct Layer {
  /// Of any format. Its alpha is straight unless it is tagged as premultiplied.
  ConstFrame frame{};
  /// Of its top left corner. What passes an edge is cut off.
  std::ptrdiff_t x = 0;
  std::ptrdiff_t y = 0;
  /// From 0 to 1.
  float opacity = 1;
  /// A gray frame of the layer's size, which multiplies the opacity.
  std::optional<ConstFrame> mask{};
  /// Whether what passes one side comes in at the other, as in a panorama. It is then no wider than the frame.
  bool wrapsInX = false;
};

/// In place. `tone` is for layers whose transfer function is not the frame's.
FERRY_API Status blend(const Frame& frame, const std::vector<Layer>& layers, Stream stream,
                       const ToneOptions& tone = {});

/// The same over a copy of the background, which has the destination's size and any format.
FERRY_API Status blendInto(const Frame& dst, const ConstFrame& background, const std::vector<Layer>& layers,
                           Stream stream, const ToneOptions& tone = {});

struct BoxStyle {
  /// Straight, and in the frame's own transfer function and primaries.
  Rgba colour{};
  /// Of the outline, which lies inside the box. It is rounded, to one pixel at least; zero fills the box.
  float thickness = 0;
};

/// Nine floats. The box's edges are rounded to whole pixels.
struct StyledBox {
  RectF box{};
  BoxStyle style{};
};

inline constexpr std::size_t kMaxRectangles = 65536;

/// They are read at the call. An empty box draws nothing.
FERRY_API Status drawRectangles(const Frame& frame, const std::vector<StyledBox>& rectangles, Stream stream);

/// Rectangles that the host has not seen. One whose box or thickness is not finite is not drawn. Colours are
/// clamped, and a NaN counts as 0.
struct DeviceRectangles {
  Buffer<const StyledBox> rectangles{};
  /// As in DeviceBoxes.
  std::optional<Buffer<const std::int32_t>> count{};
};

FERRY_API Status drawDeviceRectangles(const Frame& frame, const DeviceRectangles& rectangles, Stream stream);

/// A detector's boxes where they lie, all in one style.
FERRY_API Status drawBoxes(const Frame& frame, const DeviceBoxes& boxes, const BoxStyle& style, Stream stream);

}  // namespace ferry::inline FERRY_ABI
