#include "base/immortal.hpp"
#include "flow/session.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::Encoder;
using detail::FlowState;
using detail::Submission;

/// Calls `work(FlowState&, Submission&)` under the session's mutex.
template <typename Work>
Status onSession(std::string_view name, FlowState* state, Stream stream, const Work& work) {
  return Submission::async(name, stream).perform([&](Submission& submission) {
    if (state == nullptr) {
      return detail::invalid("the session was never created, or was moved from");
    }
    const std::lock_guard lock(state->mutex());
    FERRY_TRY(state->checkDevice(submission.device()));
    FERRY_TRY(submission.checkLiveFor("a flow session, whose inputs move on at each frame,"));
    return work(*state, submission);
  });
}

}  // namespace

FlowSession::FlowSession() = default;
FlowSession::FlowSession(FlowSession&& other) noexcept = default;
FlowSession& FlowSession::operator=(FlowSession&& other) noexcept = default;
FlowSession::~FlowSession() = default;

PotentialValue<FlowSession> FlowSession::create(const FlowSpec& spec, std::string_view name) {
  FlowSession session;
  FERRY_TRY_ASSIGN(session.state_, detail::named("FlowSession::create", name, FlowState::create(spec, name)));
  return session;
}

const FlowSpec& FlowSession::spec() const { return state_ ? state_->spec() : detail::immortal<FlowSpec>(); }

Status FlowSession::push(const ConstFrame& frame, Stream stream) {
  return onSession("FlowSession::push", state_.get(), stream, [&](FlowState& state, Submission& submission) {
    FERRY_TRY(state.checkInput(Access::ref(frame), "the frame"));
    state.addPush(submission.operation(), Access::ref(frame));
    return submission.run([&](Encoder& encoder) { return state.push(encoder, Access::ref(frame)); });
  });
}

PotentialValue<Frame> FlowSession::nextInput(Stream stream) {
  PotentialValue<Frame> frame = Frame{};
  FERRY_TRY(onSession("FlowSession::nextInput", state_.get(), stream, [&](FlowState& state, Submission& submission) {
    state.addNextInput(submission.operation());
    return submission.run([&](Encoder& encoder) {
      frame = Access::make<Frame>(state.nextInput(encoder));
      return frame.status();
    });
  }));
  return frame;
}

void FlowSession::restart() {
  if (state_) {
    const std::lock_guard lock(state_->mutex());
    state_->restart();
  }
}

Status FlowSession::estimate(FieldDestination dst, Stream stream, const FlowExtras& extras) {
  return onSession("FlowSession::estimate", state_.get(), stream, [&](FlowState& state, Submission& submission) {
    FERRY_TRY(state.checkOutputs(Access::ref(dst), extras, submission.device()));
    FERRY_TRY(state.checkHasPair());
    state.addEstimate(submission.operation(), Access::ref(dst), extras);
    return submission.run([&](Encoder& encoder) { return state.estimate(encoder, Access::ref(dst), extras); });
  });
}

Status FlowSession::estimate(FieldDestination dst, const ConstFrame& first, const ConstFrame& second, Stream stream,
                             const FlowExtras& extras) {
  return onSession("FlowSession::estimate", state_.get(), stream, [&](FlowState& state, Submission& submission) {
    FERRY_TRY(state.checkInput(Access::ref(first), "the first frame"));
    FERRY_TRY(state.checkInput(Access::ref(second), "the second frame", 1));
    FERRY_TRY(state.checkOutputs(Access::ref(dst), extras, submission.device()));
    state.addPush(submission.operation(), Access::ref(first));
    state.addPush(submission.operation(), Access::ref(second), 1);
    state.addEstimate(submission.operation(), Access::ref(dst), extras, 2);
    return submission.run([&](Encoder& encoder) {
      state.restart();
      FERRY_TRY(state.push(encoder, Access::ref(first)));
      FERRY_TRY(state.push(encoder, Access::ref(second)));
      return state.estimate(encoder, Access::ref(dst), extras);
    });
  });
}

}  // namespace ferry::inline FERRY_ABI
