#pragma once

// CUDA's handles for Ferry's objects, and Ferry's for CUDA's. Ownership never moves.

#include <cuda_runtime_api.h>

#include <ferry/backend/image.hpp>
#include <ferry/detail/native_handle.hpp>
#include <ferry/detail/native_pointers.hpp>
#include <ferry/ferry.hpp>

struct CUctx_st;

namespace ferry::inline FERRY_ABI {

/// A stale Stream gives CUDA's null stream.
class NativeStream : public detail::NativeHandle<cudaStream_t> {
  using NativeHandle::NativeHandle;
};

/// Valid while the Event lives. Do not record it again.
class NativeEvent : public detail::NativeHandle<cudaEvent_t> {
  using NativeHandle::NativeHandle;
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

/// The CUcontext that all of Ferry's work on the device is in. It is never released.
FERRY_API PotentialValue<CUctx_st*> primaryContext(Device device = {});

/// The stream must belong to the device's primary context. `destroy` the result before
/// destroying the stream.
FERRY_API PotentialValue<Stream> adoptStream(cudaStream_t stream, Device device = {});

/// The event must outlive the result, and not be recorded again before then.
FERRY_API PotentialValue<Event> adoptEvent(cudaEvent_t event, Device device = {});

/// A 2D array made with cudaArraySurfaceLoadStore. It must outlive the Surface and all work queued on that.
FERRY_API PotentialValue<Surface> adoptArray(cudaArray_t array, std::string_view name, Device device = {});

}  // namespace ferry::inline FERRY_ABI
