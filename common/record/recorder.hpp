#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "copy/copy_batch.hpp"
#include "memory/lease.hpp"
#include "record/steps.hpp"
#include "stream/last_use.hpp"

namespace ferry::inline FERRY_ABI::detail {

class RecordedWork;

/// All that was recorded.
struct Score {
  /// Set if there are steps.
  std::optional<int> device{};
  std::vector<RecordedStep> steps{};
  /// The application's allocations, once each, which must be live at a replay.
  std::vector<MemoryRef> used{};
  /// Ferry's own, such as scratch memory and tables.
  std::vector<Lease> kept{};
  /// Recordings that it replays, at any depth.
  std::vector<std::shared_ptr<RecordedWork>> nested{};
  std::shared_ptr<CallbackFailure> callbackFailure = std::make_shared<CallbackFailure>();
  /// For the hazard checker: what a replay uses.
  std::vector<MemoryUse> uses{};
};

/// Takes the work of one thread for its lifetime. For each stream, that thread gets a stand-in Queue, which passes
/// what it is given to a Track.
class Recorder {
 public:
  Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// The calling thread's, if it is recording.
  static Recorder* current();

  QueuePtr standInFor(const QueuePtr& real);

  /// Gives the failure, and remembers the first, since an operation may have been recorded in part.
  Status refuse(std::string_view what);
  void noteUse(const MemoryRef& memory);
  void keep(const MemoryRef& memory);
  void keep(const Lease& lease) { score_.kept.push_back(lease); }
  /// Gives its last replay within this recording.
  LastUse& nest(const std::shared_ptr<RecordedWork>& work) { return nested_[work]; }

  /// Recorded streams become branches of a graph, so they are checked against each other.
  History& history() { return history_; }

  PotentialValue<Score> finish();

 private:
  friend class Track;
  using IdKey = std::pair<std::uint32_t, std::uint32_t>;
  struct Mark {
    MarkerPtr marker;
    StepSet after;
  };

  Score score_;
  Status failure_;
  History history_;
  std::map<QueuePtr, QueuePtr> standIns_;
  std::map<const Marker*, Mark> markers_;
  std::map<std::shared_ptr<RecordedWork>, LastUse> nested_;
  /// Kept memory has an empty entry.
  std::map<IdKey, std::optional<MemoryRef>> allocations_;
};

/// One stream's part in a recording.
class Track {
 public:
  Track(Recorder& recorder, QueuePtr real) : recorder_(recorder), real_(std::move(real)) {}

  Recorder& recorder() const { return recorder_; }
  Queue& real() const { return *real_; }

  Status copy(const Area& dst, const Area& src);
  Status launch(const KernelCall& call, const Range& range);
  /// Says that the last step is this transfer, which a CopyBatch takes.
  void openBatch(const Transfer& transfer);
  /// Makes such a transfer part of the last step, if it can run there.
  bool joinBatch(const Transfer& transfer);
  Status callback(std::function<void()> function);
  MarkerPtr mark(Past past);
  Status waitOn(const Marker& marker);

 private:
  struct BatchStep {
    CopyBatch copies;
    std::size_t index;
  };

  Status add(decltype(RecordedStep::action) action);

  Recorder& recorder_;
  QueuePtr real_;
  /// What the next step follows.
  StepSet frontier_;
  std::optional<BatchStep> lastBatch_;
};

}  // namespace ferry::inline FERRY_ABI::detail
