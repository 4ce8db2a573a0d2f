#include "held_owners.hpp"

#include <atomic>
#include <deque>
#include <mutex>

#include "base/host/process.hpp"
#include "base/immortal.hpp"

namespace ferry::python {
namespace {

constexpr std::size_t kMostHeldBytes = std::size_t{2} << 30U;
constexpr std::size_t kManyBytes = std::size_t{128} << 20U;
constexpr std::size_t kLeastOwnerBytes = kManyBytes / 64;
/// So many may be in flight whatever they hold.
constexpr std::size_t kLeastBatchesAhead = 4;

struct HeldOwner {
  Owner owner;
  SharedStream stream;
  std::size_t bytes;
};

struct Arrivals {
  std::mutex mutex;
  std::vector<HeldOwner> owners;
  /// Each owner counts for kLeastOwnerBytes at least.
  std::atomic<std::size_t> bytes = 0;
};

/// Owners that share one event.
struct Batch {
  Event done;
  std::vector<HeldOwner> owners;
  std::size_t bytes = 0;
};

/// Under the GIL. Dropping an owner runs Python code, which may come back here, so a batch leaves before it is dropped.
struct Batches {
  std::deque<Batch> oldestFirst;
  std::size_t bytes = 0;
};

std::vector<HeldOwner> takeArrivals() {
  auto& arrivals = detail::immortal<Arrivals>();
  if (arrivals.bytes.exchange(0) == 0) {
    return {};
  }
  const std::lock_guard lock(arrivals.mutex);
  return std::exchange(arrivals.owners, {});
}

/// For when the end of the work cannot be known, as in a graph that the program captures.
void keepForEver(std::vector<HeldOwner>& owners) {
  std::ranges::move(owners, std::back_inserter(detail::immortal<std::deque<HeldOwner>>()));
}

bool isIdle(Stream stream) {
  const PotentialValue<bool> idle = stream.query();
  return idle.ok() && idle.value();
}

void addBatches(std::vector<HeldOwner> owners, Batches& batches) {
  while (!owners.empty()) {
    const SharedStream stream = owners.front().stream;
    const auto same = std::ranges::partition(owners, [&](const HeldOwner& held) { return held.stream != stream; });
    Batch batch{{}, {std::make_move_iterator(same.begin()), std::make_move_iterator(same.end())}};
    owners.erase(same.begin(), same.end());
    if (!stream || isIdle(stream->handle)) {
      continue;
    }
    PotentialValue<Event> done = stream->handle->recordEvent(Timing::Off);
    if (!done.ok()) {
      keepForEver(batch.owners);
      continue;
    }
    batch.done = done.releaseValue();
    for (const HeldOwner& held : batch.owners) {
      batch.bytes += held.bytes;
    }
    batches.bytes += batch.bytes;
    batches.oldestFirst.push_back(std::move(batch));
  }
}

void dropPassedBatches(Batches& batches) {
  while (!batches.oldestFirst.empty()) {
    const PotentialValue<bool> passed = batches.oldestFirst.front().done.query();
    if (passed.ok() && !passed.value()) {
      return;
    }
    Batch batch = std::move(batches.oldestFirst.front());
    batches.oldestFirst.pop_front();
    batches.bytes -= batch.bytes;
    if (!passed.ok()) {
      keepForEver(batch.owners);
    }
  }
}

}  // namespace

void holdOwner(Owner owner, SharedStream lastUser, std::size_t bytes) {
  if (!owner) {
    return;
  }
  if (detail::isForkedChild()) {
    static_cast<void>(new Owner(std::move(owner)));  // The mutex may be locked for ever.
    return;
  }
  auto& arrivals = detail::immortal<Arrivals>();
  const std::lock_guard lock(arrivals.mutex);
  arrivals.owners.push_back({std::move(owner), std::move(lastUser), bytes});
  arrivals.bytes += std::max(bytes, kLeastOwnerBytes);
}

void dropFinishedOwners(Urgency urgency) {
  if (urgency == Urgency::WhenMany && detail::immortal<Arrivals>().bytes < kManyBytes) {
    return;
  }
  auto& batches = detail::immortal<Batches>();
  dropPassedBatches(batches);
  addBatches(takeArrivals(), batches);
  while (batches.bytes > kMostHeldBytes && batches.oldestFirst.size() > kLeastBatchesAhead) {
    const Event oldest = batches.oldestFirst.front().done;
    waitFor(oldest);
    dropPassedBatches(batches);
  }
}

}  // namespace ferry::python
