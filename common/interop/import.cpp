#include "interop/import.hpp"

#include "base/arithmetic.hpp"
#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "interop/handles.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/memory/surfaces.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

PotentialValue<ImportRef> Import::open(const MemoryHandle& handle, std::string_view name, Device device) {
  FERRY_TRY_ASSIGN(const int index, checkHandle(handle, device));
  const std::size_t most = deviceInfo(index).limits.maxAllocationBytes;
  if (handle.bytes == 0 || handle.bytes > most) {
    return invalid("its size is given as {} bytes, and must be that of the allocation: from 1 to {}", handle.bytes,
                   most);
  }
  FERRY_TRY_ASSIGN(Descriptor own, duplicateFor(handle));
  const PotentialValue<backend::MemoryObject*> object = backend::importMemory(index, handle);
  FERRY_TRY(asBadHandle(object.status(), toString(handle.type)));
  return std::make_shared<Import>(handle, std::move(own), name, index, object.value());
}

PotentialValue<ImportRef> Import::create(std::size_t bytes, std::string_view name, Device device) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, device.index());
  const DeviceInfo& info = deviceInfo(index);
  if (!info.capabilities.memoryExport) {
    return failure(ErrType::UnsupportedAction, "{} cannot export memory on the {} backend", info.name, kBackendName);
  }
  if (bytes > info.limits.maxAllocationBytes) {
    return failure(ErrType::OutOfResources, "no room for {} bytes: the device allocates at most {} at once", bytes,
                   info.limits.maxAllocationBytes);
  }
  collectLeases();
  FERRY_TRY_ASSIGN(const MemoryHandle handle, backend::createExportable(index, std::max<std::size_t>(bytes, 1)));
  const Descriptor created(handle.fd);
  return open(handle, name, Device(index));
}

Import::Import(const MemoryHandle& handle, Descriptor descriptor, std::string_view name, int device,
               backend::MemoryObject* object)
    : descriptor_(std::move(descriptor)),
      handle_(handle),
      name_(name),
      device_(device),
      object_(object, backend::destroyMemory),
      lease_(outlastingWork(object_, device)) {
  handle_.fd = descriptor_.get();
}

Import::~Import() {
  object_.reset();
  if (linear_) {
    static_cast<void>(release(*linear_));
  }
}

PotentialValue<MemoryRef> Import::linear() {
  FERRY_TRY(checkMayUseDevice());
  const std::lock_guard lock(mutex_);
  if (!linear_) {
    const PotentialValue<Address> address = backend::mapLinear(object_.get());
    FERRY_TRY(asBadHandle(address.status(), toString(handle_.type)));
    linear_ = listLeased({.address = address.value(), .bytes = handle_.bytes, .device = device_}, name_, lease_);
  }
  return subRange(*linear_, 0, {});
}

PotentialValue<Area> Import::image(const backend::ImageShape& shape, const TiledPlace& place) {
  constexpr std::size_t kLeastAlignment = 16;
  FERRY_TRY(checkMayUseDevice());
  const DeviceInfo& info = deviceInfo(device_);
  FERRY_TRY(checkImageShape(shape, info));
  const std::size_t bytes = shape.rowBytes() * shape.rows();
  if (bytes == 0 || !fits(place.offsetBytes, bytes, handle_.bytes)) {
    return invalid("{}x{} {} texels at offset {} {} the {} bytes of '{}'", shape.width, shape.height,
                   shape.format.name(), place.offsetBytes, bytes == 0 ? "are none of" : "do not fit in", handle_.bytes,
                   name_);
  }
  if (place.offsetBytes % kLeastAlignment != 0) {
    return invalid("the offset {} is not a multiple of {}", place.offsetBytes, kLeastAlignment);
  }
  if (place.offsetBytes != 0 && !info.capabilities.tiledImportOffsets) {
    return failure(ErrType::UnsupportedAction,
                   "on the {} backend a tiled image must start at offset 0, not {}; give each its own allocation",
                   kBackendName, place.offsetBytes);
  }
  const PotentialValue<Address> address = backend::mapImage(object_.get(), shape, place);
  FERRY_TRY(asBadHandle(address.status(), toString(handle_.type)));
  const Area image = adoptImage(address.value(), shape, name_, device_, object_);
  const std::lock_guard lock(mutex_);
  std::erase_if(images_, std::not_fn(isLive));
  images_.push_back(image.memory);
  return image;
}

Status Import::changeAccess(Encoder& encoder, backend::AccessChange change) {
  if (encoder.device() != device_) {
    return invalid("'{}' is on device {}, and the stream on device {}", name_, device_, encoder.device());
  }
  std::vector<Address> mapped;
  std::unique_lock lock(mutex_);
  std::erase_if(images_, std::not_fn(isLive));
  std::ranges::transform(images_, std::back_inserter(mapped), &MemoryRef::address);
  if (linear_) {
    mapped.push_back(linear_->address);
  }
  lock.unlock();
  return mapped.empty() ? Status::OK() : encoder.submit([&](backend::StreamObject* stream) {
    return backend::changeAccess(stream, mapped, change);
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
