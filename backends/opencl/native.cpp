#include <ferry/native.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "device.hpp"
#include "image.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/stream/queues.hpp"
#include "runtime/submit/encoder.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using backend::Owned;
using backend::query;
using detail::Access;
using detail::invalid;
using detail::named;

Status checkAdoptable(const void* handle) {
  FERRY_TRY(detail::checkMayUseDevice());
  FERRY_TRY(listDevices());
  return handle != nullptr ? Status::OK() : invalid("the handle is null");
}

template <typename T>
T queryMemory(cl_mem memory, cl_mem_info name) {
  return query<T>(clGetMemObjectInfo, memory, name);
}

PotentialValue<int> deviceOf(cl_mem memory, detail::BufferUse use, Device preferred) {
  FERRY_TRY(checkAdoptable(memory));
  const cl_mem_flags barred = CL_MEM_WRITE_ONLY | (use == detail::BufferUse::ReadAndWrite ? CL_MEM_READ_ONLY : 0);
  if ((queryMemory<cl_mem_flags>(memory, CL_MEM_FLAGS) & barred) != 0) {
    return invalid("it is write-only, or read-only and not adopted as const");
  }
  return backend::deviceInContext(queryMemory<cl_context>(memory, CL_MEM_CONTEXT), preferred);
}

PotentialValue<Device> devicesOver(cl_context context) {
  FERRY_TRY(checkAdoptable(context));
  std::vector<cl_device_id> ids(query<cl_uint>(clGetContextInfo, context, cl_context_info{CL_CONTEXT_NUM_DEVICES}));
  FERRY_TRY(FERRY_CL(clGetContextInfo, context, CL_CONTEXT_DEVICES, std::span(ids).size_bytes(),
                     static_cast<void*>(ids.data()), nullptr));
  std::vector<int> devices;
  for (cl_device_id id : ids) {
    FERRY_TRY_ASSIGN(devices.emplace_back(), backend::deviceWithId(id));
  }
  for (const int device : devices) {
    FERRY_TRY(backend::useContext(device, context));
  }
  return Device(devices.front());
}

PotentialValue<Stream> streamOver(cl_command_queue queue) {
  FERRY_TRY(checkAdoptable(queue));
  const auto ask = [&]<typename T>(T /*type*/, cl_command_queue_info name) {
    return query<T>(clGetCommandQueueInfo, queue, name);
  };
  if ((ask(cl_command_queue_properties{}, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    return invalid("the queue runs out of order, and a Stream does not");
  }
  cl_context context = ask(cl_context{}, CL_QUEUE_CONTEXT);
  FERRY_TRY_ASSIGN(const int device, backend::deviceWithId(ask(cl_device_id{}, CL_QUEUE_DEVICE)));
  FERRY_TRY(backend::deviceInContext(context, Device(device)));
  FERRY_TRY(FERRY_CL(clRetainCommandQueue, queue));
  return detail::adoptQueue(new backend::StreamObject{Owned<cl_command_queue>(queue), context, device}, device);
}

PotentialValue<Event> eventOver(cl_event event, Device preferred) {
  FERRY_TRY(checkAdoptable(event));
  auto* const context = query<cl_context>(clGetEventInfo, event, cl_event_info{CL_EVENT_CONTEXT});
  FERRY_TRY_ASSIGN(const int device, backend::deviceInContext(context, preferred));
  // Another queue can wait for it only once its own is flushed.
  if (auto* const queue = query<cl_command_queue>(clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_QUEUE})) {
    FERRY_TRY(FERRY_CL(clFlush, queue));
  }
  FERRY_TRY(FERRY_CL(clRetainEvent, event));
  auto* object = new backend::EventObject{Owned<cl_event>(event), context};
  return Access::make<Event>(std::make_shared<detail::Marker>(object, device, Timing::On));
}

PotentialValue<Surface> surfaceOver(cl_mem image, std::string_view name, Device preferred) {
  FERRY_TRY_ASSIGN(const int device, deviceOf(image, detail::BufferUse::ReadAndWrite, preferred));
  FERRY_TRY_ASSIGN(const backend::ImageShape shape, backend::shapeOf(image));
  FERRY_TRY(FERRY_CL(clRetainMemObject, image));
  return Access::make<Surface>(detail::adoptImage({image}, shape, name, device));
}

PotentialValue<detail::MemoryRef> viewOver(cl_mem buffer, std::size_t offsetBytes, std::optional<std::size_t> count,
                                           detail::ElementType element, detail::BufferUse use, Device preferred) {
  FERRY_TRY_ASSIGN(const int device, deviceOf(buffer, use, preferred));
  if (queryMemory<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    return invalid("it is not a buffer");
  }
  // A sub-buffer is named through its parent, so that overlaps between the two are found.
  auto* const parent = queryMemory<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  // Ferry's kernels tell alignment from the offset, which holds for all memory that a driver allocates.
  if (detail::Address::of(queryMemory<void*>(parent != nullptr ? parent : buffer, CL_MEM_HOST_PTR)).offset % 16 != 0) {
    return invalid("its host pointer is not aligned to 16 bytes; make it from one that is, and give an offset");
  }
  const detail::MemoryRef whole{
      .address = {parent != nullptr ? parent : buffer, queryMemory<std::size_t>(buffer, CL_MEM_OFFSET)},
      .bytes = queryMemory<std::size_t>(buffer, CL_MEM_SIZE),
      .claim = detail::Claim::Foreign,
      .device = device};
  return detail::firstElementsOf(detail::subRange(whole, offsetBytes, {}), count, element);
}

}  // namespace

NativeStream Stream::get() const {
  const PotentialValue<detail::Encoder> encoder = detail::Encoder::open(*this);
  return NativeStream(encoder.ok() ? encoder.value().expose()->native.get() : nullptr);
}

NativeEvent Event::get() const {
  return NativeEvent(ref_ && ref_->event() != nullptr ? ref_->event()->native.get() : nullptr);
}

NativeSurface detail::ImageOwner::get() const { return NativeSurface(backend::memoryOf(ref_)); }

PotentialValue<cl_device_id> nativeDevice(Device device) {
  FERRY_TRY_ASSIGN(const int index, named("nativeDevice", device.index()));
  return backend::idOf(index);
}

PotentialValue<cl_context> nativeContext(Device device) {
  FERRY_TRY_ASSIGN(const int index, named("nativeContext", device.index()));
  FERRY_TRY_ASSIGN(const backend::Context* const context, named("nativeContext", backend::contextOf(index)));
  return context->native.get();
}

PotentialValue<Device> adoptContext(cl_context context) { return named("adoptContext", devicesOver(context)); }

PotentialValue<Stream> adoptStream(cl_command_queue queue) { return named("adoptStream", streamOver(queue)); }

PotentialValue<Event> adoptEvent(cl_event event, Device device) {
  return named("adoptEvent", eventOver(event, device));
}

PotentialValue<Surface> adoptImage(cl_mem image, std::string_view name, Device device) {
  return named("adoptImage", name, surfaceOver(image, name, device));
}

PotentialValue<detail::MemoryRef> detail::adoptBuffer(cl_mem buffer, std::size_t offsetBytes,
                                                      std::optional<std::size_t> count, ElementType element,
                                                      detail::BufferUse use, Device device) {
  return named("adoptBuffer", viewOver(buffer, offsetBytes, count, element, use, device));
}

}  // namespace ferry::inline FERRY_ABI
