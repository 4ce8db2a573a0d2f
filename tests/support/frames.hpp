#pragma once

#include <deque>

#include "reference/picture.hpp"
#include "support/canvas.hpp"

namespace ferry::test {

/// Every sample has a valid value, but as a colour it may lie outside RGB.
Picture randomPicture(const FrameSpec& spec, Random& random);
UniqueFrame upload(const Picture& picture, FrameStorage storage = FrameStorage::Pitched);
Picture download(const ConstFrame& frame);

/// The colours go row by row; see `firstMismatch`.
void requireColours(const Picture& actual, const std::vector<Pixel>& colours, double tolerance,
                    ColourMatrix grayMatrix);
void requireConverted(const Picture& actual, const Picture& source, const ConvertOptions& options = kNoOptions);

/// A matrix, a range and a siting.
ColourTags randomTags(Random& random);
/// Through frames in device buffers.
Picture converted(const Picture& source, PixelFormat format, ColourTags tags = {},
                  const ConvertOptions& options = kNoOptions);
/// With each sample at `levelAt(component, x, y)`.
Picture pictureOf(const FrameSpec& spec, const std::function<double(std::size_t, std::size_t, std::size_t)>& levelAt);

/// A frame whose planes each lie somewhere inside a canvas of their own, so at any alignment and among guard bytes.
class PlacedFrame {
 public:
  /// Each plane takes one of the storages at random. A plane of three channels takes a Buffer2D in place of a Surface.
  PlacedFrame(const FrameSpec& spec, std::span<const Storage> storages, Random& random);

  const Frame& frame() const { return frame_; }
  /// Requires that nothing outside the frame has changed since it was made.
  void requireGuardsIntact();

 private:
  std::deque<Canvas> canvases_;
  std::vector<Rect> places_;
  Frame frame_;
};

}  // namespace ferry::test
