#include "record/recorded_work.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "memory/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {

RecordedWork::RecordedWork(Score score) : score_(std::move(score)), parts_{this} {
  for (const std::shared_ptr<RecordedWork>& nested : score_.nested) {
    parts_.push_back(nested.get());
  }
  std::ranges::sort(parts_);
}

Status RecordedWork::makeGraph() {
  if (score_.device) {
    const int device = *score_.device;
    FERRY_TRY_ASSIGN(graph_, backend::createGraph(device, score_.steps));
    if (graph_ != nullptr) {
      graphLease_ = outlastingWork(leaseEndingWith([graph = graph_] { backend::destroyGraph(graph); }), device);
    }
  }
  return Status::OK();
}

Status RecordedWork::takeCallbackFailure() const {
  for (const RecordedWork* part : parts_) {
    FERRY_TRY(part->score_.callbackFailure->take());
  }
  return Status::OK();
}

Status RecordedWork::replay(Queue& queue) {
  if (const int device = score_.device.value_or(queue.device()); device != queue.device()) {
    return invalid("it was recorded on device {}, and the stream is on device {}", device, queue.device());
  }
  for (const MemoryRef& memory : score_.used) {
    FERRY_TRY(checkLive(memory, "the recorded memory"));
  }
  FERRY_TRY(takeCallbackFailure());
  return queue.isLive() ? run(queue) : becomePartOf(queue);
}

Status RecordedWork::run(Queue& queue) {
  std::vector<std::unique_lock<std::mutex>> locks;
  std::vector<LastUse*> uses;
  for (RecordedWork* part : parts_) {
    locks.emplace_back(part->mutex_);
    uses.push_back(&part->last_);
  }
  FERRY_TRY(admit(queue, uses));
  const auto launchGraph = [&](backend::StreamObject* stream) { return backend::enqueueGraph(stream, graph_); };
  return inTurn(queue, uses, [&] { return graph_ != nullptr ? queue.submit(launchGraph) : enqueueSteps(queue); });
}

Status RecordedWork::becomePartOf(Queue& queue) {
  Recorder* const recorder = Recorder::current();
  if (recorder == nullptr) {
    FERRY_TRY(queue.keep(shared_from_this()));
    return enqueueSteps(queue);
  }
  for (const MemoryRef& memory : score_.used) {
    recorder->noteUse(memory);
  }
  std::vector<LastUse*> uses(parts_.size());
  std::ranges::transform(parts_, uses.begin(),
                         [&](RecordedWork* part) { return &recorder->nest(part->shared_from_this()); });
  FERRY_TRY(admit(queue, uses));
  return inTurn(queue, uses, [&] { return enqueueSteps(queue); });
}

Status RecordedWork::admit(Queue& queue, std::span<LastUse* const> uses) const {
  Operation operation{"Recording::replay", score_.uses};
  for (const LastUse* use : uses) {
    use->addTo(operation);
  }
  return queue.admit(operation);
}

Status RecordedWork::enqueueSteps(Queue& queue) const {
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

}  // namespace ferry::inline FERRY_ABI::detail
