#pragma once

#include <mutex>
#include <string>
#include <variant>

#include "flow/engine/hardware_engine.hpp"
#include "flow/portable/portable_engine.hpp"
#include "runtime/submit/encoder.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// What a FlowSession owns: an engine, a ring of its inputs, and the order of the work on them. Callers hold the mutex,
/// and make each check before the step that it guards.
class FlowState {
 public:
  static PotentialValue<std::unique_ptr<FlowState>> create(const FlowSpec& wanted, std::string_view name);

  const FlowSpec& spec() const { return spec_; }
  std::mutex& mutex() { return mutex_; }

  Status checkDevice(int device) const;
  /// `pushesAhead` is how many other frames will be pushed first.
  Status checkInput(const FrameRef& frame, std::string_view role, std::size_t pushesAhead = 0) const;
  Status checkOutputs(const FieldRef& dst, const FlowExtras& extras, int device) const;
  Status checkHasPair() const;

  /// Tell the hazard checker what each step waits for and uses. `pushesAhead` is as above.
  void addNextInput(Operation& operation, std::size_t pushesAhead = 0) const;
  void addPush(Operation& operation, const FrameRef& frame, std::size_t pushesAhead = 0) const;
  void addEstimate(Operation& operation, const FieldRef& dst, const FlowExtras& extras,
                   std::size_t pushesAhead = 0) const;

  PotentialValue<FrameRef> nextInput(Encoder& encoder);
  Status push(Encoder& encoder, const FrameRef& frame);
  void restart();
  Status estimate(Encoder& encoder, const FieldRef& dst, const FlowExtras& extras);

 private:
  struct Input {
    /// What the application sees, which for NV12 starts with the engine's plane, and for Gray8 is no more than that.
    FrameRef frame{};
    FrameRef luma{};
    UniqueFrame colour{};
    LastUse used{};
  };

  Status makeInput(std::size_t index, std::string_view name);
  Status checkOutput(const FieldRef& field, std::string_view role, int device) const;
  Status awaitWriter(Encoder& encoder);
  Status writeLuma(Encoder& encoder, const Input& input, const FrameRef& frame) const;
  Status deliver(Encoder& encoder, const FieldRef& dst, const PlacedField& src, std::byte elsewhere) const;

  std::mutex mutex_;
  FlowSpec spec_;
  std::variant<PortableFlow, HardwareFlow> engine_;
  std::array<Input, kFlowInputs> inputs_;
  /// On which the application may be writing the next input.
  std::weak_ptr<Queue> writer_;
  /// Outlasts the queue, since the checker does not know that a destroyed stream has finished.
  std::shared_ptr<const StreamClock> writerClock_;
  std::size_t pushes_ = 0;
  /// The counts of pushes at the last restart, and at the last estimate since then.
  std::size_t restartedAt_ = 0;
  std::optional<std::size_t> estimatedAt_;
  /// Of the engine's scratch memory.
  LastUse estimated_;
};

}  // namespace ferry::inline FERRY_ABI::detail
