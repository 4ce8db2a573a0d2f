#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <ferry/owners.hpp>

#include "core/errors.hpp"
#include "core/profiler_range.hpp"
#include "memory/area.hpp"
#include "stream/queues.hpp"

namespace ferry::detail {

/// One public call that queues work: its name, where it runs, and whether its caller waits. This is the one meaning of
/// Async and Blocking.
class Submission {
 public:
  static Submission async(std::string_view name, Stream stream) { return {name, stream, false}; }
  static Submission blocking(std::string_view name, std::optional<Stream> stream = {}) { return {name, stream, true}; }

  /// Checks the stream and calls `operation(*this, arguments...)`, under the name in profilers and in any failure.
  template <typename Operation, typename... Arguments>
  Status perform(const Operation& operation, const Arguments&... arguments) {
    const ProfilerRange range(name_);
    FERRY_TRY(named(name_, open()));
    return named(name_, operation(*this, arguments...));
  }

  /// The stream's, for an operation that has one.
  int device() const { return queue_->device(); }

  /// Notes memory that the work will use, for an operation without a stream.
  void uses(const Area& area) {
    if (!stream_ && isOnDevice(area)) {
      devices_.push_back(area.memory.device);
    }
  }

  /// Calls `enqueue(Queue&)`, with the waits before and after it that the mode asks for.
  template <typename Enqueue>
  Status run(const Enqueue& enqueue) {
    FERRY_TRY(stream_ ? Status::OK() : waitForDevices());
    const Status queued = enqueue(*queue_);
    // Even after a failure, a blocking call must not return while part of its work may touch the caller's memory.
    const Status finished = blocking_ ? queue_->waitUntilIdle() : Status::OK();
    return queued.ok() ? finished : queued;
  }

 private:
  Submission(std::string_view name, std::optional<Stream> stream, bool blocking)
      : name_(name), stream_(stream), blocking_(blocking) {}

  /// Without a stream, checks that there is a device.
  Status open();
  Status waitForDevices();

  std::string_view name_;
  std::optional<Stream> stream_;
  bool blocking_;
  QueuePtr queue_;
  std::vector<int> devices_;
};

/// Calls `enqueue(Queue&)` with a queue on the area's device, keeping the work in the order of `queue`.
template <typename Enqueue>
Status onDeviceOf(const Area& area, Queue& queue, const Enqueue& enqueue) {
  if (area.memory.device == queue.device()) {
    return enqueue(queue);
  }
  // A stream of its own, so that it neither waits for nor holds up any other work there.
  FERRY_TRY_ASSIGN(const UniqueStream visitor, UniqueStream::create({.device = Device(area.memory.device)}));
  FERRY_TRY_ASSIGN(const QueuePtr other, findQueue(visitor));
  FERRY_TRY(other->waitOn(queue));
  FERRY_TRY(enqueue(*other));
  return queue.waitOn(*other);
}

}  // namespace ferry::detail
