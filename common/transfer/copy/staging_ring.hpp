#pragma once

#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "base/arithmetic.hpp"
#include "runtime/stream/last_use.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A device's bounded store of pinned memory for staging. It grows on demand, and lies outside the pinned pool's cap.
class StagingRing {
 public:
  static constexpr std::size_t kSlotBytes = 2 * kMiB;
  static constexpr std::size_t kMaxLanes = 8;

  struct Slot {
    Address address;
    LastUse used;
  };

  /// What one thread works with.
  struct Lane {
    std::array<Slot, 2> slots;
  };

  static StagingRing& of(int device);
  explicit StagingRing(int device) : device_(device) {}

  /// Waits if all lanes are taken.
  PotentialValue<Lane> take();
  void giveBack(Lane lane);

 private:
  int device_;
  std::mutex mutex_;
  std::condition_variable laneFreed_;
  std::vector<Lane> free_;
  std::size_t lanes_ = 0;
};

}  // namespace ferry::inline FERRY_ABI::detail
