// OpenCL imports a descriptor anew for each buffer or image, and takes it over each time.

#include <array>

#include <ferry/native.hpp>

#include "base/descriptor.hpp"
#include "device.hpp"
#include "extensions.hpp"
#include "image.hpp"
#include "interop/dlpack_abi.hpp"
#include "runtime/seam/dlpack.hpp"
#include "runtime/seam/external_memory.hpp"
#include "runtime/seam/semaphores.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI::backend {

struct MemoryObject {
  int device;
  std::size_t bytes;
  detail::Descriptor descriptor;
  Owned<cl_mem> linear{};
};

struct SemaphoreObject {
  NativeSemaphore* native;
  int device;
};

namespace {

Property propertyOf(int device) { return Address::of(idOf(device)).offset; }

/// Calls `create(cl_context, const Property*)` with a duplicate of the descriptor.
template <typename Create>
PotentialValue<Owned<cl_mem>> importAs(const MemoryObject& memory, const Create& create) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(memory.device));
  FERRY_TRY_ASSIGN(detail::Descriptor copy, detail::Descriptor::duplicate(memory.descriptor.get()));
  const std::array<Property, 6> properties{
      kMemoryOpaqueFd, static_cast<Property>(copy.get()), kMemoryDevices, propertyOf(memory.device), 0, 0};
  FERRY_TRY_ASSIGN(Owned<cl_mem> object, create(context->native.get(), properties.data()));
  copy.release();
  return object;
}

}  // namespace

PotentialValue<MemoryObject*> importMemory(int device, const MemoryHandle& handle) {
  FERRY_TRY_ASSIGN(detail::Descriptor own, detail::Descriptor::duplicate(handle.fd));
  auto memory = std::make_unique<MemoryObject>(device, handle.bytes, std::move(own));
  // So that a wrong descriptor is found now, where that is possible.
  FERRY_TRY(handle.dedicated ? Status::OK() : mapLinear(memory.get()).status());
  return memory.release();
}

void destroyMemory(MemoryObject* memory) { delete memory; }

PotentialValue<Address> mapLinear(MemoryObject* memory) {
  const auto makeBuffer = [&](cl_context context, const Property* properties) {
    return create("clCreateBufferWithProperties", extensionsOf(memory->device).createBuffer, context, properties,
                  cl_mem_flags{CL_MEM_READ_WRITE}, memory->bytes, nullptr);
  };
  if (!memory->linear) {
    FERRY_TRY_ASSIGN(memory->linear, importAs(*memory, makeBuffer));
  }
  return Address{memory->linear.get()};
}

PotentialValue<Address> mapImage(MemoryObject* memory, const ImageShape& shape, const TiledPlace& /*place*/) {
  if (extensionsOf(memory->device).importsImagesAsLinear) {
    return detail::failure(ErrType::UnsupportedAction, "the driver takes an imported image for rows; export a buffer");
  }
  FERRY_TRY_ASSIGN(const cl_image_format format, storedFormat(memory->device, shape.format));
  const cl_image_desc description = describeImage(shape.width, shape.height);
  const auto makeImage = [&](cl_context context, const Property* properties) {
    return create("clCreateImageWithProperties", extensionsOf(memory->device).createImage, context, properties,
                  cl_mem_flags{CL_MEM_READ_WRITE}, &format, &description, nullptr);
  };
  FERRY_TRY_ASSIGN(Owned<cl_mem> image, importAs(*memory, makeImage));
  return Address{image.release()};
}

Status changeAccess(StreamObject* stream, std::span<const Address> mapped, AccessChange change) {
  FERRY_TRY(checkNotLost());
  std::vector<cl_mem> objects;
  for (const Address& address : mapped) {
    objects.push_back(memoryOf(address));
  }
  const Extensions& functions = extensionsOf(stream->device);
  const bool begins = change == AccessChange::Begin;
  return checkQueueCall(
      (begins ? functions.acquire : functions.release)(stream->native.get(), static_cast<cl_uint>(objects.size()),
                                                       objects.data(), 0, nullptr, nullptr),
      begins ? "clEnqueueAcquireExternalMemObjectsKHR" : "clEnqueueReleaseExternalMemObjectsKHR");
}

PotentialValue<MemoryHandle> createExportable(int /*device*/, std::size_t /*bytes*/) {
  return detail::failure(ErrType::UnsupportedAction, "OpenCL exports no memory");
}

PotentialValue<SemaphoreObject*> importSemaphore(int device, const SemaphoreHandle& handle) {
  FERRY_TRY(checkNotLost());
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  FERRY_TRY_ASSIGN(detail::Descriptor copy, detail::Descriptor::duplicate(handle.fd));
  const std::array<Property, 8> properties{kSemaphoreType,
                                           kSemaphoreBinary,
                                           kSemaphoreOpaqueFd,
                                           static_cast<Property>(copy.get()),
                                           kSemaphoreDevices,
                                           propertyOf(device),
                                           0,
                                           0};
  cl_int result = CL_SUCCESS;
  NativeSemaphore* const native =
      extensionsOf(device).createSemaphore(context->native.get(), properties.data(), &result);
  FERRY_TRY(check(result, "clCreateSemaphoreWithPropertiesKHR"));
  copy.release();
  return new SemaphoreObject{native, device};
}

void destroySemaphore(SemaphoreObject* semaphore) {
  extensionsOf(semaphore->device).releaseSemaphore(semaphore->native);
  delete semaphore;
}

Status enqueueWait(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& /*point*/) {
  FERRY_TRY(checkNotLost());
  return checkQueueCall(
      extensionsOf(stream->device).wait(stream->native.get(), 1, &semaphore->native, nullptr, 0, nullptr, nullptr),
      "clEnqueueWaitSemaphoresKHR");
}

Status enqueueSignal(StreamObject* stream, SemaphoreObject* semaphore, const SemaphorePoint& /*point*/) {
  FERRY_TRY(checkNotLost());
  FERRY_TRY(checkQueueCall(
      extensionsOf(stream->device).signal(stream->native.get(), 1, &semaphore->native, nullptr, 0, nullptr, nullptr),
      "clEnqueueSignalSemaphoresKHR"));
  return flush(stream);
}

std::int32_t dlpackDeviceType() { return detail::dlpack::OpenCl; }

PotentialValue<detail::MemoryRef> memoryOfTensor(void* data, std::int64_t first, std::size_t bytes, int device) {
  if (first < 0) {
    return detail::invalid("it starts {} bytes before its buffer", -first);
  }
  return detail::adoptBuffer(static_cast<cl_mem>(data), static_cast<std::size_t>(first), bytes, {},
                             detail::BufferUse::Read, Device(device));
}

}  // namespace ferry::inline FERRY_ABI::backend
