#include <mutex>

#include <ferry/recording.hpp>

#include "memory/allocations.hpp"
#include "record/recorder.hpp"
#include "record/seam.hpp"
#include "stream/submission.hpp"

namespace ferry::detail {

class RecordedWork : public std::enable_shared_from_this<RecordedWork> {
 public:
  explicit RecordedWork(Score score) : score_(std::move(score)) {}

  std::size_t stepCount() const { return score_.steps.size(); }

  Status makeGraph() {
    if (score_.device) {
      const int device = *score_.device;
      FERRY_TRY_ASSIGN(graph_, backend::createGraph(device, score_.steps));
      if (graph_ != nullptr) {
        graphLease_ = outlastingWork(leaseEndingWith([graph = graph_] { backend::destroyGraph(graph); }), device);
      }
    }
    return Status::OK();
  }

  Status replay(Queue& queue) {
    if (const int device = score_.device.value_or(queue.device()); device != queue.device()) {
      return invalid("it was recorded on device {}, and the stream is on device {}", device, queue.device());
    }
    for (const MemoryRef& memory : score_.used) {
      FERRY_TRY(checkLive(memory, "the recorded memory"));
    }
    FERRY_TRY(score_.callbackFailure->take());
    return queue.isLive() ? runAfterLastReplay(queue) : becomePartOf(queue);
  }

 private:
  /// Two replays share the scratch memory.
  Status runAfterLastReplay(Queue& queue) {
    const std::lock_guard lock(mutex_);
    const QueuePtr last = last_.lock();
    FERRY_TRY(last ? queue.waitOn(*last) : Status::OK());
    last_ = queue.weak_from_this();
    if (graph_ == nullptr) {
      return enqueueSteps(queue);
    }
    return queue.submit([&](backend::StreamObject* stream) { return backend::enqueueGraph(stream, graph_); });
  }

  /// Of another recording, or of the application's capture.
  Status becomePartOf(Queue& queue) {
    FERRY_TRY(queue.keep(shared_from_this()));
    for (const MemoryRef& memory : score_.used) {
      FERRY_TRY(queue.noteUse(memory));
    }
    return enqueueSteps(queue);
  }

  Status enqueueSteps(Queue& queue) const {
    for (const RecordedStep& step : score_.steps) {
      if (const auto* const copy = std::get_if<RecordedCopy>(&step.action)) {
        FERRY_TRY(queue.copy(copy->dst, copy->src));
      } else if (const auto* const launch = std::get_if<RecordedLaunch>(&step.action)) {
        FERRY_TRY(queue.launch(launch->call(), launch->range()));
      } else {
        FERRY_TRY(queue.callback([callback = std::get<LastingCallback>(step.action)] { (*callback)(); }));
      }
    }
    return Status::OK();
  }

  Score score_;
  backend::GraphObject* graph_ = nullptr;
  Lease graphLease_;
  std::mutex mutex_;
  std::weak_ptr<Queue> last_;
};

namespace {

PotentialValue<Score> scoreOf(const std::function<Status()>& work) {
  FERRY_TRY(checkOutsideCallback());
  if (Recorder* const outer = Recorder::current()) {
    return outer->refuse("making a recording");
  }
  if (!work) {
    return invalid("the work is empty");
  }
  Recorder recorder;
  FERRY_TRY(work());
  return recorder.finish();
}

PotentialValue<std::shared_ptr<RecordedWork>> recordWork(const std::function<Status()>& work) {
  FERRY_TRY_ASSIGN(Score score, scoreOf(work));
  collectLeases();
  auto recorded = std::make_shared<RecordedWork>(std::move(score));
  FERRY_TRY(recorded->makeGraph());
  return recorded;
}

}  // namespace
}  // namespace ferry::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<Recording> Recording::record(const std::function<Status()>& work) {
  return detail::Access::make<Recording>(detail::named("Recording::record", detail::recordWork(work)));
}

Status Recording::replay(Stream stream) const {
  return detail::Submission::async("Recording::replay", stream).perform([&](detail::Submission& submission) {
    return ref_ ? submission.run([&](detail::Queue& queue) { return ref_->replay(queue); })
                : detail::invalid("it was never recorded, or was moved from");
  });
}

std::size_t Recording::stepCount() const { return ref_ ? ref_->stepCount() : 0; }

}  // namespace ferry::inline FERRY_ABI
