#pragma once

#include <vector>

#include "stitch/layers.kernel.h"
#include "stitch/views.hpp"

namespace tools {

using ferry::kernels::BandLayers;

/// The pyramids of a multi-band blend; see bands.kernel.h. They start at a small size, since all finer bands change
/// cameras at the same sharp seam.
class Bands {
 public:
  /// For a panorama of that width.
  static ferry::PotentialValue<Bands> create(std::span<const PlacedCamera> cameras, std::size_t width);

  /// Works out the corrections for a frame.
  ferry::Status update(Pictures uploaded, Gains gains, ferry::Stream stream) const;

  /// For each camera: what to add to its colour, and its share of the finest band.
  ferry::Buffer<const FloatColour> corrections() const { return levels_.front().rebuilt.samples.borrow(); }
  BandLayers layers() const { return levels_.front().layers; }

 private:
  /// Kernels take the buffer, and filters the frame that lies in it.
  template <typename Sample>
  struct Stack {
    ferry::UniqueBuffer<Sample> samples;
    ferry::Frame frame;

    ferry::Status alloc(ferry::PixelFormat format, const BandLayers& layers, int count);
  };

  struct Level {
    BandLayers layers{};
    Stack<FloatColour> differences, rebuilt;
    Stack<float> seams;
  };

  ferry::Status analyse(Pictures uploaded, Gains gains, ferry::Stream stream) const;
  ferry::Status rebuild(ferry::Stream stream) const;

  Views views_;
  /// The finest is first.
  std::vector<Level> levels_;
};

}  // namespace tools
