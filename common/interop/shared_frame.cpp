#include "interop/shared_frame.hpp"

#include <sys/random.h>

#include "base/errors.hpp"
#include "picture/frame/frame_memory.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

PotentialValue<std::unique_ptr<FrameTurn>> firstTurn(const FrameSpec& spec, std::string_view name, Device device) {
  FERRY_TRY(checkSpec(spec));
  FERRY_TRY_ASSIGN(const int index, device.index());
  const PlacedPlanes planes = placePlanes(spec, deviceInfo(index).limits.pitchAlignmentBytes);
  FERRY_TRY_ASSIGN(ImportRef memory, Import::create(planes.bytes, name, Device(index)));
  std::uint64_t id = 0;
  if (getrandom(&id, sizeof id, 0) < 0) {
    return systemFailure(ErrType::RuntimeError, "draw a number for the frame");
  }
  return FrameTurn::begin(std::make_shared<KnownFrame>(id, spec, planes.places, std::move(memory)), 0);
}

}  // namespace

PotentialValue<std::unique_ptr<FrameTurn>> FrameTurn::begin(KnownFramePtr known, std::uint64_t tag) {
  FERRY_TRY_ASSIGN(const MemoryRef whole, known->memory->linear());
  const MemoryRef listed = listLeased(whole, known->memory->name(), known->memory);
  auto turn = std::make_unique<FrameTurn>(std::move(known), listed, tag);
  const KnownFrame& frame = *turn->known_;
  const std::span places = std::span(frame.places).first(describe(frame.spec.format).planeCount());
  FERRY_TRY_ASSIGN(turn->frame_, frameOverMemory(frame.spec, {asRow(listed)}, places));
  return turn;
}

FrameTurn::~FrameTurn() {
  if (known_) {
    known_->dropped = true;
  }
  static_cast<void>(release(listed_));
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<SharedFrame> SharedFrame::allocate(const FrameSpec& spec, std::string_view name, Device device) {
  return detail::Access::make<SharedFrame>(
      detail::named("SharedFrame::allocate", name, detail::firstTurn(spec, name, device)));
}

Frame SharedFrame::borrow() const { return ref_ ? detail::Access::make<Frame>(ref_->frame()) : Frame{}; }

std::uint64_t SharedFrame::tag() const { return ref_ ? ref_->tag() : 0; }

SharedFrame::SharedFrame() = default;
SharedFrame::SharedFrame(SharedFrame&& other) noexcept = default;
SharedFrame& SharedFrame::operator=(SharedFrame&& other) noexcept = default;
SharedFrame::~SharedFrame() = default;

}  // namespace ferry::inline FERRY_ABI
