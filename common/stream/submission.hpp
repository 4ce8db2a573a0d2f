#pragma once

#include <optional>
#include <vector>

#include "memory/area.hpp"
#include "stream/queues.hpp"

namespace ferry::detail {

/// Where an operation runs, and whether its caller waits: the one meaning of Async and Blocking.
class Submission {
 public:
  static Submission async(Stream stream) { return {stream, false}; }
  static Submission blocking(std::optional<Stream> stream = {}) { return {stream, true}; }

  /// Checks the stream. Without one, checks that there is a device.
  Status open();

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
  Submission(std::optional<Stream> stream, bool blocking) : stream_(stream), blocking_(blocking) {}
  Status waitForDevices();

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
  FERRY_TRY_ASSIGN(const QueuePtr other, findQueue(defaultStream(Device(area.memory.device))));
  FERRY_TRY(other->waitOn(queue));
  FERRY_TRY(enqueue(*other));
  return queue.waitOn(*other);
}

}  // namespace ferry::detail
