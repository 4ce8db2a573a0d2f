#include "interop/opengl/registration.hpp"

#include <ferry/copy.hpp>
#include <ferry/owners.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/memory/surfaces.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Calls `copy(onDevice, inHost)` for each face, or once.
template <typename Copy>
Status forEachFace(const GLStorage& storage, const Area& area, HostBuffer<std::byte> host, const Copy& copy) {
  if (storage.kind == GLKind::Buffer) {
    return copy(Access::make<Buffer<std::byte>>(area.memory), host);
  }
  const std::size_t faceBytes = area.layout.widthBytes * storage.height;
  for (std::size_t face = 0; face * faceBytes < storage.bytes(); ++face) {
    const Rect rows{0, face * storage.height, storage.width, storage.height};
    FERRY_TRY(copy(Access::make<SurfaceView>(subRect(area, rows, storage.format.bytes())),
                   host.createSubBuffer(face * faceBytes, faceBytes)));
  }
  return Status::OK();
}

}  // namespace

PotentialValue<std::unique_ptr<GLRegistration>> GLRegistration::create(GLKind kind, GLName object,
                                                                       const GLOptions& options) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int device, options.device.index());
  FERRY_TRY_ASSIGN(const gl::Functions* const functions, gl::ofCurrentContext());
  FERRY_TRY_ASSIGN(const GLStorage storage, GLStorage::inspect(*functions, kind, object));
  FERRY_TRY(kind == GLKind::Buffer ? Status::OK() : checkImageShape(storage.shape(), deviceInfo(device)));
  backend::GLResource* resource = nullptr;
  // CUDA does not list sRGB among the formats that it shares.
  if (options.sharing == GLSharing::Best && !storage.isSrgb && deviceInfo(device).capabilities.openGLSharing) {
    FERRY_TRY_ASSIGN(resource, backend::registerGL(device, kind, object));
  }
  return std::make_unique<GLRegistration>(storage, options.name, device, resource);
}

GLRegistration::~GLRegistration() {
  if (isForkedChild()) {
    static_cast<void>(resource_.release());  // NOLINT(bugprone-unused-return-value): it is the parent's.
  } else if (mapping_) {
    // A stream that is gone may still be working.
    if (!Encoder::open(mapping_->stream).ok() && Device(device_).synchronize().ok()) {
      mapping_->stream = Stream::getDefault(Device(device_));
    }
    static_cast<void>(unmap(mapping_->stream));
    dropMapping();
  }
}

PotentialValue<const gl::Functions*> GLRegistration::checkUnchanged() const {
  FERRY_TRY_ASSIGN(const gl::Functions* const functions, gl::ofCurrentContext());
  FERRY_TRY_ASSIGN(const GLStorage now, GLStorage::inspect(*functions, storage_.kind, storage_.object));
  if (now != storage_) {
    return invalid("its size or format has changed since it was registered; register it again");
  }
  return functions;
}

Area GLRegistration::lend(Address address) const {
  const backend::ImageShape shape = storage_.shape();
  const bool isImage = storage_.kind != GLKind::Buffer;
  const MemoryRef memory{.address = address,
                         .bytes = storage_.bytes(),
                         .kind = isImage ? MemoryKind::Image : MemoryKind::Device,
                         .device = device_};
  return {listLeased(memory, name_, {}, isImage ? shape : backend::ImageShape{}),
          {shape.rowBytes(), shape.rows()},
          shape.format};
}

Status GLRegistration::mapInPlace(Encoder& encoder, Mapping& mapping) const {
  Address address;
  FERRY_TRY(encoder.submit([&](backend::StreamObject* stream) {
    FERRY_TRY_ASSIGN(address, backend::mapGL(stream, resource_.get(), mapping.access, storage_.shape()));
    return Status::OK();
  }));
  mapping.lent =
      storage_.kind == GLKind::Buffer ? lend(address) : adoptImage(address, storage_.shape(), name_, device_);
  return Status::OK();
}

Status GLRegistration::mapCopy(const gl::Functions& functions, Mapping& mapping) const {
  FERRY_TRY_ASSIGN(const Allocator allocator, Allocator::open(Device(device_)));
  if (storage_.kind == GLKind::Buffer) {
    FERRY_TRY_ASSIGN(mapping.copy.memory,
                     allocator.allocate({.kind = MemoryKind::Device, .bytes = storage_.bytes()}, name_));
  } else {
    FERRY_TRY_ASSIGN(mapping.copy, allocateImage(allocator, storage_.shape(), name_));
  }
  mapping.lent = lend(mapping.copy.memory.address);
  if (mapping.access == GLAccess::Write) {
    return Status::OK();
  }
  FERRY_TRY_ASSIGN(const auto host, uniqueHostBuffer<std::byte>(storage_.bytes(), name_));
  storage_.read(functions, host->hostPtr());
  return forEachFace(storage_, mapping.copy, host.borrow(), [&](const auto& onDevice, const auto& inHost) {
    return memcpyAsync(onDevice, inHost, mapping.stream);
  });
}

PotentialValue<Area> GLRegistration::map(Stream stream, GLAccess access) {
  FERRY_TRY_ASSIGN(Encoder encoder, Encoder::open(stream));
  FERRY_TRY(encoder.checkLiveFor("work with OpenGL"));
  if (mapping_) {
    return invalid("it is mapped already");
  }
  if (access > GLAccess::ReadWrite) {
    return invalid("{} is no GLAccess", static_cast<int>(access));
  }
  if (encoder.device() != device_) {
    return invalid("it is registered on device {}, and the stream is on device {}", device_, encoder.device());
  }
  FERRY_TRY_ASSIGN(const gl::Functions* const functions, checkUnchanged());
  Mapping& mapping = mapping_.emplace(Mapping{stream, access});
  if (Status mapped = isShared() ? mapInPlace(encoder, mapping) : mapCopy(*functions, mapping); !mapped.ok()) {
    dropMapping();
    return mapped;
  }
  return mapping.lent;
}

Status GLRegistration::writeBack(const Mapping& mapping) const {
  FERRY_TRY_ASSIGN(const gl::Functions* const functions, checkUnchanged());
  FERRY_TRY_ASSIGN(const auto host, uniqueHostBuffer<std::byte>(storage_.bytes(), name_));
  FERRY_TRY(forEachFace(storage_, mapping.copy, host.borrow(), [&](const auto& onDevice, const auto& inHost) {
    return memcpyAsync(inHost, onDevice, mapping.stream);
  }));
  FERRY_TRY(mapping.stream.synchronize());
  storage_.write(*functions, host->hostPtr());
  return Status::OK();
}

Status GLRegistration::unmap(Stream stream) {
  if (!mapping_) {
    return invalid("it is not mapped");
  }
  if (stream != mapping_->stream) {
    return invalid("it was mapped on another stream");
  }
  FERRY_TRY_ASSIGN(Encoder encoder, Encoder::open(stream));
  FERRY_TRY(encoder.checkLiveFor("work with OpenGL"));
  FERRY_TRY(gl::ofCurrentContext());
  if (isShared()) {
    FERRY_TRY(encoder.submit([&](backend::StreamObject* native) { return backend::unmapGL(native, resource_.get()); }));
  } else if (mapping_->access != GLAccess::Read) {
    FERRY_TRY(writeBack(*mapping_));
  }
  dropMapping();
  return Status::OK();
}

void GLRegistration::dropMapping() {
  if (const std::optional<Mapping> mapping = std::exchange(mapping_, {})) {
    static_cast<void>(release(mapping->lent.memory));
    static_cast<void>(release(mapping->copy.memory));
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
