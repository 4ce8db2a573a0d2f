#pragma once

#include <any>
#include <map>
#include <optional>
#include <string_view>

#include "base/lease.hpp"
#include "runtime/seam/recorded_steps.hpp"
#include "runtime/stream/last_use.hpp"

namespace ferry::inline FERRY_ABI::detail {

class RecordedWork;
class Recorder;

/// All that was recorded.
struct RecordedContents {
  /// Set if there are steps.
  std::optional<int> device{};
  std::vector<RecordedStep> steps{};
  /// The application's allocations, once each, which must be live at a replay.
  std::vector<MemoryRef> used{};
  /// What the recording keeps alive, such as scratch memory and tables.
  std::vector<Lease> kept{};
  /// Recordings that it replays, at any depth.
  std::vector<std::shared_ptr<RecordedWork>> nested{};
  std::shared_ptr<DeferredFailure> callbackFailure = std::make_shared<DeferredFailure>();
  /// For the hazard checker: what a replay uses.
  std::vector<MemoryUse> uses{};
};

/// One stream's part in a recording.
class RecordedStream {
 public:
  RecordedStream(Recorder& recorder, const Queue& queue);

  Recorder& recorder() const { return recorder_; }
  /// Null unless hazards are checked. Recorded streams become branches of a graph, so they are checked against each
  /// other.
  const std::shared_ptr<StreamClock>& clock() const { return clock_; }

  Status add(RecordedStep::Action action);
  Status addCallback(std::function<void()> function);
  MarkerPtr mark();
  Status waitOn(const Marker& marker);

  /// Lets later work join the last step. `state` is whatever its maker needs for that.
  void openLastStep(std::any state);
  /// That state, as long as new work would follow nothing but that step. Else null.
  std::any* stateOfOpenStep();
  void replaceOpenStep(RecordedStep::Action action);

 private:
  Recorder& recorder_;
  int device_;
  std::shared_ptr<StreamClock> clock_;
  /// What the next step follows.
  StepSet frontier_;
  std::size_t openStep_ = 0;
  std::any openState_;
};

/// Takes the work of one thread for its lifetime: that thread's Encoders write to its RecordedStreams.
class Recorder {
 public:
  Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// The calling thread's, if it is recording.
  static Recorder* current();

  RecordedStream& streamFor(const Queue& queue);

  /// Gives the failure, and remembers the first, since an operation may have been recorded in part.
  Status refuse(std::string_view what);
  void noteUse(const MemoryRef& memory);
  void keep(const MemoryRef& memory);
  void keep(const Lease& lease) { contents_.kept.push_back(lease); }
  /// Gives its last replay within this recording.
  LastUse& nest(const std::shared_ptr<RecordedWork>& work) { return nested_[work]; }

  PotentialValue<RecordedContents> finish();

 private:
  friend class RecordedStream;
  using IdKey = std::pair<std::uint32_t, std::uint32_t>;
  struct Mark {
    MarkerPtr marker;
    StepSet after;
  };

  RecordedContents contents_;
  Status failure_;
  History history_;
  std::map<Queue::Number, RecordedStream> streams_;
  std::map<const Marker*, Mark> markers_;
  std::map<std::shared_ptr<RecordedWork>, LastUse> nested_;
  /// Kept memory has an empty entry.
  std::map<IdKey, std::optional<MemoryRef>> allocations_;
};

}  // namespace ferry::inline FERRY_ABI::detail
