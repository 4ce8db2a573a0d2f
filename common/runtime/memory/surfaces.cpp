#include "runtime/memory/surfaces.hpp"

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status checkImageShape(const backend::ImageShape& shape, const DeviceInfo& device) {
  const TexelFormat format = shape.format;
  if (format.channels != 1 && format.channels != 2 && format.channels != 4) {
    return invalid("a texel has 1, 2 or 4 channels, not {}", format.channels);
  }
  if (format.type > ChannelType::F32) {
    return invalid("{} is no channel type", static_cast<int>(format.type));
  }
  if (device.limits.maxSurfaceWidth == 0 || (format.type == ChannelType::F16 && !device.capabilities.halfFloats)) {
    return failure(ErrType::UnsupportedAction, "{} has no {} surfaces", device.name, format.name());
  }
  const DeviceLimits& limits = device.limits;
  const std::size_t maxWidth = shape.cubemap ? limits.maxCubemapLength : limits.maxSurfaceWidth;
  const std::size_t maxHeight = shape.cubemap ? limits.maxCubemapLength : limits.maxSurfaceHeight;
  if (shape.width > maxWidth || shape.height > maxHeight) {
    return invalid("{}x{} texels exceed the device's limit of {}x{}", shape.width, shape.height, maxWidth, maxHeight);
  }
  return Status::OK();
}

PotentialValue<Area> allocateImage(const Allocator& allocator, const backend::ImageShape& shape,
                                   std::string_view name) {
  FERRY_TRY(checkImageShape(shape, deviceInfo(allocator.device())));
  const BlockSpec spec{.kind = MemoryKind::Image, .bytes = shape.rowBytes() * shape.rows(), .image = shape};
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocator.allocate(spec, name));
  return Area{memory, {shape.rowBytes(), shape.rows()}, shape.format};
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::Area;

template <typename Owner>
PotentialValue<Owner> allocateOwner(const backend::ImageShape& shape, std::string_view name,
                                    const detail::AllocationSite& site) {
  const auto allocate = [&](const detail::Allocator& allocator) { return allocateImage(allocator, shape, name); };
  PotentialValue<Owner> owner =
      Access::make<Owner>(allocateAt(site, shape.cubemap ? "CubemapSurface" : "Surface", name, allocate));
  if (owner.ok() && site.stream) {
    owner.ref().releaseOn(*site.stream);
  }
  return owner;
}

}  // namespace

std::string TexelFormat::name() const {
  const bool isFloat = type == ChannelType::F16 || type == ChannelType::F32;
  return fmt::format("{}{}{}", std::string_view("RGBA").substr(0, static_cast<std::size_t>(channels)),
                     channelBytes() * 8, isFloat ? "F" : "");
}

detail::ImageOwner::~ImageOwner() {
  const auto releaseOnStream = [&](Stream stream) { return releaseAsync(ref_.memory, stream); };
  if (*this && !releasedOn(releaseStream_, releaseOnStream)) {
    static_cast<void>(release(ref_.memory));
  }
}

PotentialValue<Surface> Surface::allocate(std::size_t width, std::size_t height, TexelFormat format,
                                          std::string_view name, Device device) {
  return allocateOwner<Surface>({width, height, format, false}, name, device);
}

PotentialValue<Surface> Surface::allocateAsync(std::size_t width, std::size_t height, TexelFormat format,
                                               std::string_view name, Stream stream) {
  return allocateOwner<Surface>({width, height, format, false}, name, stream);
}

PotentialValue<CubemapSurface> CubemapSurface::allocate(std::size_t length, TexelFormat format, std::string_view name,
                                                        Device device) {
  return allocateOwner<CubemapSurface>({length, length, format, true}, name, device);
}

PotentialValue<CubemapSurface> CubemapSurface::allocateAsync(std::size_t length, TexelFormat format,
                                                             std::string_view name, Stream stream) {
  return allocateOwner<CubemapSurface>({length, length, format, true}, name, stream);
}

Area CubemapSurface::faceArea(CubeFace face) const {
  const Rect rows{0, static_cast<std::size_t>(face) * length(), length(), length()};
  return detail::subRect(Access::ref(*this), rows, format().bytes());
}

}  // namespace ferry::inline FERRY_ABI
