#include "runtime/tuning/trial_launch.hpp"

#include "base/layout/area.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {

TrialLaunch::~TrialLaunch() {
  for (const MemoryRef& memory : allocations_) {
    static_cast<void>(releaseAfter(&encoder_.queue(), memory));
  }
}

PotentialValue<Area> TrialLaunch::copyOf(Area output) {
  // The copy keeps the alignment and the pitch, since speed depends on them.
  std::size_t lead = output.memory.address.offset % deviceInfo(encoder_.device()).limits.bufferAlignmentBytes;
  BlockSpec spec{.bytes = lead + output.memory.bytes};
  if (isImage(output)) {
    const backend::ImageShape shape = shapeOfImage(output.memory);
    output.memory.address.offset = lead = 0;
    output = withLayout(output, {shape.rowBytes(), shape.rows()});
    spec = {.kind = MemoryKind::Image, .bytes = output.memory.bytes, .image = shape};
  }
  FERRY_TRY_ASSIGN(const MemoryRef memory, allocate(spec, "tuning", encoder_.device(), {&encoder_.queue()}));
  allocations_.push_back(memory);
  const Area copy{subRange(memory, lead, output.memory.bytes, {}), output.layout, output.format};
  if (!isImage(output)) {
    // With the padding between its rows, since every driver can copy one row.
    resets_.push_back({asRow(copy.memory), asRow(output.memory)});
    return copy;
  }
  // A copy stays within one face of a cubemap.
  const Tiling faces(output.layout, output.layout.widthBytes, spec.image.height);
  for (std::size_t face = 0; face < faces.count(); ++face) {
    resets_.push_back({partOf(copy, faces[face]), partOf(output, faces[face])});
  }
  return copy;
}

Status TrialLaunch::prepare() {
  for (std::size_t index = 0; index < arguments_.size(); ++index) {
    Area& area = arguments_[index].area;
    if (kernel_.parameters[index].written && !isEmpty(area.layout)) {
      FERRY_TRY_ASSIGN(area, copyOf(area));
    }
  }
  return Status::OK();
}

PotentialValue<Microseconds> TrialLaunch::time(const Range& range) {
  for (const auto& [copy, output] : resets_) {
    FERRY_TRY(encoder_.copy(copy, output));
  }
  FERRY_TRY_ASSIGN(const MarkerPtr start, encoder_.mark(Timing::On));
  FERRY_TRY(encoder_.launch({kernel_, arguments_}, range));
  FERRY_TRY_ASSIGN(const MarkerPtr end, encoder_.mark(Timing::On));
  FERRY_TRY(end->wait());
  FERRY_TRY_ASSIGN(const Milliseconds elapsed, backend::elapsed(start->event(), end->event()));
  return Microseconds(elapsed);
}

}  // namespace ferry::inline FERRY_ABI::detail
