#pragma once

#include <mutex>

#include <ferry/recording.hpp>

#include "runtime/record/recorder.hpp"
#include "runtime/seam/graphs.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What a Recording refers to.
class RecordedWork : public std::enable_shared_from_this<RecordedWork> {
 public:
  explicit RecordedWork(RecordedContents contents);

  Status makeGraph();
  std::size_t stepCount() const { return contents_.steps.size(); }
  Status replay(Encoder& encoder);
  /// The first exception from its callbacks since the last call.
  Status takeCallbackFailure() const;

 private:
  Status run(Encoder& encoder);
  /// Of another recording, or of the application's capture.
  Status becomePartOf(Encoder& encoder);
  Status admit(Encoder& encoder, std::span<LastUse* const> uses) const;
  Status enqueueSteps(Encoder& encoder) const;

  RecordedContents contents_;
  /// Itself and those that it replays, whose scratch memory it shares. By address, which is the order of locking.
  std::vector<RecordedWork*> parts_;
  backend::GraphObject* graph_ = nullptr;
  Lease graphLease_;
  std::mutex mutex_;
  LastUse last_;
};

}  // namespace ferry::inline FERRY_ABI::detail
