#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stitch/camera.hpp"
#include "stitch/stored_picture.hpp"
#include "stitch/view.kernel.h"

namespace tools {

using FloatColour = ferry::kernels::float4;
/// For each camera, a factor for its red, green and blue.
using Gains = ferry::Buffer<const float>;
/// The buffer that holds every camera's picture.
using Pictures = ferry::Buffer<const unsigned char>;

struct PlacedCamera {
  Calibration calibration;
  /// Among the Pictures.
  PackedFrame frame;
};

/// The tables of a kernel's Bearings.
struct Bearings {
  static ferry::PotentialValue<Bearings> create(std::size_t width, std::size_t height);

  ferry::UniqueBuffer<ferry::kernels::float2> columns, rows;
};

/// What a kernel needs to see the cameras at the pixels of a panorama of one size. A camera that is finer than the
/// panorama would alias, so it is seen through a shrunken copy.
class Views {
 public:
  static ferry::PotentialValue<Views> create(std::span<const PlacedCamera> cameras, std::size_t width,
                                             std::size_t height);

  /// Makes a frame's shrunken copies, if any are needed.
  ferry::Status shrink(Pictures uploaded, ferry::Stream stream) const;

  ferry::Buffer<const ferry::kernels::CameraView> cameras() const { return cameras_.borrow(); }
  int count() const { return static_cast<int>(cameras_->numElements()); }
  Pictures shrunken() const { return shrunken_.borrow(); }
  ferry::Buffer<const ferry::kernels::float2> columns() const { return bearings_.columns.borrow(); }
  ferry::Buffer<const ferry::kernels::float2> rows() const { return bearings_.rows.borrow(); }

 private:
  struct Shrinking {
    PackedFrame from, to;
  };

  ferry::UniqueBuffer<ferry::kernels::CameraView> cameras_;
  ferry::UniqueBuffer<unsigned char> shrunken_;
  std::vector<Shrinking> shrinkings_;
  Bearings bearings_;
};

}  // namespace tools
