#include "runtime/replay/recorded_work.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {

RecordedWork::RecordedWork(RecordedContents contents) : contents_(std::move(contents)), parts_{this} {
  for (const std::shared_ptr<RecordedWork>& nested : contents_.nested) {
    parts_.push_back(nested.get());
  }
  std::ranges::sort(parts_);
}

Status RecordedWork::makeGraph() {
  if (contents_.device) {
    const int device = *contents_.device;
    FERRY_TRY_ASSIGN(graph_, backend::createGraph(device, contents_.steps));
    if (graph_ != nullptr) {
      graphLease_ = outlastingWork(leaseEndingWith([graph = graph_] { backend::destroyGraph(graph); }), device);
    }
  }
  return Status::OK();
}

Status RecordedWork::takeCallbackFailure() const {
  for (const RecordedWork* part : parts_) {
    FERRY_TRY(part->contents_.callbackFailure->take());
  }
  return Status::OK();
}

Status RecordedWork::replay(Encoder& encoder) {
  if (const int device = contents_.device.value_or(encoder.device()); device != encoder.device()) {
    return invalid("it was recorded on device {}, and the stream is on device {}", device, encoder.device());
  }
  for (const MemoryRef& memory : contents_.used) {
    FERRY_TRY(checkLive(memory, "the recorded memory"));
  }
  FERRY_TRY(takeCallbackFailure());
  return encoder.isLive() ? run(encoder) : becomePartOf(encoder);
}

Status RecordedWork::run(Encoder& encoder) {
  std::vector<std::unique_lock<std::mutex>> locks;
  std::vector<LastUse*> uses;
  for (RecordedWork* part : parts_) {
    locks.emplace_back(part->mutex_);
    uses.push_back(&part->last_);
  }
  FERRY_TRY(admit(encoder, uses));
  const auto launchGraph = [&](backend::StreamObject* stream) { return backend::enqueueGraph(stream, graph_); };
  return afterLastUses(encoder, uses,
                       [&] { return graph_ != nullptr ? encoder.submit(launchGraph) : enqueueSteps(encoder); });
}

Status RecordedWork::becomePartOf(Encoder& encoder) {
  Recorder* const recorder = Recorder::current();
  if (recorder == nullptr) {
    FERRY_TRY(encoder.keep(shared_from_this()));
    return enqueueSteps(encoder);
  }
  for (const MemoryRef& memory : contents_.used) {
    recorder->noteUse(memory);
  }
  std::vector<LastUse*> uses(parts_.size());
  std::ranges::transform(parts_, uses.begin(),
                         [&](RecordedWork* part) { return &recorder->nest(part->shared_from_this()); });
  FERRY_TRY(admit(encoder, uses));
  return afterLastUses(encoder, uses, [&] { return enqueueSteps(encoder); });
}

Status RecordedWork::admit(Encoder& encoder, std::span<LastUse* const> uses) const {
  if (!checksHazards()) {
    return Status::OK();
  }
  Operation operation{"Recording::replay", contents_.uses};
  for (const LastUse* use : uses) {
    use->addTo(operation);
  }
  return encoder.admit(operation);
}

Status RecordedWork::enqueueSteps(Encoder& encoder) const {
  for (const RecordedStep& step : contents_.steps) {
    if (const auto* const copy = std::get_if<RecordedCopy>(&step.action)) {
      FERRY_TRY(encoder.copy(copy->dst, copy->src));
    } else if (const auto* const launch = std::get_if<RecordedLaunch>(&step.action)) {
      FERRY_TRY(encoder.launch(launch->call(), launch->range()));
    } else {
      FERRY_TRY(encoder.callback([callback = std::get<LastingCallback>(step.action)] { (*callback)(); }));
    }
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
