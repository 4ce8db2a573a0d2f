#pragma once

#include <memory>
#include <mutex>

#include "runtime/hazard/history.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One stream, as the checker sees it: what its next operation will follow.
class StreamClock {
 public:
  StreamClock(History& history, StreamTag stream) : history_(history), stream_(std::move(stream)) {}

  const StreamTag& stream() const { return stream_; }

  VectorClock now() const {
    const std::lock_guard lock(mutex_);
    return now_;
  }

  void follow(const VectorClock& earlier) {
    const std::lock_guard lock(mutex_);
    now_.add(earlier);
  }

  /// An operation with a hazard leaves no trace.
  std::optional<Hazard> admit(const Operation& operation) {
    const std::lock_guard lock(mutex_);
    Stamp stamp{tag_.lock(), ++ticks_};
    if (!stamp.stream) {
      tag_ = stamp.stream = std::make_shared<const StreamTag>(stream_);
    }
    VectorClock preceding = now_;
    preceding.add(operation.awaited);
    std::optional<Hazard> hazard = history_.admit(operation, stamp, preceding);
    if (!hazard) {
      preceding.add(stamp);
      now_ = std::move(preceding);
    }
    return hazard;
  }

 private:
  History& history_;
  const StreamTag stream_;

  mutable std::mutex mutex_;
  std::weak_ptr<const StreamTag> tag_;
  std::uint64_t ticks_ = 0;
  VectorClock now_;
};

}  // namespace ferry::inline FERRY_ABI::detail
