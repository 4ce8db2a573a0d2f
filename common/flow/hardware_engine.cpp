#include "flow/hardware_engine.hpp"

#include "fill/route_fill.hpp"
#include "memory/allocations.hpp"
#include "memory/area.hpp"

namespace ferry::inline FERRY_ABI::detail {

PotentialValue<HardwareFlow> HardwareFlow::create(const FlowSpec& spec, std::string_view name) {
  HardwareFlow engine;
  FERRY_TRY(checkOutsideCallback());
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

Status HardwareFlow::writeHints(Queue& queue, const std::optional<FieldRef>& given) const {
  if (!hints_) {
    return Status::OK();
  }
  constexpr std::array kZero{std::byte{}};
  return given ? enqueueRegrid(queue, {*hints_}, {*given}, {0, 0, given->shape.width, given->shape.height})
               : enqueueFill(queue, hints_->cells, kZero);
}

PotentialValue<FlowResult> HardwareFlow::estimate(Queue& queue, const FlowJob& job) {
  FERRY_TRY(writeHints(queue, job.hints));
  FERRY_TRY(queue.submit([&](backend::StreamObject* stream) { return backend::enqueueFlow(stream, object_, job); }));
  return result_;
}

}  // namespace ferry::inline FERRY_ABI::detail
