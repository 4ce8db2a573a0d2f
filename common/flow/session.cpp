#include "flow/session.hpp"

#include "picture/convert/conversion.hpp"
#include "picture/frame/scratch_frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "transfer/copy/transfer.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI::detail {

PotentialValue<std::unique_ptr<FlowState>> FlowState::create(const FlowSpec& wanted, std::string_view name) {
  auto state = std::make_unique<FlowState>();
  FERRY_TRY_ASSIGN(state->spec_, settle(wanted));
  if (state->spec_.engine == FlowEngine::Hardware) {
    PotentialValue<HardwareFlow> hardware = HardwareFlow::create(state->spec_, name);
    // Its capabilities do not tell all that it refuses.
    if (wanted.engine == FlowEngine::Auto && turnsToPortable(hardware.status())) {
      FlowSpec portable = wanted;
      portable.engine = FlowEngine::Portable;
      return create(portable, name);
    }
    FERRY_TRY_ASSIGN(state->engine_, std::move(hardware));
  } else {
    FERRY_TRY_ASSIGN(state->engine_, PortableFlow::create(state->spec_, name));
  }
  for (std::size_t index = 0; index < kFlowInputs; ++index) {
    FERRY_TRY(state->makeInput(index, name));
  }
  return state;
}

Status FlowState::makeInput(std::size_t index, std::string_view name) {
  Input& input = inputs_[index];
  const Frame luma = std::visit([&](const auto& engine) { return engine.luma(index); }, engine_);
  input.frame = input.luma = Access::ref(luma.crop(wholeOf(spec_)));
  if (spec_.format != PixelFormat::Gray8) {
    FERRY_TRY(
        input.colour.alloc(FrameSpec{spec_.format, spec_.width, spec_.height}, name, spec_.inputStorage, spec_.device));
    input.frame = Access::ref(input.colour->crop(wholeOf(spec_)));
  }
  if (spec_.format == PixelFormat::NV12) {
    input.frame.planes[0] = input.luma.planes[0];
  }
  return Status::OK();
}

Status FlowState::checkDevice(int device) const {
  const int own = inputs_[0].luma.planes[0].memory.device;
  return device == own ? Status::OK()
                       : invalid("the stream is on device {}, and the session on device {}", device, own);
}

Status FlowState::checkInput(const FrameRef& frame, std::string_view role, std::size_t pushesAhead) const {
  FERRY_TRY(checkFrame(frame, role));
  const FrameSpec& own = inputs_[0].frame.spec;
  if (frame.spec.format != own.format || frame.spec.width != own.width || frame.spec.height != own.height) {
    return invalid("{} is {}, and the session takes {}", role, sizeAndFormat(frame.spec), sizeAndFormat(own));
  }
  for (std::size_t index = 0; index < kFlowInputs; ++index) {
    if (frame.planes[0] == inputs_[index].frame.planes[0] && index != (pushes_ + pushesAhead) % kFlowInputs) {
      return invalid("{} is from nextInput, which gives a frame for the next push only", role);
    }
    if (frame.planes[0] == inputs_[index].frame.planes[0] && frame.bottomUp) {
      return invalid("{} is from nextInput, and cannot be turned over where it lies", role);
    }
  }
  return Status::OK();
}

Status FlowState::checkOutput(const FieldRef& field, std::string_view role, int device) const {
  FERRY_TRY(checkField(field, role, device));
  if (field.shape != spec_.fieldShape()) {
    return invalid("{} {} is {}, and the session gives {}", role, nameOf(field.cells.memory), sizeAndGrid(field.shape),
                   sizeAndGrid(spec_.fieldShape()));
  }
  return Status::OK();
}

Status FlowState::checkOutputs(const FieldRef& dst, const FlowExtras& extras, int device) const {
  FERRY_TRY(checkOutput(dst, "the destination", device));
  const bool stereo = spec_.mode == FlowMode::Stereo;
  if (!(stereo ? isDisparity : isVector)(dst.kind)) {
    return invalid("the destination holds {}, and the session gives {}", nameOf(dst.kind),
                   stereo ? "Disparity or RawDisparity" : "FlowVector or RawFlowVector");
  }
  if ((extras.cost && !spec_.cost) || (extras.hints && !spec_.hints)) {
    return invalid("the session was made without FlowSpec::{}", extras.cost && !spec_.cost ? "cost" : "hints");
  }
  if (extras.cost) {
    const FieldRef& cost = Access::ref(*extras.cost);
    FERRY_TRY(checkOutput(cost, "the cost", device));
    if (cost.kind != CellKind::Cost) {
      return invalid("the cost holds {}, and not FlowCost", nameOf(cost.kind));
    }
    if (shareBytes(cost.cells, dst.cells)) {
      return invalid("the destination {} and the cost overlap", nameOf(dst.cells.memory));
    }
  }
  return extras.hints ? checkMotion(Access::ref(*extras.hints), "the hint field", device, spec_.width, spec_.height)
                      : Status::OK();
}

Status FlowState::checkHasPair() const {
  const std::size_t frames = pushes_ - restartedAt_;
  return frames >= 2 ? Status::OK() : invalid("it takes two frames, and the session has {}", frames);
}

void FlowState::addNextInput(Operation& operation, std::size_t pushesAhead) const {
  inputs_[(pushes_ + pushesAhead) % kFlowInputs].used.addTo(operation);
  if (writerClock_) {
    operation.awaited.add(writerClock_->now());
  }
}

void FlowState::addPush(Operation& operation, const FrameRef& frame, std::size_t pushesAhead) const {
  addNextInput(operation, pushesAhead);
  // Only brightness is looked at, and that is in the first plane of every format.
  operation.add(UseMode::Reads, frame.planes[0]);
}

void FlowState::addEstimate(Operation& operation, const FieldRef& dst, const FlowExtras& extras,
                            std::size_t pushesAhead) const {
  estimated_.addTo(operation);
  for (const std::size_t back : {2U, 1U}) {
    const Input& input = inputs_[(pushes_ + pushesAhead - back) % kFlowInputs];
    input.used.addTo(operation);
    operation.add(UseMode::Reads, input.luma.planes[0]);
  }
  operation.add(UseMode::Writes, dst.cells);
  operation.add(UseMode::Writes, extras.cost ? Access::ref(*extras.cost).cells : Area{});
  operation.add(UseMode::Reads, extras.hints ? Access::ref(*extras.hints).cells : Area{});
}

PotentialValue<FrameRef> FlowState::nextInput(Encoder& encoder) {
  const Input& input = inputs_[pushes_ % kFlowInputs];
  FERRY_TRY(encoder.waitOn(input.used));
  FERRY_TRY(awaitWriter(encoder));
  writer_ = encoder.queue().weak_from_this();
  writerClock_ = encoder.clock();
  return input.frame;
}

Status FlowState::awaitWriter(Encoder& encoder) {
  writerClock_.reset();
  const QueuePtr writer = std::exchange(writer_, {}).lock();
  return writer ? encoder.waitOn(Encoder(writer)) : Status::OK();
}

Status FlowState::writeLuma(Encoder& encoder, const Input& input, const FrameRef& frame) const {
  if (spec_.format != PixelFormat::RGBA) {
    const FrameRef luma{input.luma.spec, {frame.planes[0]}, frame.bottomUp};
    return luma.planes[0] == input.luma.planes[0] ? Status::OK() : enqueueFrameCopy(encoder, input.luma, luma);
  }
  const bool direct = isOnDeviceOf(encoder, frame);
  FERRY_TRY(direct ? Status::OK() : enqueueFrameCopy(encoder, input.frame, frame));
  return enqueueConversion(encoder, input.luma, direct ? frame : input.frame, kPlainConversion);
}

Status FlowState::push(Encoder& encoder, const FrameRef& frame) {
  const std::size_t index = pushes_ % kFlowInputs;
  FERRY_TRY(awaitWriter(encoder));
  return afterLastUses(encoder, std::array{&inputs_[index].used}, [&] {
    FERRY_TRY(writeLuma(encoder, inputs_[index], frame));
    FERRY_TRY(std::visit([&](auto& engine) { return engine.prepare(encoder, index); }, engine_));
    ++pushes_;
    return Status::OK();
  });
}

void FlowState::restart() {
  restartedAt_ = pushes_;
  estimatedAt_.reset();
}

Status FlowState::deliver(Encoder& encoder, const FieldRef& dst, const PlacedField& src, std::byte elsewhere) const {
  if (spec_.regions.empty()) {
    return enqueueRegrid(encoder, {dst}, src, wholeOf(spec_));
  }
  FERRY_TRY(enqueueFill(encoder, dst.cells, {&elsewhere, 1}));
  for (const Rect& region : spec_.regions) {
    FERRY_TRY(enqueueRegrid(encoder, {dst}, src, region));
  }
  return Status::OK();
}

Status FlowState::estimate(Encoder& encoder, const FieldRef& dst, const FlowExtras& extras) {
  const FlowJob job{.first = (pushes_ - 2) % kFlowInputs,
                    .second = (pushes_ - 1) % kFlowInputs,
                    .continues = spec_.temporalHints && estimatedAt_ == pushes_ - 1,
                    .wantsCost = extras.cost.has_value(),
                    .hints = extras.hints ? std::optional(Access::ref(*extras.hints)) : std::nullopt};
  estimatedAt_.reset();
  return afterLastUses(encoder, std::array{&inputs_[job.first].used, &inputs_[job.second].used, &estimated_}, [&] {
    FERRY_TRY_ASSIGN(const FlowResult result,
                     std::visit([&](auto& engine) { return engine.estimate(encoder, job); }, engine_));
    estimatedAt_ = pushes_;
    FERRY_TRY(deliver(encoder, dst, result.motion, std::byte{0}));
    return extras.cost ? deliver(encoder, Access::ref(*extras.cost), result.cost, std::byte{255}) : Status::OK();
  });
}

}  // namespace ferry::inline FERRY_ABI::detail
