#include "record/recorder.hpp"

#include <algorithm>
#include <iterator>

#include "core/errors.hpp"
#include "memory/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

thread_local Recorder* threadRecorder = nullptr;

std::size_t valueBytesOf(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::BufferList) {
    return sizeof(BufferList);
  }
  return parameter.kind == ParameterKind::Value ? parameter.type.element.bytes : 0;
}

}  // namespace

RecordedLaunch::RecordedLaunch(const KernelCall& call, const Range& range) : kernel_(&call.kernel), range_(range) {
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const auto* const value = static_cast<const std::byte*>(call.arguments[index].value);
    values_.emplace_back(value, value + valueBytesOf(call.kernel.parameters[index]));
    arguments_.push_back({call.arguments[index].area, values_.back().data()});
  }
}

Recorder::Recorder() { threadRecorder = this; }

Recorder::~Recorder() { threadRecorder = nullptr; }

Recorder* Recorder::current() { return threadRecorder; }

QueuePtr Recorder::standInFor(const QueuePtr& real) {
  QueuePtr& standIn = standIns_[real];
  if (!standIn) {
    standIn = std::make_shared<Queue>(std::make_shared<Track>(*this, real));
  }
  return standIn;
}

Status Recorder::refuse(std::string_view what) {
  Status refusal = failure(ErrType::UnsupportedAction, "{} cannot be recorded", what);
  failure_ = failure_.ok() ? refusal : failure_;
  return refusal;
}

void Recorder::noteUse(const MemoryRef& memory) {
  if (memory.claim == Claim::Allocation || memory.claim == Claim::View) {
    allocations_.try_emplace({memory.id.slot, memory.id.generation}, memory);
  }
}

void Recorder::keep(const MemoryRef& memory) {
  allocations_[{memory.id.slot, memory.id.generation}].reset();
  keep(leaseOf(memory));
}

PotentialValue<Score> Recorder::finish() {
  FERRY_TRY(failure_);
  for (const auto& [id, memory] : allocations_) {
    if (memory) {
      FERRY_TRY(checkLive(*memory, "the recorded memory"));
      score_.used.push_back(*memory);
    }
  }
  for (const auto& [work, use] : nested_) {
    score_.nested.push_back(work);
  }
  score_.uses = history_.uses();
  return std::move(score_);
}

Status Track::add(decltype(RecordedStep::action) action) {
  Score& score = recorder_.score_;
  if (const int device = score.device.value_or(real_->device()); device != real_->device()) {
    return recorder_.refuse(fmt::format("work on both device {} and device {}", device, real_->device()));
  }
  score.device = real_->device();
  score.steps.push_back({std::move(action), std::exchange(frontier_, {score.steps.size()})});
  return Status::OK();
}

Status Track::copy(const Area& dst, const Area& src) { return add(RecordedCopy{dst, src}); }

Status Track::launch(const KernelCall& call, const Range& range) { return add(RecordedLaunch(call, range)); }

void Track::openBatch(const Transfer& transfer) { lastBatch_ = {CopyBatch(transfer), frontier_.back()}; }

bool Track::joinBatch(const Transfer& transfer) {
  // A copy that joins a step runs as early as that step, so it must have nothing else to follow.
  if (!lastBatch_ || frontier_ != StepSet{lastBatch_->index} || !lastBatch_->copies.add(transfer)) {
    return false;
  }
  RecordedStep& step = recorder_.score_.steps[lastBatch_->index];
  lastBatch_->copies.withLaunch(
      [&](const KernelCall& call, const Range& range) { step.action = RecordedLaunch(call, range); });
  return true;
}

Status Track::callback(std::function<void()> function) {
  return add(lastingCallback(std::move(function), recorder_.score_.callbackFailure));
}

MarkerPtr Track::mark(Past past) {
  auto marker = std::make_shared<Marker>(nullptr, real_->device(), Timing::Off, MarkerKind::Recorded, std::move(past));
  recorder_.markers_[marker.get()] = {marker, frontier_};
  return marker;
}

Status Track::waitOn(const Marker& marker) {
  const auto known = recorder_.markers_.find(&marker);
  if (known == recorder_.markers_.end()) {
    return recorder_.refuse("a wait for an event from outside the recording");
  }
  StepSet both;
  std::ranges::set_union(frontier_, known->second.after, std::back_inserter(both));
  frontier_ = std::move(both);
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
