#pragma once

// CUDA's handles for Ferry's objects, and Ferry's for CUDA's. Ownership never moves.

#include <cuda_runtime_api.h>

#include <ferry/backend/image.hpp>
#include <ferry/detail/native_pointers.hpp>
#include <ferry/ferry.hpp>

namespace ferry::inline FERRY_ABI {

/// A stale Stream gives CUDA's null stream.
class NativeStream {
 public:
  explicit NativeStream(cudaStream_t stream) : stream_(stream) {}

  cudaStream_t raw() const { return stream_; }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_;
};

/// Valid while the Event lives. Do not record it again.
class NativeEvent {
 public:
  explicit NativeEvent(cudaEvent_t event) : event_(event) {}

  cudaEvent_t raw() const { return event_; }
  operator cudaEvent_t() const { return event_; }

 private:
  cudaEvent_t event_;
};

/// An empty Surface gives null handles.
class NativeSurface {
 public:
  explicit NativeSurface(const backend::Image& image) : image_(image) {}

  /// Linear filtering and clamping, with coordinates in texels (a direction for a cubemap). It reads as floats.
  cudaTextureObject_t texture() const { return image_.linearTexture; }
  /// The same without filtering.
  cudaTextureObject_t nearestTexture() const { return image_.nearestTexture; }
  cudaSurfaceObject_t surface() const { return image_.surface; }
  /// For a texture object of your own, with other addressing.
  cudaArray_t array() const { return static_cast<cudaArray_t>(image_.array); }

 private:
  backend::Image image_;
};

/// The stream must belong to the device's primary context. `destroy` the result before
/// destroying the stream.
FERRY_API PotentialValue<Stream> adoptStream(cudaStream_t stream, Device device = {});

/// The event must outlive the result, and not be recorded again before then.
FERRY_API PotentialValue<Event> adoptEvent(cudaEvent_t event, Device device = {});

/// A 2D array made with cudaArraySurfaceLoadStore. It must outlive the Surface and all work queued on that.
FERRY_API PotentialValue<Surface> adoptArray(cudaArray_t array, std::string_view name, Device device = {});

}  // namespace ferry::inline FERRY_ABI
