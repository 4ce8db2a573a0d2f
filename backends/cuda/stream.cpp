#include "stream.hpp"

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "base/host/threads.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

/// Events are recycled: that is faster than making them, and a callback, which may not call CUDA, can drop one.
class SpareEvents {
 public:
  explicit SpareEvents(int device) : device_(device) {}

  /// The device must be current.
  PotentialValue<EventObject*> take(Timing timing) {
    if (const std::lock_guard lock(mutex_); !spare(timing).empty()) {
      EventObject* const event = spare(timing).back();
      spare(timing).pop_back();
      return event;
    }
    cudaEvent_t native = nullptr;
    const unsigned flags = cudaEventBlockingSync | (timing == Timing::Off ? cudaEventDisableTiming : 0U);
    FERRY_TRY(FERRY_CUDA(cudaEventCreateWithFlags, &native, flags));
    return new EventObject{native, device_, timing};
  }

  void giveBack(EventObject* event) {
    const std::lock_guard lock(mutex_);
    spare(event->timing).push_back(event);
  }

 private:
  std::vector<EventObject*>& spare(Timing timing) { return spare_[static_cast<std::size_t>(timing)]; }

  int device_;
  std::mutex mutex_;
  std::array<std::vector<EventObject*>, 2> spare_;
};

struct CaptureMutex : std::mutex {
  explicit CaptureMutex(int /*device*/) {}
};

PotentialValue<EventObject*> keptIfRecorded(EventObject* event, const Status& recorded) {
  if (!recorded.ok()) {
    destroyEvent(event);
    return recorded;
  }
  return event;
}

/// The driver starts its thread for callbacks at the first one, and that thread takes after the caller.
class CallbackThread {
 public:
  explicit CallbackThread(int device) : device_(device) {}

  void start() {
    std::call_once(started_, [&] {
      const detail::ThreadStartScope driverStartsThreads;
      const DeviceScope scope(device_);
      if (cudaStream_t stream = nullptr; FERRY_CUDA(cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking).ok()) {
        static_cast<void>(FERRY_CUDA(cudaLaunchHostFunc, stream, [](void* /*unused*/) {}, nullptr));
        static_cast<void>(FERRY_CUDA(cudaStreamDestroy, stream));
      }
    });
  }

 private:
  int device_;
  std::once_flag started_;
};

void runAndDelete(void* callback) {
  const std::unique_ptr<std::function<void()>> function(static_cast<std::function<void()>*>(callback));
  (*function)();
}

}  // namespace

PotentialValue<StreamObject*> createStream(int device, StreamPriority priority) {
  FERRY_ON_DEVICE(device);
  // CUDA's default is its lowest priority, so Normal is one above, to leave room for Low.
  int lowest = 0;
  int highest = 0;
  FERRY_TRY(FERRY_CUDA(cudaDeviceGetStreamPriorityRange, &lowest, &highest));
  const std::array levels{lowest, std::max(lowest - 1, highest), highest};
  cudaStream_t native = nullptr;
  FERRY_TRY(FERRY_CUDA(cudaStreamCreateWithPriority, &native, cudaStreamNonBlocking,
                       levels[static_cast<std::size_t>(priority)]));
  return new StreamObject{native, device};
}

void destroyStream(StreamObject* stream) {
  if (stream->owned) {
    const DeviceScope scope(stream->device);
    static_cast<void>(FERRY_CUDA(cudaStreamDestroy, stream->native));
  }
  delete stream;
}

/// On Linux the driver submits work at once.
Status flush(StreamObject* /*stream*/) { return Status::OK(); }

void startCallbackThread(int device) { detail::perDevice<CallbackThread>(device).start(); }

Status enqueueCallback(StreamObject* stream, std::function<void()> callback) {
  startCallbackThread(stream->device);
  FERRY_ON_STREAM(stream);
  auto* function = new std::function<void()>(std::move(callback));
  Status queued = FERRY_CUDA(cudaLaunchHostFunc, stream->native, runAndDelete, function);
  if (!queued.ok()) {
    delete function;
  }
  return queued;
}

PotentialValue<EventObject*> recordEvent(StreamObject* stream, Timing timing) {
  FERRY_ON_STREAM(stream);
  FERRY_TRY_ASSIGN(EventObject* const event, detail::perDevice<SpareEvents>(stream->device).take(timing));
  return keptIfRecorded(event, FERRY_CUDA(cudaEventRecord, event->native, stream->native));
}

std::unique_lock<std::mutex> lockCaptures(int device) {
  return std::unique_lock<std::mutex>(detail::perDevice<CaptureMutex>(device));
}

PotentialValue<EventObject*> recordForeignWork(int device) {
  FERRY_ON_DEVICE(device);
  if (driver().recordContextEvent == nullptr) {
    const auto noCapture = lockCaptures(device);
    FERRY_TRY(check(cudaDeviceSynchronize(), "cudaDeviceSynchronize"));
    return nullptr;
  }
  FERRY_TRY_ASSIGN(EventObject* const event, detail::perDevice<SpareEvents>(device).take(Timing::Off));
  const auto noCapture = lockCaptures(device);
  return keptIfRecorded(event,
                        check(driver().recordContextEvent(deviceScope.context(), event->native), "cuCtxRecordEvent"));
}

void destroyEvent(EventObject* event) {
  if (event->owned) {
    detail::perDevice<SpareEvents>(event->device).giveBack(event);
  } else {
    delete event;
  }
}

Status enqueueWait(StreamObject* stream, EventObject* event) {
  FERRY_ON_STREAM(stream);
  return FERRY_CUDA(cudaStreamWaitEvent, stream->native, event->native, 0);
}

PotentialValue<bool> hasPassed(EventObject* event) {
  FERRY_ON_DEVICE(event->device);
  const cudaError_t result = cudaEventQuery(event->native);
  if (result == cudaErrorNotReady) {
    return false;
  }
  FERRY_TRY(check(result, "cudaEventQuery"));
  return true;
}

Status waitFor(EventObject* event) {
  FERRY_ON_DEVICE(event->device);
  return FERRY_CUDA(cudaEventSynchronize, event->native);
}

PotentialValue<Milliseconds> elapsed(EventObject* start, EventObject* end) {
  FERRY_ON_DEVICE(start->device);
  float milliseconds = 0;
  FERRY_TRY(FERRY_CUDA(cudaEventElapsedTime, &milliseconds, start->native, end->native));
  return Milliseconds(milliseconds);
}

}  // namespace ferry::inline FERRY_ABI::backend
