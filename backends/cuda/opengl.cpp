#include "runtime/seam/opengl.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/errors.hpp"
#include "image.hpp"
#include "stream.hpp"

// From <cuda_gl_interop.h>, which would need OpenGL's headers.
extern "C" {
cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned capacity, int list);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, unsigned image, unsigned target,
                                        unsigned flags);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, unsigned buffer, unsigned flags);
}

namespace ferry::inline FERRY_ABI::backend {

struct GLResource {
  cudaGraphicsResource_t native;
  detail::GLKind kind;
  int device;
};

namespace {

Status checkContextIsOn(int device) {
  constexpr int kAllOfTheContext = 1;
  std::array<int, 8> devices{};
  unsigned count = 0;
  const bool onCuda = FERRY_CUDA(cudaGLGetDevices, &count, devices.data(), devices.size(), kAllOfTheContext).ok();
  if (onCuda &&
      std::ranges::count(std::span(devices).first(std::min<std::size_t>(count, devices.size())), device) > 0) {
    return Status::OK();
  }
  return detail::invalid("the OpenGL context is on {}, not on device {}; move one, or ask for GLSharing::ThroughHost",
                         onCuda && count > 0 ? fmt::format("device {}", devices[0]) : "none of CUDA's GPUs", device);
}

PotentialValue<Address> addressOfMapped(const GLResource& resource, const ImageShape& shape) {
  if (resource.kind == detail::GLKind::Buffer) {
    void* memory = nullptr;
    std::size_t bytes = 0;
    FERRY_TRY(FERRY_CUDA(cudaGraphicsResourceGetMappedPointer, &memory, &bytes, resource.native));
    return Address::of(memory);
  }
  cudaArray_t array = nullptr;
  if (resource.kind == detail::GLKind::Cubemap) {
    // A sub-resource would be one face.
    cudaMipmappedArray_t levels = nullptr;
    FERRY_TRY(FERRY_CUDA(cudaGraphicsResourceGetMappedMipmappedArray, &levels, resource.native));
    FERRY_TRY(FERRY_CUDA(cudaGetMipmappedArrayLevel, &array, levels, 0));
  } else {
    FERRY_TRY(FERRY_CUDA(cudaGraphicsSubResourceGetMappedArray, &array, resource.native, 0, 0));
  }
  return borrowArray(resource.device, array, shape);
}

}  // namespace

PotentialValue<GLResource*> registerGL(int device, detail::GLKind kind, GLName object) {
  constexpr unsigned kTexture2D = 0x0DE1;
  constexpr unsigned kCubemap = 0x8513;
  FERRY_ON_DEVICE(device);
  FERRY_TRY(checkContextIsOn(device));
  cudaGraphicsResource_t native = nullptr;
  FERRY_TRY(kind == detail::GLKind::Buffer
                ? FERRY_CUDA(cudaGraphicsGLRegisterBuffer, &native, object, cudaGraphicsRegisterFlagsNone)
                : FERRY_CUDA(cudaGraphicsGLRegisterImage, &native, object,
                             kind == detail::GLKind::Cubemap ? kCubemap : kTexture2D,
                             cudaGraphicsRegisterFlagsSurfaceLoadStore));
  return new GLResource{native, kind, device};
}

void unregisterGL(GLResource* resource) {
  const DeviceScope scope(resource->device);
  static_cast<void>(FERRY_CUDA(cudaGraphicsUnregisterResource, resource->native));
  delete resource;
}

PotentialValue<Address> mapGL(StreamObject* stream, GLResource* resource, GLAccess access, const ImageShape& shape) {
  constexpr std::array kFlags{cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard, cudaGraphicsMapFlagsNone};
  // Discarding a texture would take its other levels too.
  if (access == GLAccess::Write && resource->kind != detail::GLKind::Buffer) {
    access = GLAccess::ReadWrite;
  }
  FERRY_ON_STREAM(stream);
  FERRY_TRY(FERRY_CUDA(cudaGraphicsResourceSetMapFlags, resource->native, kFlags[static_cast<std::size_t>(access)]));
  FERRY_TRY(FERRY_CUDA(cudaGraphicsMapResources, 1, &resource->native, stream->native));
  PotentialValue<Address> address = addressOfMapped(*resource, shape);
  if (!address.ok()) {
    static_cast<void>(FERRY_CUDA(cudaGraphicsUnmapResources, 1, &resource->native, stream->native));
  }
  return address;
}

Status unmapGL(StreamObject* stream, GLResource* resource) {
  FERRY_ON_STREAM(stream);
  return FERRY_CUDA(cudaGraphicsUnmapResources, 1, &resource->native, stream->native);
}

}  // namespace ferry::inline FERRY_ABI::backend
