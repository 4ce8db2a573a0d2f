#include "transfer/copy/staging.hpp"

#include <atomic>
#include <bit>

#include "base/host/host_copy.hpp"
#include "base/host/host_limits.hpp"
#include "base/host/parallel.hpp"
#include "base/layout/area.hpp"
#include "runtime/submit/encoder.hpp"
#include "transfer/copy/staging_ring.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using Lane = StagingRing::Lane;
using Slot = StagingRing::Slot;

std::size_t laneLimit() { return std::min(StagingRing::kMaxLanes, hostThreads()); }

/// Hands out the pieces of one transfer to the threads that share it.
class SharedPieces {
 public:
  explicit SharedPieces(const Transfer& transfer)
      : transfer_(transfer), tiles_(Tiling::bySize(transfer.dst.layout, pieceBytes(transfer))) {}

  std::size_t count() const { return tiles_.count(); }
  bool anyLeft() const { return next_ < count(); }
  void abandon() { next_ = count(); }

  std::optional<Transfer> take() {
    const std::size_t index = next_++;
    if (index >= count()) {
      return std::nullopt;
    }
    return Transfer{partOf(transfer_.dst, tiles_[index]), partOf(transfer_.src, tiles_[index])};
  }

 private:
  /// Small enough that each lane gets a few to overlap, and large enough to be worth a driver call.
  static std::size_t pieceBytes(const Transfer& transfer) {
    const std::size_t share = payloadBytes(transfer.dst.layout) / (4 * laneLimit());
    return std::clamp(std::bit_floor(share), 256 * kKiB, StagingRing::kSlotBytes);
  }

  Transfer transfer_;
  Tiling tiles_;
  std::atomic<std::size_t> next_ = 0;
};

Area packedIn(const Slot& slot, const Transfer& piece) {
  const Layout2D layout{piece.dst.layout.widthBytes, piece.dst.layout.height};
  return withLayout({{.address = slot.address, .kind = MemoryKind::Pinned, .claim = Claim::Foreign}}, layout);
}

Status putOnBus(Encoder& encoder, Slot& slot, const Area& dst, const Area& src) {
  FERRY_TRY(encoder.copy(dst, src));
  return encoder.moveHere(slot.used);
}

Status uploadThrough(Lane& lane, Encoder& encoder, SharedPieces& pieces) {
  while (const std::optional<Transfer> piece = pieces.take()) {
    std::swap(lane.slots[0], lane.slots[1]);
    Slot& slot = lane.slots[0];
    FERRY_TRY(slot.used.awaitOnHost());
    copyOnThisThread(packedIn(slot, *piece), piece->src);
    FERRY_TRY(putOnBus(encoder, slot, piece->dst, packedIn(slot, *piece)));
  }
  return Status::OK();
}

Status downloadThrough(Lane& lane, Encoder& encoder, SharedPieces& pieces) {
  auto& [arriving, arrived] = lane.slots;
  std::optional<Transfer> previous;
  do {
    const std::optional<Transfer> piece = pieces.take();
    if (piece) {
      FERRY_TRY(arriving.used.awaitOnHost());
      FERRY_TRY(putOnBus(encoder, arriving, packedIn(arriving, *piece), piece->src));
    }
    if (previous) {
      FERRY_TRY(arrived.used.awaitOnHost());
      copyOnThisThread(previous->dst, packedIn(arrived, *previous));
    }
    std::swap(arriving, arrived);
    previous = piece;
  } while (previous);
  return Status::OK();
}

Status stage(Encoder& encoder, const Transfer& transfer, Status (*moveThrough)(Lane&, Encoder&, SharedPieces&)) {
  FERRY_TRY(waitForQueuedWork(encoder.queue()));
  StagingRing& ring = StagingRing::of(encoder.device());
  SharedPieces pieces(transfer);
  std::array<Status, StagingRing::kMaxLanes> outcomes;
  parallelFor(std::min(laneLimit(), pieces.count()), [&](std::size_t worker) {
    if (!pieces.anyLeft()) {
      return;
    }
    PotentialValue<Lane> lane = ring.take();
    outcomes[worker] = lane.ok() ? moveThrough(lane.ref(), encoder, pieces) : lane.status();
    if (lane.ok()) {
      ring.giveBack(lane.releaseValue());
    }
    if (!outcomes[worker].ok()) {
      pieces.abandon();
    }
  });
  for (const Status& outcome : outcomes) {
    FERRY_TRY(outcome);
  }
  return Status::OK();
}

}  // namespace

Status uploadStaged(Encoder& encoder, const Transfer& transfer) { return stage(encoder, transfer, uploadThrough); }

Status downloadStaged(Encoder& encoder, const Transfer& transfer) { return stage(encoder, transfer, downloadThrough); }

}  // namespace ferry::inline FERRY_ABI::detail
