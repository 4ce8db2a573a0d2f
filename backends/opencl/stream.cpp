#include "stream.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include "base/errors.hpp"
#include "context.hpp"
#include "device.hpp"

namespace ferry::inline FERRY_ABI::backend {
namespace {

using SharedEvent = std::shared_ptr<std::remove_pointer_t<cl_event>>;

PotentialValue<bool> isComplete(cl_event event) {
  cl_int state = CL_QUEUED;
  FERRY_TRY(FERRY_CL_QUEUE(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr));
  if (state < CL_COMPLETE) {
    // OpenCL promises nothing of a context in which a command has been terminated.
    return noteLoss(check(state, "queued work"));
  }
  // Only a wait makes the work's writes visible to the host. This one returns at once.
  FERRY_TRY(state == CL_COMPLETE ? FERRY_CL_QUEUE(clWaitForEvents, 1, &event) : Status::OK());
  return state == CL_COMPLETE;
}

/// clWaitForEvents spins a core on some drivers. The naps grow with the wait, so they add under a hundredth to a long
/// one.
Status sleepUntilComplete(cl_event event) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    FERRY_TRY_ASSIGN(const bool complete, isComplete(event));
    if (complete) {
      return Status::OK();
    }
    std::this_thread::sleep_for(
        std::clamp<std::chrono::nanoseconds>((std::chrono::steady_clock::now() - start) / 128, 20us, 2ms));
  }
}

PotentialValue<Owned<cl_event>> mark(StreamObject* stream) {
  cl_event native = nullptr;
  FERRY_TRY(FERRY_CL_QUEUE(clEnqueueMarkerWithWaitList, stream->native.get(), 0, nullptr, &native));
  Owned<cl_event> event(native);
  FERRY_TRY(flush(stream));
  return event;
}

/// Holds the stream until the event has passed and the host has then run `task`. Needs the stream's `hostMutex`.
Status holdFor(StreamObject* stream, const SharedEvent& event, std::function<void()> task) {
  try {
    if (!stream->host) {
      stream->host.emplace();
    }
  } catch (const std::system_error& error) {
    return detail::failure(ErrType::OutOfResources, "cannot start the stream's thread: {}", error.what());
  }
  FERRY_TRY_ASSIGN(const SharedEvent done, FERRY_CL_CREATE(clCreateUserEvent, stream->context));
  cl_event gate = done.get();
  FERRY_TRY(FERRY_CL_QUEUE(clEnqueueBarrierWithWaitList, stream->native.get(), 1, &gate, nullptr));
  stream->host->enqueue([event, done, task = std::move(task)]() mutable {
    const bool passed = sleepUntilComplete(event.get()).ok();
    if (passed && task) {
      task();
    }
    task = nullptr;
    static_cast<void>(FERRY_CL(clSetUserEventStatus, done.get(),
                               passed ? CL_COMPLETE : CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
  });
  return flush(stream);
}

PotentialValue<cl_ulong> nanosecondsAt(const EventObject* event) {
  cl_ulong time = 0;
  FERRY_TRY(
      FERRY_CL(clGetEventProfilingInfo, event->native.get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr));
  return time;
}

}  // namespace

PotentialValue<StreamObject*> createStream(int device, StreamPriority /*priority*/) {
  FERRY_TRY_ASSIGN(const Context* const context, contextOf(device));
  FERRY_TRY_ASSIGN(Owned<cl_command_queue> queue,
                   FERRY_CL_CREATE(clCreateCommandQueue, context->native.get(), idOf(device),
                                   cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE}));
  return new StreamObject{std::move(queue), context->native.get(), device};
}

void destroyStream(StreamObject* stream) { delete stream; }

Status flush(StreamObject* stream) { return FERRY_CL_QUEUE(clFlush, stream->native.get()); }

Status enqueueCallback(StreamObject* stream, std::function<void()> callback) {
  const std::lock_guard lock(stream->hostMutex);
  FERRY_TRY_ASSIGN(const SharedEvent reached, mark(stream));
  return holdFor(stream, reached, std::move(callback));
}

PotentialValue<EventObject*> recordEvent(StreamObject* stream, Timing /*timing*/) {
  FERRY_TRY_ASSIGN(Owned<cl_event> event, mark(stream));
  return new EventObject{std::move(event), stream->context};
}

PotentialValue<EventObject*> recordForeignWork(int /*device*/) { return nullptr; }

void destroyEvent(EventObject* event) { delete event; }

Status enqueueWait(StreamObject* stream, EventObject* event) {
  cl_event native = event->native.get();
  if (event->context == stream->context) {
    return FERRY_CL_QUEUE(clEnqueueBarrierWithWaitList, stream->native.get(), 1, &native, nullptr);
  }
  FERRY_TRY(FERRY_CL(clRetainEvent, native));
  const std::lock_guard lock(stream->hostMutex);
  return holdFor(stream, Owned<cl_event>(native), nullptr);
}

PotentialValue<bool> hasPassed(EventObject* event) { return isComplete(event->native.get()); }

Status waitFor(EventObject* event) { return sleepUntilComplete(event->native.get()); }

PotentialValue<Milliseconds> elapsed(EventObject* start, EventObject* end) {
  FERRY_TRY_ASSIGN(const cl_ulong from, nanosecondsAt(start));
  FERRY_TRY_ASSIGN(const cl_ulong to, nanosecondsAt(end));
  return Milliseconds(std::chrono::nanoseconds(static_cast<std::int64_t>(to - from)));
}

}  // namespace ferry::inline FERRY_ABI::backend
