#include <atomic>

#include <ferry/imported_frame.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "base/layout/area.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Frames that have been dropped, and whose owners have not.
std::atomic<std::size_t> heldFrames = 0;

Lease heldForItsWork(Lease owner, int device) {
  Lease counted = leaseEndingWith([owner = std::move(owner)] { --heldFrames; });
  return leaseEndingWith([outlasting = outlastingWork(std::move(counted), device)] { ++heldFrames; });
}

/// In the order of memory.
PotentialValue<Area> rowsOfForeign(const ForeignPlane& plane, Layout2D layout, Residence residence, int device) {
  const auto pitch = static_cast<std::size_t>(plane.pitchBytes);
  layout.pitchBytes = plane.pitchBytes < 0 ? 0 - pitch : pitch;
  const std::optional<std::size_t> bytes = checkedProduct(layout.height - 1, layout.pitchBytes, layout.widthBytes);
  const std::size_t rise = bytes && plane.pitchBytes < 0 ? *bytes - layout.widthBytes : 0;
  Address first = Address::of(plane.topRow);
  if (!bytes || first.offset <= rise || !fits(first.offset - rise, *bytes, UINTPTR_MAX)) {
    return invalid("{} rows at a pitch of {} cannot lie at {}", layout.height, plane.pitchBytes, plane.topRow);
  }
  first.offset -= rise;
  if (residence == Residence::Host) {
    return rowsOf(hostMemory(first.pointer(), *bytes), layout);
  }
  MemoryRef memory = wrapDevicePointer(first.pointer(), *bytes, {});
  memory.device = backend::inspectPointer(first.pointer()).device.value_or(device);
  if (memory.device != device) {
    return invalid("it is on device {}, not {}", memory.device, device);
  }
  return rowsOf(memory, layout);
}

/// Over the owner's memory as Foreign memory.
PotentialValue<FrameRef> visiblePartOf(const ForeignFrame& foreign, int device) {
  const FrameSpec& visible = foreign.spec;
  FERRY_TRY(checkSpec(visible));
  if (isEmpty(visible) || foreign.cropLeft > kMaxFrameSide || foreign.cropTop > kMaxFrameSide) {
    return invalid("{} at ({}, {}) is no picture", sizeAndFormat(visible), foreign.cropLeft, foreign.cropTop);
  }
  const FrameSpec whole{visible.format, foreign.cropLeft + visible.width, foreign.cropTop + visible.height,
                        visible.colour};
  const bool bottomUp = foreign.planes[0].pitchBytes < 0;
  std::vector<Operand> planes;
  for (std::size_t plane = 0; plane < describe(whole.format).planeCount(); ++plane) {
    if ((foreign.planes[plane].pitchBytes < 0) != bottomUp) {
      return invalid("the pitches of a frame's planes must all be negative, or none");
    }
    const PotentialValue<Area> rows =
        rowsOfForeign(foreign.planes[plane], whole.planeLayout(plane), foreign.residence, device);
    FERRY_TRY(rows.ok() ? Status::OK() : named(fmt::format("plane {}", plane), rows.status()));
    planes.push_back({rows.value(), Sizing::Rows});
  }
  FERRY_TRY_ASSIGN(FrameRef frame, frameOverPlanes(whole, planes));
  frame.bottomUp = bottomUp;
  frame = cropFrame(frame, {foreign.cropLeft, foreign.cropTop, visible.width, visible.height});
  FERRY_TRY(checkFrame(frame, "its visible part"));
  return frame;
}

PotentialValue<ImportedFrameRef> importFrame(ForeignFrame foreign, std::string_view name, Device device) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int index, device.index());
  FERRY_TRY_ASSIGN(FrameRef view, visiblePartOf(foreign, index));
  FERRY_TRY(collectLeasesWhile([&] { return heldFrames > 0 && heldFrames >= foreign.maxHeld; }));
  const MemoryRef allocation = listLeased({.device = index}, name, heldForItsWork(std::move(foreign.owner), index));
  for (Area& plane : std::span(view.planes).first(planesOf(view).size())) {
    plane.memory.id = allocation.id;
    plane.memory.claim = Claim::View;
  }
  return ImportedFrameRef{view, allocation, foreign.writable};
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<ImportedFrame> ImportedFrame::create(ForeignFrame frame, std::string_view name, Device device) {
  return detail::Access::make<ImportedFrame>(
      detail::named("ImportedFrame", name, detail::importFrame(std::move(frame), name, device)));
}

PotentialValue<Frame> ImportedFrame::writableView() const {
  FERRY_TRY(detail::named("ImportedFrame", detail::checkLive(ref_.allocation, "the frame")));
  if (!ref_.writable) {
    return detail::invalid("ImportedFrame: {} is read-only; copy it into a frame of your own",
                           detail::nameOf(ref_.allocation));
  }
  return detail::Access::make<Frame>(ref_.view);
}

ImportedFrame::~ImportedFrame() {
  if (ref_.allocation.claim == detail::Claim::Allocation) {
    static_cast<void>(detail::release(ref_.allocation));
  }
}

}  // namespace ferry::inline FERRY_ABI
