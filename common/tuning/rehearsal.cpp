#include "tuning/rehearsal.hpp"

#include "device/devices.hpp"
#include "memory/allocations.hpp"
#include "memory/area.hpp"

namespace ferry::inline FERRY_ABI::detail {

Rehearsal::~Rehearsal() {
  for (const MemoryRef& memory : allocations_) {
    static_cast<void>(release(memory));
  }
}

PotentialValue<Area> Rehearsal::standInFor(Area output) {
  // The copy keeps the alignment and the pitch, since speed depends on them.
  std::size_t lead = output.memory.address.offset % deviceInfo(queue_.device()).limits.bufferAlignmentBytes;
  BlockSpec spec{.bytes = lead + output.memory.bytes};
  if (isImage(output)) {
    const backend::ImageShape shape = shapeOfImage(output.memory);
    output.memory.address.offset = lead = 0;
    output = withLayout(output, {shape.rowBytes(), shape.rows()});
    spec = {.kind = MemoryKind::Image, .bytes = output.memory.bytes, .image = shape};
  }
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocate(spec, "tuning", Device(queue_.device())));
  allocations_.push_back(memory);
  const Area copy{subRange(memory, lead, output.memory.bytes, {}), output.layout, output.format};
  // A copy stays within one face of a cubemap.
  const Tiling faces(output.layout, output.layout.widthBytes,
                     isImage(output) ? spec.image.height : output.layout.height);
  for (std::size_t face = 0; face < faces.count(); ++face) {
    resets_.push_back({partOf(copy, faces[face]), partOf(output, faces[face])});
  }
  return copy;
}

Status Rehearsal::prepare() {
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    Area& area = arguments_[index].area;
    if (kernel_.parameters[index].written && !isEmpty(area.layout)) {
      FERRY_TRY_ASSIGN(area, standInFor(area));
    }
  }
  return Status::OK();
}

PotentialValue<Microseconds> Rehearsal::time(const Range& range) {
  for (const Transfer& reset : resets_) {
    FERRY_TRY(enqueueTransfer(queue_, reset));
  }
  FERRY_TRY_ASSIGN(const MarkerPtr start, queue_.record(Timing::On));
  FERRY_TRY(queue_.launch({kernel_, arguments_}, range));
  FERRY_TRY_ASSIGN(const MarkerPtr end, queue_.record(Timing::On));
  FERRY_TRY(end->wait());
  FERRY_TRY_ASSIGN(const Milliseconds elapsed, backend::elapsed(start->event(), end->event()));
  return Microseconds(elapsed);
}

}  // namespace ferry::inline FERRY_ABI::detail
