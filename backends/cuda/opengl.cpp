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
  /// The driver maps a cubemap only as six separate faces, so they are copied to and from one of Ferry's own.
  Address cubemap{};
  GLAccess access = GLAccess::Read;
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

enum class FaceCopy : bool { FromOpenGL, ToOpenGL };

Status copyFaces(cudaStream_t stream, const GLResource& resource, FaceCopy way) {
  const auto& own = *static_cast<const Image*>(resource.cubemap.object);
  const auto side = static_cast<std::size_t>(own.width);
  for (unsigned face = 0; face < kCubeFaces; ++face) {
    cudaMemcpy3DParms copy{};
    FERRY_TRY(FERRY_CUDA(cudaGraphicsSubResourceGetMappedArray, &copy.srcArray, resource.native, face, 0));
    copy.dstArray = static_cast<cudaArray_t>(own.array);
    copy.dstPos.z = face;
    copy.extent = {side, side, 1};
    copy.kind = cudaMemcpyDeviceToDevice;
    if (way == FaceCopy::ToOpenGL) {
      std::swap(copy.srcArray, copy.dstArray);
      std::swap(copy.srcPos, copy.dstPos);
    }
    FERRY_TRY(FERRY_CUDA(cudaMemcpy3DAsync, &copy, stream));
  }
  return Status::OK();
}

PotentialValue<Address> addressOfMapped(cudaStream_t stream, GLResource& resource, const ImageShape& shape) {
  if (resource.kind == detail::GLKind::Buffer) {
    void* memory = nullptr;
    std::size_t bytes = 0;
    FERRY_TRY(FERRY_CUDA(cudaGraphicsResourceGetMappedPointer, &memory, &bytes, resource.native));
    return Address::of(memory);
  }
  cudaArray_t array = nullptr;
  if (resource.kind == detail::GLKind::Cubemap) {
    if (resource.cubemap.object == nullptr) {
      FERRY_TRY_ASSIGN(resource.cubemap, allocateImage(resource.device, shape));
    }
    FERRY_TRY(resource.access == GLAccess::Write ? Status::OK() : copyFaces(stream, resource, FaceCopy::FromOpenGL));
    array = static_cast<cudaArray_t>(static_cast<const Image*>(resource.cubemap.object)->array);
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
  if (resource->cubemap.object != nullptr) {
    freeImage(resource->device, resource->cubemap);
  }
  delete resource;
}

PotentialValue<Address> mapGL(StreamObject* stream, GLResource* resource, GLAccess access, const ImageShape& shape) {
  constexpr std::array kFlags{cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard, cudaGraphicsMapFlagsNone};
  resource->access = access;
  // Discarding a texture would take its other levels too.
  if (access == GLAccess::Write && resource->kind != detail::GLKind::Buffer) {
    access = GLAccess::ReadWrite;
  }
  FERRY_ON_STREAM(stream);
  FERRY_TRY(FERRY_CUDA(cudaGraphicsResourceSetMapFlags, resource->native, kFlags[static_cast<std::size_t>(access)]));
  FERRY_TRY(FERRY_CUDA(cudaGraphicsMapResources, 1, &resource->native, stream->native));
  PotentialValue<Address> address = addressOfMapped(stream->native, *resource, shape);
  if (!address.ok()) {
    static_cast<void>(FERRY_CUDA(cudaGraphicsUnmapResources, 1, &resource->native, stream->native));
  }
  return address;
}

Status unmapGL(StreamObject* stream, GLResource* resource) {
  FERRY_ON_STREAM(stream);
  if (resource->kind == detail::GLKind::Cubemap && resource->access != GLAccess::Read) {
    FERRY_TRY(copyFaces(stream->native, *resource, FaceCopy::ToOpenGL));
  }
  return FERRY_CUDA(cudaGraphicsUnmapResources, 1, &resource->native, stream->native);
}

}  // namespace ferry::inline FERRY_ABI::backend
