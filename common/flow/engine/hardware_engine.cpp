#include "flow/engine/hardware_engine.hpp"

#include "base/host/process.hpp"
#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "transfer/fill/route_fill.hpp"

namespace ferry::inline FERRY_ABI::detail {

PotentialValue<HardwareFlow> HardwareFlow::create(const FlowSpec& spec, std::string_view name) {
  HardwareFlow engine;
  FERRY_TRY(checkMayUseDevice());
  collectLeases();
  FERRY_TRY_ASSIGN(const int device, spec.device.index());
  backend::FlowBuffers buffers;
  FERRY_TRY_ASSIGN(engine.object_, backend::createFlow(device, spec, buffers));
  const Lease lease =
      outlastingWork(leaseEndingWith([object = engine.object_] { backend::destroyFlow(object); }), device);

  for (std::size_t input = 0; input < kFlowInputs; ++input) {
    Area& plane = buffers.luma[input];
    const backend::ImageShape image{spec.width, spec.height, TexelFormat::R8};
    plane.memory = listLeased(plane.memory, name, lease, isImage(plane) ? image : backend::ImageShape{});
    engine.luma_[input] =
        UniqueFrame(Access::make<Frame>(FrameRef{{PixelFormat::Gray8, spec.width, spec.height}, {plane}}));
  }
  const CellKind kind = spec.mode == FlowMode::Stereo ? CellKind::RawDisparity : CellKind::RawVector;
  engine.result_ = {{{buffers.motion, spec.fieldShape(), kind}}, {{buffers.cost, spec.fieldShape(), CellKind::Cost}}};
  if (spec.hints) {
    engine.hints_ = FieldRef{buffers.hints, {spec.width, spec.height, kHintGrid}, CellKind::RawVector};
  }
  return engine;
}

Status HardwareFlow::writeHints(Encoder& encoder, const std::optional<FieldRef>& given) const {
  if (!hints_) {
    return Status::OK();
  }
  constexpr std::array kZero{std::byte{}};
  return given ? enqueueRegrid(encoder, {*hints_}, {*given}, {0, 0, given->shape.width, given->shape.height})
               : enqueueFill(encoder, hints_->cells, kZero);
}

PotentialValue<FlowResult> HardwareFlow::estimate(Encoder& encoder, const FlowJob& job) {
  FERRY_TRY(writeHints(encoder, job.hints));
  FERRY_TRY(encoder.submit([&](backend::StreamObject* stream) {
    return backend::enqueueFlow(stream, object_, {job.first, job.second, job.continues});
  }));
  return result_;
}

}  // namespace ferry::inline FERRY_ABI::detail
