#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "base/lease.hpp"
#include "runtime/stream/last_use.hpp"

namespace ferry::inline FERRY_ABI::detail {

class RecordedStream;

/// Takes one call's copies, launches and callbacks to where its stream's work goes now: to the device, into the calling
/// thread's recording, or into a graph that the application is capturing. Operations need not know which.
class Encoder {
 public:
  static PotentialValue<Encoder> open(Stream stream);
  explicit Encoder(QueuePtr queue);

  int device() const { return queue_->device(); }
  Queue& queue() const { return *queue_; }
  /// Null unless the work is being recorded.
  RecordedStream* recorded() const { return recorded_; }

  /// Whether its work runs, once: it is neither recorded nor captured.
  bool isLive() const { return recorded_ == nullptr && !captured_; }
  /// Refuses `what`, such as "a blocking call", unless it is live.
  Status checkLiveFor(std::string_view what) const;

  /// Null unless hazards are checked.
  const std::shared_ptr<StreamClock>& clock() const;
  /// What later work here follows. Empty unless hazards are checked.
  VectorClock now() const { return clock() ? clock()->now() : VectorClock{}; }
  /// Comes before the work of every public call, which it refuses if a wait is missing.
  Status admit(const Operation& operation) const;

  /// Comes before work on the application's memory, since a recording must know it.
  Status noteUse(const MemoryRef& memory) const { return isLive() ? Status::OK() : noteRepeatedUse(memory); }
  /// Comes before work on Ferry's own memory, which must then last as long as a recording or a capture of that work.
  Status keep(const MemoryRef& memory);
  Status keep(const Lease& lease);

  Status copy(const Area& dst, const Area& src);
  Status launch(const KernelCall& call, const Range& range);
  Status callback(std::function<void()> function);
  /// For the seam's optional groups, which are not recorded: calls `enqueue(backend::StreamObject*)`.
  template <typename Enqueue>
  Status submit(const Enqueue& enqueue) {
    return recorded_ != nullptr ? checkLiveFor("work with another API") : queue_->submit(enqueue);
  }
  /// For the application's own calls, which a recording cannot hold.
  backend::StreamObject* expose() const;

  PotentialValue<MarkerPtr> mark(Timing timing = Timing::Off);
  /// To the end of the work so far.
  Status moveHere(LastUse& use);

  /// Later work here waits for these.
  Status waitOn(const Marker& marker);
  Status waitOn(const LastUse& use);
  /// For all that `earlier` has now.
  Status waitOn(Encoder earlier);

 private:
  Status noteRepeatedUse(const MemoryRef& memory) const;
  Status enqueueWait(const Marker& marker);

  QueuePtr queue_;
  RecordedStream* recorded_ = nullptr;
  bool captured_ = false;
};

/// Runs `enqueue()` after those uses, and then moves them past whatever it queued, even if it failed half-way.
template <typename Enqueue>
Status afterLastUses(Encoder& encoder, std::span<LastUse* const> uses, const Enqueue& enqueue) {
  for (const LastUse* use : uses) {
    FERRY_TRY(encoder.waitOn(*use));
  }
  const Status queued = enqueue();
  LastUse after;
  const Status marked = encoder.moveHere(after);
  for (LastUse* use : uses) {
    *use = after;
  }
  return queued.ok() ? marked : queued;
}

}  // namespace ferry::inline FERRY_ABI::detail
