#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ferry/owners.hpp>

#include "core/errors.hpp"
#include "core/profiler_range.hpp"
#include "memory/area.hpp"
#include "stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One public call that queues work: its name, where it runs, and whether its caller waits. This is the one meaning of
/// Async and Blocking.
class Submission {
 public:
  static Submission async(std::string_view name, Stream stream) { return {name, stream, false}; }
  static Submission blocking(std::string_view name, std::optional<Stream> stream = {}) { return {name, stream, true}; }

  /// Checks the stream and calls `work(*this, arguments...)`, under the name in profilers and in any failure.
  template <typename Work, typename... Arguments>
  Status perform(const Work& work, const Arguments&... arguments) {
    const ProfilerRange range(operation_.name);
    FERRY_TRY(named(operation_.name, open()));
    return named(operation_.name, work(*this, arguments...));
  }

  /// These two ask the stream, for an operation that has one.
  int device() const { return queue_->device(); }
  Status checkLiveFor(std::string_view what) const { return queue_->checkLiveFor(what); }

  /// Before `run`, these name the application's memory that the work will use.
  void reads(const Area& area) { uses(UseMode::Reads, {&area, 1}); }
  void writes(const Area& area) { uses(UseMode::Writes, {&area, 1}); }
  void reads(std::span<const Area> areas) { uses(UseMode::Reads, areas); }
  void writes(std::span<const Area> areas) { uses(UseMode::Writes, areas); }
  /// For what those cannot say. Only with a stream.
  Operation& operation() { return operation_; }

  /// Calls `enqueue(Queue&)`, with the waits before and after it that the mode asks for.
  template <typename Enqueue>
  Status run(const Enqueue& enqueue) {
    FERRY_TRY(stream_ ? Status::OK() : waitForDevices());
    FERRY_TRY(queue_->admit(operation_));
    const Status queued = enqueue(*queue_);
    // Even after a failure, a blocking call must not return while part of its work may touch the caller's memory.
    const Status finished = blocking_ ? queue_->finish() : Status::OK();
    return queued.ok() ? finished : queued;
  }

 private:
  Submission(std::string_view name, std::optional<Stream> stream, bool blocking)
      : operation_{name}, stream_(stream), blocking_(blocking) {}

  void uses(UseMode mode, std::span<const Area> areas) {
    operation_.add(mode, areas);
    for (const Area& area : areas) {
      if (!stream_ && isOnDevice(area)) {
        devices_.push_back(area.memory.device);
      }
    }
  }

  /// Without a stream, checks that there is a device.
  Status open();
  Status waitForDevices();

  Operation operation_;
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

}  // namespace ferry::inline FERRY_ABI::detail
