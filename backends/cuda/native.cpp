#include <ferry/native.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "image.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/stream/queues.hpp"
#include "runtime/submit/encoder.hpp"
#include "stream.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::invalid;

PotentialValue<int> deviceForAdoption(Device device) {
  FERRY_TRY(detail::checkMayUseDevice());
  return device.index();
}

PotentialValue<Stream> streamOver(cudaStream_t stream, Device device) {
  FERRY_TRY_ASSIGN(const int index, deviceForAdoption(device));
  if (stream == cudaStreamPerThread) {
    return invalid("the per-thread stream is another one on each thread, and any thread may use a Stream");
  }
  FERRY_ON_DEVICE(index);
  CUcontext context = nullptr;
  int streamDevice = index;
  FERRY_TRY(backend::check(backend::driver().contextOfStream(stream, &context), "cuStreamGetCtx"));
  if (context != deviceScope.context()) {
    backend::driver().setCurrentContext(context);
    backend::driver().deviceOfCurrentContext(&streamDevice);
    backend::driver().setCurrentContext(deviceScope.context());
  }
  if (streamDevice != index) {
    return invalid("the stream is on device {}, not {}", streamDevice, index);
  }
  return detail::adoptQueue(new backend::StreamObject{stream, index, false}, index);
}

PotentialValue<Event> eventOver(cudaEvent_t event, Device device) {
  FERRY_TRY_ASSIGN(const int index, deviceForAdoption(device));
  if (event == nullptr) {
    return invalid("the event is null");
  }
  auto* object = new backend::EventObject{event, index, Timing::On, false};
  return Access::make<Event>(std::make_shared<detail::Marker>(object, index, Timing::On));
}

PotentialValue<Surface> surfaceOver(cudaArray_t array, std::string_view name, Device device) {
  FERRY_TRY_ASSIGN(const int index, deviceForAdoption(device));
  FERRY_TRY_ASSIGN(const backend::ImageShape shape, backend::shapeOf(index, array));
  FERRY_TRY_ASSIGN(const detail::Address image, backend::borrowArray(index, array, shape));
  return Access::make<Surface>(detail::adoptImage(image, shape, name, index));
}

}  // namespace

NativeStream Stream::get() const {
  const PotentialValue<detail::Encoder> encoder = detail::Encoder::open(*this);
  return NativeStream(encoder.ok() ? encoder.value().expose()->native : nullptr);
}

NativeEvent Event::get() const {
  return NativeEvent(ref_ && ref_->event() != nullptr ? ref_->event()->native : nullptr);
}

NativeSurface detail::ImageOwner::get() const {
  return NativeSurface(ref_.memory.address.object != nullptr ? backend::imageOf(ref_) : backend::Image{});
}

PotentialValue<CUctx_st*> primaryContext(Device device) {
  FERRY_TRY_ASSIGN(const int index, detail::named("primaryContext", deviceForAdoption(device)));
  FERRY_ON_DEVICE(index);
  return deviceScope.context();
}

PotentialValue<Stream> adoptStream(cudaStream_t stream, Device device) {
  return detail::named("adoptStream", streamOver(stream, device));
}

PotentialValue<Event> adoptEvent(cudaEvent_t event, Device device) {
  return detail::named("adoptEvent", eventOver(event, device));
}

PotentialValue<Surface> adoptArray(cudaArray_t array, std::string_view name, Device device) {
  return detail::named("adoptArray", name, surfaceOver(array, name, device));
}

}  // namespace ferry::inline FERRY_ABI
