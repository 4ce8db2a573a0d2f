#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <ferry/stream.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
class RecordedWork;
}

/// Operations that were checked and planned once, and are queued again with one call. On CUDA that is a graph. Copies
/// share it, and it may be dropped while it runs.
class FERRY_API Recording {
 public:
  /// Calls `work`, and records in place of queueing all that this thread gives to any streams of one device meanwhile,
  /// with the events between them. Other threads use those streams as ever.
  ///
  /// What would need the host or outside work is refused, and fails the recording: blocking calls, waits for a stream,
  /// ordinary host memory, earlier events, native handles, semaphores, channels and flow sessions.
  static PotentialValue<Recording> record(const std::function<Status()>& work);

  /// Queues it as one operation: after the stream's earlier work and any earlier replay, and before the stream's later
  /// work. Memory is read anew; sizes and kernels' values are as recorded. It keeps none of your memory alive, and is
  /// refused once any of that is released. It also reports, once, an exception from a callback of an earlier replay.
  Status replay(Stream stream) const;

  /// The copies, kernels and callbacks that a replay runs. Small copies that share a kernel count once.
  std::size_t stepCount() const;

 private:
  friend detail::Access;
  std::shared_ptr<detail::RecordedWork> ref_;
};

}  // namespace ferry::inline FERRY_ABI
