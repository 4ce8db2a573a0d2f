#include "runtime/stream/deferred_leases.hpp"

#include <atomic>
#include <list>
#include <mutex>
#include <optional>

#include "base/host/process.hpp"
#include "base/immortal.hpp"
#include "runtime/stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct EndingLease {
  Lease lease;
  int device;
  ForeignWork foreign;
  /// A callback cannot make one, and leaves it to the next collection.
  std::optional<Fence> fence{};

  PotentialValue<const Fence*> placeFence() {
    if (!fence) {
      FERRY_TRY_ASSIGN(fence, foreign == ForeignWork::Awaited ? Fence::afterAllWork(device) : Fence::afterQueuedWork());
    }
    return &*fence;  // NOLINT(bugprone-unchecked-optional-access): it was just assigned.
  }

  PotentialValue<bool> isOver(bool wait) {
    FERRY_TRY_ASSIGN(const Fence* const placed, placeFence());
    FERRY_TRY(wait ? placed->wait() : Status::OK());
    return placed->hasPassed();
  }
};

struct EndingLeases {
  std::mutex mutex;
  std::list<EndingLease> list;
};

std::atomic<bool> anyEnding = false;

bool never() { return false; }

/// The list is out of the mutex's reach meanwhile, because dropping a lease runs other people's code.
Status endWhatIsOver(std::list<EndingLease> ending, const std::function<bool()>& mustWait) {
  Status outcome;
  // Now, and not when each reaches the front: on a stream that is never idle, a new fence is never over.
  for (auto lease = ending.begin(); lease != ending.end() && lease->placeFence().ok();) {
    ++lease;
  }
  while (!ending.empty() && checkMayUseDevice().ok()) {
    const PotentialValue<bool> over = ending.front().isOver(mustWait());
    outcome = over.status();
    if (!over.ok() || !over.value()) {
      break;
    }
    ending.pop_front();
  }
  auto& all = immortal<EndingLeases>();
  const std::lock_guard lock(all.mutex);
  all.list.splice(all.list.end(), ending);
  anyEnding = !all.list.empty();
  return outcome;
}

std::list<EndingLease> takeEnding() {
  auto& all = immortal<EndingLeases>();
  const std::lock_guard lock(all.mutex);
  return std::exchange(all.list, {});
}

}  // namespace

Lease outlastingWork(Lease lease, int device, ForeignWork foreign) {
  return leaseEndingWith([lease = std::move(lease), device, foreign]() mutable {
    if (isForkedChild()) {
      static_cast<void>(new Lease(std::move(lease)));  // It is the parent's to end.
      return;
    }
    std::list<EndingLease> ending;
    ending.push_back({std::move(lease), device, foreign});
    static_cast<void>(endWhatIsOver(std::move(ending), never));
  });
}

void collectLeases() { static_cast<void>(collectLeasesWhile(never)); }

Status collectLeasesWhile(const std::function<bool()>& mustWait) {
  return anyEnding && !isForkedChild() ? endWhatIsOver(takeEnding(), mustWait) : Status::OK();
}

Status drainLeases() {
  // Ending one lease may start the end of another.
  for (std::list<EndingLease> ending = takeEnding(); !ending.empty(); ending = takeEnding()) {
    FERRY_TRY(endWhatIsOver(std::move(ending), [] { return true; }));
  }
  return Status::OK();
}

}  // namespace ferry::inline FERRY_ABI::detail
