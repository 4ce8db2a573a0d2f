#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "backend.hpp"
#include "stream/marker.hpp"

namespace ferry::detail {

/// What a Stream refers to. All work reaches the backend through here, so a queue knows without asking the driver when
/// nothing has been added since it was last seen idle. That is what makes reusing memory cheap.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  Queue(backend::StreamObject* stream, int device, StreamPriority priority)
      : stream_(stream), device_(device), priority_(priority) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { backend::destroyStream(stream_); }

  int device() const { return device_; }
  StreamPriority priority() const { return priority_; }

  /// For native calls. From now on the application may add work that the queue does not see.
  backend::StreamObject* expose() {
    exposed_ = true;
    return stream_;
  }

  /// Marks the work so far, and never touches the backend's stream again.
  void seal();

  Status copy(const Area& dst, const Area& src) { return counted(backend::copy(stream_, dst, src)); }
  Status launch(const KernelCall& call, const Range& range) { return counted(backend::launch(stream_, call, range)); }
  /// For the seam's optional groups: calls `enqueue(backend::StreamObject*)`.
  template <typename Enqueue>
  Status submit(const Enqueue& enqueue) {
    return counted(enqueue(stream_));
  }
  Status callback(std::function<void()> function);
  Status waitOn(const Marker& marker);
  /// Later work waits for all that is queued on `earlier` now.
  Status waitOn(Queue& earlier);
  Status flush() { return backend::flush(stream_); }

  PotentialValue<MarkerPtr> record(Timing timing = Timing::Off);
  /// A marker after all work so far, or null if all of it is known to be done.
  PotentialValue<MarkerPtr> markPendingWork();
  PotentialValue<bool> isIdle();
  Status waitUntilIdle();
  /// Waits, and then reports a callback's exception, once.
  Status synchronize();

 private:
  Status counted(Status status) {
    ++submitted_;
    return status;
  }

  backend::StreamObject* stream_;
  int device_;
  StreamPriority priority_;
  std::atomic<bool> exposed_ = false;
  std::atomic<std::uint64_t> submitted_ = 0;

  std::mutex mutex_;
  /// The newest marker, and how many submissions it follows.
  MarkerPtr marker_;
  std::uint64_t marked_ = 0;
  Status callbackFailure_;
};

using QueuePtr = std::shared_ptr<Queue>;

}  // namespace ferry::detail
