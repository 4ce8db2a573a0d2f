#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "runtime/hazard/stream_clock.hpp"
#include "runtime/seam/core.hpp"
#include "runtime/stream/deferred_failure.hpp"
#include "runtime/stream/marker.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A place in one queue's work: the number of submissions before it.
enum class Position : std::uint64_t {};

/// What a Stream refers to: a backend's stream, and how far its work has got.
///
/// All work reaches the backend through `submit`, so a queue knows without asking the driver when nothing has been
/// added since it was last seen idle. That is what makes reusing memory cheap.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  /// Unlike its address, never another queue's.
  enum class Number : std::uint64_t {};

  /// `label` is how messages refer to it, such as "the default stream".
  Queue(backend::StreamObject* stream, int device, StreamPriority priority, std::string label);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  Number number() const { return number_; }
  int device() const { return device_; }
  StreamPriority priority() const { return priority_; }
  /// Null unless hazards are checked.
  const std::shared_ptr<StreamClock>& clock() const { return clock_; }
  /// For its next `synchronize` to report.
  const std::shared_ptr<DeferredFailure>& deferredFailure() const { return deferredFailure_; }

  /// Calls `enqueue(backend::StreamObject*)`.
  template <typename Enqueue>
  Status submit(const Enqueue& enqueue) {
    Status queued = enqueue(stream_);
    ++submitted_;
    return queued;
  }
  Status flush() { return backend::flush(stream_); }

  /// For native calls. From now on the application may add work that the queue does not see, or capture the stream.
  backend::StreamObject* expose();
  /// Its handle is gone, so it gets no more work.
  void retire() { retired_ = true; }
  bool isRetired() const { return retired_; }
  /// Takes back `expose`, for a stream whose handle is gone.
  void conceal();
  /// Marks the work so far, and never touches the backend's stream again.
  void seal();
  /// Whether the application is capturing it into a graph of its own.
  bool isCaptured() const;

  PotentialValue<MarkerPtr> mark(Timing timing = Timing::Off);
  /// A marker after all work so far, or null if all of it is known to be done.
  PotentialValue<MarkerPtr> markPendingWork();
  /// Null before the first.
  MarkerPtr newestMarker() const;

  /// The end of all work so far.
  Position end();
  /// How far some wait or query has seen it get. Does not ask the backend.
  Position knownProgress() const;

 private:
  backend::StreamObject* stream_;
  Number number_;
  int device_;
  StreamPriority priority_;
  std::shared_ptr<StreamClock> clock_;
  std::shared_ptr<DeferredFailure> deferredFailure_ = std::make_shared<DeferredFailure>();
  std::atomic<bool> exposed_ = false;
  std::atomic<bool> retired_ = false;
  std::atomic<std::uint64_t> submitted_ = 0;

  mutable std::mutex mutex_;
  MarkerPtr newestMarker_;
  Position marked_{};
  /// Of the last marker that was known to have passed when a newer one replaced it.
  Position passed_{};
};

using QueuePtr = std::shared_ptr<Queue>;

}  // namespace ferry::inline FERRY_ABI::detail
