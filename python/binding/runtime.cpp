// Devices, pools, streams, events and recordings.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <exception>

#include "module.hpp"

namespace ferry::python {
namespace {

struct RecordedCalls {
  Recording recording;
  std::vector<SharedMemory> memories;
};

Device deviceIn(const Arguments& arguments) { return arguments["device"].valueOr(Device{}); }
Stream streamIn(const Arguments& arguments) { return selfIn<StreamObject>(arguments).state->handle; }

MemoryPool poolIn(const Arguments& arguments) {
  return arguments["pinned"].as<bool>() ? MemoryPool::pinned() : MemoryPool::ofDevice(deviceIn(arguments));
}

nb::list devices(const Arguments& /*arguments*/) {
  nb::list rows;
  for (const DeviceInfo& info : take(listDevices())) {
    rows.append(nb::make_tuple(info.index, info.name, info.uuid, info.driverVersion, info.totalMemoryBytes,
                               info.capabilities.gpu));
  }
  return rows;
}

nb::tuple poolStatistics(const Arguments& arguments) {
  const PoolStatistics pool = take(poolIn(arguments).statistics());
  return nb::make_tuple(pool.liveBytes, pool.peakLiveBytes, pool.cachedBytes, pool.pendingBytes, pool.reservedBytes,
                        pool.capBytes, pool.allocations, pool.driverAllocations);
}

void setPoolCap(const Arguments& arguments) {
  const MemoryPool pool = poolIn(arguments);
  const auto cap = arguments["cap_bytes"].valueOr(std::optional<std::size_t>());
  check(withoutGil([&] { return cap ? pool.setCap(*cap) : pool.resetCap(); }));
}

/// Ctrl-C can end this wait, and not the library's own, which then have little left to wait for.
void waitForStreamsOf(Device device) {
  for (const SharedStream& stream : streamsOf(take(device.index()))) {
    waitFor(stream->handle);
  }
}

void synchronize(const Arguments& arguments) {
  const Device device = deviceIn(arguments);
  waitForStreamsOf(device);
  check(withoutGil([&] { return device.synchronize(); }));
}

RecordedCalls record(const Arguments& arguments) {
  RecordingScope scope(createStream({.device = deviceIn(arguments), .name = "recorded"}));
  std::exception_ptr raised;
  PotentialValue<Recording> recording = Recording::record([&] {
    try {
      arguments["work"].object();
      return Status::OK();
    } catch (...) {
      raised = std::current_exception();
      return Status(Origin::Input, ErrType::OperationAbortedByUser, "the function raised an exception");
    }
  });
  if (raised) {
    std::rethrow_exception(raised);
  }
  std::ranges::sort(scope.memories);
  scope.memories.erase(std::ranges::unique(scope.memories).begin(), scope.memories.end());
  return {take(std::move(recording)), std::move(scope.memories)};
}

void replay(const Arguments& arguments) {
  const auto& recorded = selfIn<RecordedCalls>(arguments);
  Call call(arguments);
  for (const SharedMemory& memory : recorded.memories) {
    call.use(memory);
  }
  call.run([&](Stream stream) { return recorded.recording.replay(stream); });
}

void waitOn(const Arguments& arguments) {
  if (Event event; nb::try_cast(arguments["other"].object, event)) {
    check(streamIn(arguments).waitOnEvent(event));
  } else {
    check(streamIn(arguments).synchronizeOnStream(arguments["other"].as<SharedStream>()->handle));
  }
}

void defineStreams(nb::module_& module) {
  defineBase<StreamObject>(module, "Stream").def_prop_ro("device", [](const StreamObject& stream) {
    return stream.state->device;
  });
  define(module, "create_stream", [](const Arguments& arguments) {
    return StreamObject{createStream({arguments["priority"].as<StreamPriority>(), deviceIn(arguments)})};
  });
  define(module, "current_stream",
         [](const Arguments& arguments) { return StreamObject{currentStream(take(deviceIn(arguments).index()))}; });
  define(module, "stream_synchronize", [](const Arguments& arguments) { waitFor(streamIn(arguments)); }, Urgency::Now);
  define(module, "stream_query", [](const Arguments& arguments) { return take(streamIn(arguments).query()); });
  define(module, "stream_wait", waitOn);
  define(module, "record_event", [](const Arguments& arguments) { return take(streamIn(arguments).recordEvent()); });

  defineBase<Event>(module, "Event");
  define(module, "event_synchronize", [](const Arguments& arguments) { waitFor(selfIn<Event>(arguments)); });
  define(module, "event_query", [](const Arguments& arguments) { return take(selfIn<Event>(arguments).query()); });
  define(module, "milliseconds_since", [](const Arguments& arguments) {
    Event start;
    if (!nb::try_cast(arguments["start"].object, start)) {
      arguments["start"].mustBe("an Event");
    }
    return take(selfIn<Event>(arguments).elapsedSince(start)).count();
  });
}

}  // namespace

void defineRuntime(nb::module_& module) {
  define(module, "devices", devices);
  define(module, "current_device", [](const Arguments& /*arguments*/) { return take(Device{}.index()); });
  define(module, "set_device",
         [](const Arguments& arguments) { check(setDefaultBackendDevice(arguments["device"].as<Device>())); });
  define(module, "synchronize", synchronize, Urgency::Now);
  define(module, "pool_statistics", poolStatistics);
  define(module, "set_pool_cap", setPoolCap);
  define(module, "trim_pool", [](const Arguments& arguments) {
    waitForStreamsOf(deviceIn(arguments));
    check(withoutGil([pool = poolIn(arguments)] { return pool.trim(); }));
  });
  defineStreams(module);
  defineBase<RecordedCalls>(module, "Recording").def_prop_ro("step_count", [](const RecordedCalls& recorded) {
    return recorded.recording.stepCount();
  });
  define(module, "record", record);
  define(module, "replay", replay);
}

}  // namespace ferry::python
