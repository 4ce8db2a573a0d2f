#include "memory/surfaces.hpp"

#include "core/errors.hpp"
#include "device/devices.hpp"
#include "memory/allocations.hpp"
#include "memory/area.hpp"

namespace ferry::inline FERRY_ABI::detail {

Status checkImageShape(const backend::ImageShape& shape, const DeviceInfo& device) {
  const TexelFormat format = shape.format;
  if (format.channels != 1 && format.channels != 2 && format.channels != 4) {
    return invalid("a texel has 1, 2 or 4 channels, not {}", format.channels);
  }
  if (format.type > ChannelType::F32) {
    return invalid("{} is no channel type", static_cast<int>(format.type));
  }
  if (format.type == ChannelType::F16 && !device.capabilities.halfFloats) {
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

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::Area;

PotentialValue<Area> allocateImage(const backend::ImageShape& shape, std::string_view name, Device device) {
  FERRY_TRY_ASSIGN(const int index, device.index());
  FERRY_TRY(detail::checkImageShape(shape, detail::deviceInfo(index)));
  const detail::BlockSpec spec{
      .kind = detail::MemoryKind::Image, .bytes = shape.rowBytes() * shape.rows(), .image = shape};
  FERRY_TRY_ASSIGN(const detail::MemoryRef memory, detail::allocate(spec, name, Device(index)));
  return Area{memory, {shape.rowBytes(), shape.rows()}, shape.format};
}

}  // namespace

std::string TexelFormat::name() const {
  const bool isFloat = type == ChannelType::F16 || type == ChannelType::F32;
  return fmt::format("{}{}{}", std::string_view("RGBA").substr(0, static_cast<std::size_t>(channels)),
                     channelBytes() * 8, isFloat ? "F" : "");
}

detail::ImageOwner::~ImageOwner() {
  if (*this) {
    static_cast<void>(release(ref_.memory));
  }
}

PotentialValue<Surface> Surface::allocate(std::size_t width, std::size_t height, TexelFormat format,
                                          std::string_view name, Device device) {
  return Access::make<Surface>(
      detail::named("Surface::allocate", name, allocateImage({width, height, format, false}, name, device)));
}

PotentialValue<CubemapSurface> CubemapSurface::allocate(std::size_t length, TexelFormat format, std::string_view name,
                                                        Device device) {
  return Access::make<CubemapSurface>(
      detail::named("CubemapSurface::allocate", name, allocateImage({length, length, format, true}, name, device)));
}

Area CubemapSurface::faceArea(CubeFace face) const {
  const Rect rows{0, static_cast<std::size_t>(face) * length(), length(), length()};
  return detail::subRect(Access::ref(*this), rows, format().bytes());
}

}  // namespace ferry::inline FERRY_ABI
