#pragma once

#include "stitch/views.hpp"

namespace tools {

/// Evens out the cameras' gains, all on the device; see exposure.kernel.h.
class Exposure {
 public:
  static ferry::PotentialValue<Exposure> create(std::size_t cameras);

  /// Moves each camera's gain towards what this frame asks for. Frames must come in order, and the
  /// views must have shrunk the frame.
  ferry::Status update(ferry::Buffer<float> gains, const Views& views, Pictures uploaded, ferry::Stream stream) const;

 private:
  /// The directions in which the cameras are compared.
  Bearings bearings_;
  ferry::UniqueBuffer<ferry::kernels::ushort2> probes_;
  ferry::UniqueBuffer<ferry::kernels::float2> overlaps_, histories_;
};

}  // namespace tools
