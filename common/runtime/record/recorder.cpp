#include "runtime/record/recorder.hpp"

#include <algorithm>
#include <iterator>

#include "base/errors.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

thread_local Recorder* threadRecorder = nullptr;

std::size_t valueBytesOf(const Parameter& parameter) {
  if (parameter.kind == ParameterKind::BufferList) {
    return sizeof(BufferList);
  }
  const bool isValue = parameter.kind == ParameterKind::Value || parameter.kind == ParameterKind::Frame;
  return isValue ? parameter.type.element.bytes : 0;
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

RecordedStream& Recorder::streamFor(const Queue& queue) {
  return streams_.try_emplace(queue.number(), *this, queue).first->second;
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

PotentialValue<RecordedContents> Recorder::finish() {
  FERRY_TRY(failure_);
  for (const auto& [id, memory] : allocations_) {
    if (memory) {
      FERRY_TRY(checkLive(*memory, "the recorded memory"));
      contents_.used.push_back(*memory);
    }
  }
  for (const auto& [work, use] : nested_) {
    contents_.nested.push_back(work);
  }
  contents_.uses = history_.uses();
  return std::move(contents_);
}

RecordedStream::RecordedStream(Recorder& recorder, const Queue& queue) : recorder_(recorder), device_(queue.device()) {
  if (queue.clock()) {
    clock_ = std::make_shared<StreamClock>(recorder.history_, queue.clock()->stream());
  }
}

Status RecordedStream::add(RecordedStep::Action action) {
  RecordedContents& contents = recorder_.contents_;
  if (const int device = contents.device.value_or(device_); device != device_) {
    return recorder_.refuse(fmt::format("work on both device {} and device {}", device, device_));
  }
  contents.device = device_;
  contents.steps.push_back({std::move(action), std::exchange(frontier_, {contents.steps.size()})});
  return Status::OK();
}

Status RecordedStream::addCallback(std::function<void()> function) {
  return add(lastingCallback(std::move(function), recorder_.contents_.callbackFailure));
}

void RecordedStream::openLastStep(std::any state) {
  openStep_ = frontier_.back();
  openState_ = std::move(state);
}

std::any* RecordedStream::stateOfOpenStep() {
  // Work that joins a step runs as early as that step.
  return openState_.has_value() && frontier_ == StepSet{openStep_} ? &openState_ : nullptr;
}

void RecordedStream::replaceOpenStep(RecordedStep::Action action) {
  recorder_.contents_.steps[openStep_].action = std::move(action);
}

MarkerPtr RecordedStream::mark() {
  auto marker = std::make_shared<Marker>(nullptr, device_, Timing::Off, MarkerKind::Recorded,
                                         clock_ ? clock_->now() : VectorClock{});
  recorder_.markers_[marker.get()] = {marker, frontier_};
  return marker;
}

Status RecordedStream::waitOn(const Marker& marker) {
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
