#include <ferry/opengl.hpp>

#include "base/errors.hpp"
#include "interop/opengl/registration.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

Status notRegistered(std::string_view operation) {
  return detail::invalid("{}: the OpenGL object was never registered, or was moved from", operation);
}

/// Before mapping, which may lose the contents.
Status checkHoldsFrame(const detail::GLStorage& storage, const FrameSpec& spec) {
  FERRY_TRY(detail::checkSpec(spec));
  const PixelFormatInfo& info = describe(spec.format);
  if (storage.kind == detail::GLKind::Buffer) {
    return spec.packedBytes() <= storage.bytes() ? Status::OK()
                                                 : detail::invalid("it has {} bytes, and {} needs {}", storage.bytes(),
                                                                   detail::sizeAndFormat(spec), spec.packedBytes());
  }
  if (info.planeCount() != 1) {
    return detail::invalid("{} has {} planes; map a texture for each, and use Frame::wrapPlanes", info.name,
                           info.planeCount());
  }
  if (info.texelOf(0) != storage.format || spec.planeLayout(0).widthBytes != storage.shape().rowBytes()) {
    return detail::invalid("it has {} texels, which are not pixels of {}", storage.format.name(), info.name);
  }
  return Status::OK();
}

}  // namespace

void detail::GLObject::Unregister::operator()(GLRegistration* registration) const { delete registration; }

Status detail::GLObject::registerAs(GLKind kind, GLName object, const GLOptions& options) {
  FERRY_TRY_ASSIGN(auto registration, named("register", options.name, GLRegistration::create(kind, object, options)));
  registration_.reset(registration.release());
  return Status::OK();
}

PotentialValue<detail::Area> detail::GLObject::mapArea(Stream stream, GLAccess access) {
  return registration_ ? named("map", registration_->name(), registration_->map(stream, access)) : notRegistered("map");
}

PotentialValue<Frame> detail::GLObject::mapAsFrame(const FrameSpec& spec, Stream stream, GLAccess access) {
  if (!registration_) {
    return notRegistered("mapFrame");
  }
  const auto mapped = [&]() -> PotentialValue<FrameRef> {
    FERRY_TRY(checkHoldsFrame(registration_->storage(), spec));
    FERRY_TRY_ASSIGN(const Area area, registration_->map(stream, access));
    return frameOverMemory(spec, {area, area.memory.kind == MemoryKind::Image ? Sizing::Rows : Sizing::Bytes}, {});
  };
  return Access::make<Frame>(named("mapFrame", registration_->name(), mapped()));
}

Status detail::GLObject::unmap(Stream stream) {
  if (!registration_) {
    return notRegistered("unmap");
  }
  const Status unmapped = registration_->unmap(stream);
  return unmapped.ok() ? unmapped : named(fmt::format("unmap '{}'", registration_->name()), unmapped);
}

bool detail::GLObject::isMapped() const { return registration_ && registration_->isMapped(); }

bool detail::GLObject::isShared() const { return registration_ && registration_->isShared(); }

detail::Area detail::GLObject::extent() const {
  if (!registration_) {
    return {};
  }
  const backend::ImageShape shape = registration_->storage().shape();
  return {{}, {shape.rowBytes(), shape.height}, shape.format};
}

PotentialValue<GLTexture> GLTexture::create(GLName texture, const GLOptions& options) {
  GLTexture result;
  FERRY_TRY(result.registerAs(detail::GLKind::Texture, texture, options));
  return result;
}

PotentialValue<Surface> GLTexture::map(Stream stream, GLAccess access) {
  return detail::Access::make<Surface>(mapArea(stream, access));
}

PotentialValue<Frame> GLTexture::mapFrame(Stream stream, GLAccess access, PixelFormat format,
                                          const ColourTags& colour) {
  return mapAsFrame({format, width(), height(), colour}, stream, access);
}

PotentialValue<GLCubemap> GLCubemap::create(GLName texture, const GLOptions& options) {
  GLCubemap result;
  FERRY_TRY(result.registerAs(detail::GLKind::Cubemap, texture, options));
  return result;
}

PotentialValue<CubemapSurface> GLCubemap::map(Stream stream, GLAccess access) {
  return detail::Access::make<CubemapSurface>(mapArea(stream, access));
}

PotentialValue<GLBuffer> GLBuffer::create(GLName buffer, const GLOptions& options) {
  GLBuffer result;
  FERRY_TRY(result.registerAs(detail::GLKind::Buffer, buffer, options));
  return result;
}

PotentialValue<Buffer<std::byte>> GLBuffer::map(Stream stream, GLAccess access) {
  FERRY_TRY_ASSIGN(const detail::Area area, mapArea(stream, access));
  return detail::Access::make<Buffer<std::byte>>(detail::subRange(area.memory, 0, {}));
}

}  // namespace ferry::inline FERRY_ABI
