#include "transfer/copy/staging_ring.hpp"

#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {

StagingRing& StagingRing::of(int device) { return perDevice<StagingRing>(device); }

PotentialValue<StagingRing::Lane> StagingRing::take() {
  std::unique_lock lock(mutex_);
  laneFreed_.wait(lock, [&] { return !free_.empty() || lanes_ < kMaxLanes; });
  if (!free_.empty()) {
    Lane lane = std::move(free_.back());
    free_.pop_back();
    return lane;
  }
  ++lanes_;
  lock.unlock();
  const PotentialValue<Address> memory = backend::allocatePinned(device_, 2 * kSlotBytes, HostAlloc::Default);
  if (!memory.ok()) {
    lock.lock();
    --lanes_;
    laneFreed_.notify_one();
    return memory.status();
  }
  return Lane{{Slot{memory.value(), {}}, Slot{Address::of(memory.value().pointer() + kSlotBytes), {}}}};
}

void StagingRing::giveBack(Lane lane) {
  const std::lock_guard lock(mutex_);
  free_.push_back(std::move(lane));
  laneFreed_.notify_one();
}

}  // namespace ferry::inline FERRY_ABI::detail
