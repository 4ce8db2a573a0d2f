#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "backend.hpp"
#include "hazard/timeline.hpp"
#include "memory/lease.hpp"
#include "stream/callbacks.hpp"
#include "stream/marker.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Track;

/// What a Stream refers to. All work reaches the backend through here, so a queue knows without asking the driver when
/// nothing has been added since it was last seen idle. That is what makes reusing memory cheap.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  /// `label` is how messages refer to it, such as "the default stream".
  Queue(backend::StreamObject* stream, int device, StreamPriority priority, std::string label);
  /// A stand-in, which records.
  explicit Queue(std::shared_ptr<Track> track);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  int device() const { return device_; }
  StreamPriority priority() const { return priority_; }

  /// For native calls. From now on the application may add work that the queue does not see.
  backend::StreamObject* expose();

  /// Null unless it is a stand-in.
  Track* track() const { return track_.get(); }
  /// Whether work that it is given runs, once: it is neither a stand-in nor being captured by the application.
  bool isLive() const { return !track_ && !isCaptured(); }
  /// Refuses `what`, such as "a blocking call", unless the queue is live.
  Status checkLiveFor(std::string_view what) const;
  /// Comes before work on the application's memory, since a recording must know it.
  Status noteUse(const MemoryRef& memory);
  /// Comes before work on Ferry's own memory, which must then last as long as a recording or a capture of that work.
  Status keep(const MemoryRef& memory);
  Status keep(const Lease& lease);

  /// Null unless hazards are checked.
  const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
  /// What later work here follows. Empty unless hazards are checked.
  Past past() const { return timeline_ ? timeline_->now() : Past{}; }
  /// Comes before the work of every public call, which it refuses if a wait is missing.
  Status admit(const Operation& operation) {
    return timeline_ && !isCaptured() ? timeline_->admit(operation) : Status::OK();
  }

  /// Marks the work so far, and never touches the backend's stream again.
  void seal();

  Status copy(const Area& dst, const Area& src);
  Status launch(const KernelCall& call, const Range& range);
  /// For the seam's optional groups, which are not recorded: calls `enqueue(backend::StreamObject*)`.
  template <typename Enqueue>
  Status submit(const Enqueue& enqueue) {
    return track_ ? checkLiveFor("work with another API") : counted(enqueue(stream_));
  }
  Status callback(std::function<void()> function);
  Status waitOn(const Marker& marker);
  /// Later work waits for all that is queued on `earlier` now.
  Status waitOn(Queue& earlier);
  Status flush() { return track_ ? Status::OK() : backend::flush(stream_); }

  PotentialValue<MarkerPtr> record(Timing timing = Timing::Off);
  /// A marker after all work so far, or null if all of it is known to be done.
  PotentialValue<MarkerPtr> markPendingWork();
  PotentialValue<bool> isIdle();
  Status waitUntilIdle();
  /// The same two for the application, which may then rely on the answer.
  PotentialValue<bool> query();
  Status finish();
  /// A callback's exception, once.
  Status takeCallbackFailure() { return callbackFailure_->take(); }
  /// Finishes, and then gives that.
  Status synchronize();

 private:
  bool isCaptured() const;
  Status enqueueWait(const Marker& marker);
  Status counted(Status status) {
    ++submitted_;
    return status;
  }

  /// One of these two is null.
  backend::StreamObject* stream_ = nullptr;
  std::shared_ptr<Track> track_;
  int device_;
  StreamPriority priority_;
  std::shared_ptr<Timeline> timeline_;
  std::atomic<bool> exposed_ = false;
  std::atomic<std::uint64_t> submitted_ = 0;

  std::mutex mutex_;
  /// The newest marker, and how many submissions it follows.
  MarkerPtr marker_;
  std::uint64_t marked_ = 0;

  std::shared_ptr<CallbackFailure> callbackFailure_ = std::make_shared<CallbackFailure>();
};

using QueuePtr = std::shared_ptr<Queue>;

}  // namespace ferry::inline FERRY_ABI::detail
