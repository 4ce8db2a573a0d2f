#pragma once

#include <memory>
#include <mutex>

#include "hazard/history.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One stream, as the checker sees it: what its next operation will follow.
class Timeline {
 public:
  Timeline(History& history, StreamTag stream) : history_(history), stream_(std::move(stream)) {}

  const StreamTag& stream() const { return stream_; }

  Past now() const {
    const std::lock_guard lock(mutex_);
    return past_;
  }

  void follow(const Past& earlier) {
    const std::lock_guard lock(mutex_);
    past_.add(earlier);
  }

  /// A refused operation leaves no trace.
  Status admit(const Operation& operation) {
    const std::lock_guard lock(mutex_);
    Stamp stamp{tag_.lock(), ++ticks_};
    if (!stamp.stream) {
      tag_ = stamp.stream = std::make_shared<const StreamTag>(stream_);
    }
    Past past = past_;
    past.add(operation.awaited);
    FERRY_TRY(history_.admit(operation, stamp, past));
    past.add(stamp);
    past_ = std::move(past);
    return Status::OK();
  }

 private:
  History& history_;
  const StreamTag stream_;

  mutable std::mutex mutex_;
  std::weak_ptr<const StreamTag> tag_;
  std::uint64_t ticks_ = 0;
  Past past_;
};

}  // namespace ferry::inline FERRY_ABI::detail
