#pragma once

#include <mutex>

#include <ferry/recording.hpp>

#include "record/recorder.hpp"
#include "record/seam.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What a Recording refers to.
class RecordedWork : public std::enable_shared_from_this<RecordedWork> {
 public:
  explicit RecordedWork(Score score);

  Status makeGraph();
  std::size_t stepCount() const { return score_.steps.size(); }
  Status replay(Queue& queue);
  /// The first exception from its callbacks since the last call.
  Status takeCallbackFailure() const;

 private:
  Status run(Queue& queue);
  /// Of another recording, or of the application's capture.
  Status becomePartOf(Queue& queue);
  Status admit(Queue& queue, std::span<LastUse* const> uses) const;
  Status enqueueSteps(Queue& queue) const;

  Score score_;
  /// Itself and those that it replays, whose scratch memory it shares. By address, which is the order of locking.
  std::vector<RecordedWork*> parts_;
  backend::GraphObject* graph_ = nullptr;
  Lease graphLease_;
  std::mutex mutex_;
  LastUse last_;
};

}  // namespace ferry::inline FERRY_ABI::detail
