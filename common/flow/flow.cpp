#include "core/immortal.hpp"
#include "flow/session.hpp"
#include "stream/submission.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::Access;
using detail::FlowState;
using detail::Queue;

/// Calls `operation(FlowState&, Queue&)` under the session's mutex.
template <typename Operation>
Status onSession(std::string_view name, FlowState* state, Stream stream, const Operation& operation) {
  return detail::Submission::async(name, stream).perform([&](detail::Submission& submission) {
    if (state == nullptr) {
      return detail::invalid("the session was never created, or was moved from");
    }
    const std::lock_guard lock(state->mutex());
    FERRY_TRY(state->checkDevice(submission.device()));
    return submission.run([&](Queue& queue) {
      FERRY_TRY(queue.checkLiveFor("a flow session, whose inputs move on at each frame,"));
      return operation(*state, queue);
    });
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
  return onSession("FlowSession::push", state_.get(), stream, [&](FlowState& state, Queue& queue) {
    FERRY_TRY(state.checkInput(Access::ref(frame), "the frame"));
    return state.push(queue, Access::ref(frame));
  });
}

PotentialValue<Frame> FlowSession::nextInput(Stream stream) {
  PotentialValue<Frame> frame = Frame{};
  FERRY_TRY(onSession("FlowSession::nextInput", state_.get(), stream, [&](FlowState& state, Queue& queue) {
    frame = Access::make<Frame>(state.nextInput(queue));
    return frame.status();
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
  return onSession("FlowSession::estimate", state_.get(), stream, [&](FlowState& state, Queue& queue) {
    FERRY_TRY(state.checkOutputs(Access::ref(dst), extras, queue.device()));
    FERRY_TRY(state.checkHasPair());
    return state.estimate(queue, Access::ref(dst), extras);
  });
}

Status FlowSession::estimate(FieldDestination dst, const ConstFrame& first, const ConstFrame& second, Stream stream,
                             const FlowExtras& extras) {
  return onSession("FlowSession::estimate", state_.get(), stream, [&](FlowState& state, Queue& queue) {
    FERRY_TRY(state.checkInput(Access::ref(first), "the first frame"));
    FERRY_TRY(state.checkInput(Access::ref(second), "the second frame", 1));
    FERRY_TRY(state.checkOutputs(Access::ref(dst), extras, queue.device()));
    state.restart();
    FERRY_TRY(state.push(queue, Access::ref(first)));
    FERRY_TRY(state.push(queue, Access::ref(second)));
    return state.estimate(queue, Access::ref(dst), extras);
  });
}

}  // namespace ferry::inline FERRY_ABI
