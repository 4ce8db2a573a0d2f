#include "runtime/stream/queues.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "base/immortal.hpp"
#include "base/slot_table.hpp"
#include "runtime/stream/fence.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

// A default stream's Id has one of these slots, and its device's index as the generation.
constexpr std::uint32_t kDefaultSlot = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t kNoDefaultDeviceSlot = kDefaultSlot - 1;

struct Entry {
  QueuePtr queue;
  std::string name;
  bool adopted = false;
};

struct Registry {
  std::mutex mutex;
  SlotTable<Entry> created;
  std::map<int, QueuePtr> defaults;
  /// Created and default queues.
  std::map<Queue::Number, QueuePtr> live;
  std::map<Retirement, QueuePtr> retired;
  std::uint64_t retirements = 0;
  Retirement lastChecked{};
};

Registry& registry() { return immortal<Registry>(); }

bool isDefault(Id id) { return id.slot >= kNoDefaultDeviceSlot; }

/// Needs the registry's mutex.
Status staleStream(Id id) {
  if (id == Id{}) {
    return invalid("the stream was never created");
  }
  const Entry* entry = registry().created.findRemoved(id);
  return entry != nullptr && !entry->name.empty() ? invalid("the stream '{}' was destroyed", entry->name)
                                                  : invalid("the stream was destroyed");
}

std::string numberedLabel(std::string_view kind) {
  static std::atomic<std::uint64_t> count = 0;
  return fmt::format("{} stream {}", kind, ++count);
}

std::string labelFor(std::string_view name) {
  return name.empty() ? numberedLabel("unnamed") : fmt::format("the stream '{}'", name);
}

PotentialValue<QueuePtr> makeQueue(const StreamOptions& options, std::string label) {
  FERRY_TRY(checkMayUseDevice());
  FERRY_TRY_ASSIGN(const int device, options.device.index());
  if (options.priority > StreamPriority::High) {
    return invalid("{} is no priority", static_cast<int>(options.priority));
  }
  FERRY_TRY_ASSIGN(backend::StreamObject* const stream, backend::createStream(device, options.priority));
  return std::make_shared<Queue>(stream, device, options.priority, std::move(label));
}

PotentialValue<QueuePtr> findDefaultQueue(Id id) {
  const Device device = id.slot == kDefaultSlot ? Device(static_cast<int>(id.generation)) : Device{};
  FERRY_TRY_ASSIGN(const int index, device.index());
  Registry& queues = registry();
  if (const std::lock_guard lock(queues.mutex); queues.defaults.contains(index)) {
    return queues.defaults[index];
  }
  FERRY_TRY_ASSIGN(const QueuePtr queue, makeQueue({.device = Device(index)},
                                                   index == 0 ? "the default stream"
                                                              : fmt::format("the default stream of device {}", index)));
  const std::lock_guard lock(queues.mutex);
  const auto [entry, inserted] = queues.defaults.emplace(index, queue);
  if (inserted) {
    queues.live.emplace(queue->number(), queue);
  }
  return entry->second;
}

/// Destroys it if its work is done. On a lost device nothing more will run either.
PotentialValue<bool> reapIfDone(Retirement retirement, Queue& queue, Patience patience) {
  const auto isDone = [&]() -> PotentialValue<bool> {
    if (!queue.isCaptured()) {
      queue.conceal();
    }
    FERRY_TRY_ASSIGN(const Fence fence, Fence::after(queue));
    if (patience == Patience::Wait) {
      FERRY_TRY(fence.wait());
    }
    return fence.hasPassed();
  };
  PotentialValue<bool> done = isDone();
  if (done.ok() ? done.value() : done.status().getType() == ErrType::DeviceLost) {
    const std::lock_guard lock(registry().mutex);
    registry().retired.erase(retirement);
  }
  return done;
}

/// Several for each new queue or fence, so that finished ones cannot pile up; not all, since thousands may be busy.
/// They take turns.
void reapSome() {
  constexpr std::size_t kMostChecked = 4;
  Registry& queues = registry();
  std::vector<std::pair<Retirement, QueuePtr>> candidates;
  std::unique_lock lock(queues.mutex);
  while (candidates.size() < std::min(kMostChecked, queues.retired.size())) {
    const auto next = queues.retired.upper_bound(queues.lastChecked);
    queues.lastChecked = candidates.emplace_back(*(next != queues.retired.end() ? next : queues.retired.begin())).first;
  }
  lock.unlock();
  for (const auto& [retirement, queue] : candidates) {
    static_cast<void>(reapIfDone(retirement, *queue, Patience::Ask));
  }
}

Stream registerQueue(Entry entry) {
  reapSome();
  Registry& queues = registry();
  const std::lock_guard lock(queues.mutex);
  queues.live.emplace(entry.queue->number(), entry.queue);
  return Access::make<Stream>(queues.created.insert(std::move(entry)));
}

bool isAdopted(Id id) {
  const std::lock_guard lock(registry().mutex);
  const Entry* entry = registry().created.find(id);
  return entry != nullptr && entry->adopted;
}

}  // namespace

PotentialValue<Stream> createQueue(const StreamOptions& options) {
  FERRY_TRY_ASSIGN(QueuePtr queue, makeQueue(options, labelFor(options.name)));
  return registerQueue({std::move(queue), std::string(options.name)});
}

Stream adoptQueue(backend::StreamObject* stream, int device) {
  const auto queue = std::make_shared<Queue>(stream, device, StreamPriority::Normal, numberedLabel("adopted"));
  if (queue->clock()) {
    // It may be a stream that has had work under another handle.
    queue->clock()->follow(History::ofProcess().clockOf(device));
  }
  queue->expose();
  return registerQueue({queue, "adopted", true});
}

Status retireQueue(Stream stream) {
  FERRY_TRY(checkNotForked());
  const Id id = Access::ref(stream);
  if (isDefault(id)) {
    return invalid("the default stream cannot be destroyed");
  }
  if (isAdopted(id)) {
    FERRY_TRY_ASSIGN(const QueuePtr queue, findQueue(stream));
    queue->seal();
  }
  Registry& queues = registry();
  const std::lock_guard lock(queues.mutex);
  Entry* entry = queues.created.find(id);
  if (entry == nullptr) {
    return staleStream(id);
  }
  entry->queue->retire();
  queues.live.erase(entry->queue->number());
  queues.retired.emplace(Retirement{queues.retirements++}, std::move(entry->queue));
  queues.created.remove(id);
  return Status::OK();
}

Stream defaultStream(Device device) {
  const PotentialValue<int> index = device.index();
  if (index.ok()) {
    return Access::make<Stream>(Id{kDefaultSlot, static_cast<std::uint32_t>(index.value())});
  }
  const std::optional<int> badIndex = Access::ref(device);
  return Access::make<Stream>(badIndex ? Id{kDefaultSlot, static_cast<std::uint32_t>(*badIndex)}
                                       : Id{kNoDefaultDeviceSlot, 0});
}

PotentialValue<QueuePtr> findQueue(Stream stream) {
  FERRY_TRY(checkMayUseDevice());
  const Id id = Access::ref(stream);
  if (isDefault(id)) {
    return findDefaultQueue(id);
  }
  const std::lock_guard lock(registry().mutex);
  if (const Entry* entry = registry().created.find(id)) {
    return entry->queue;
  }
  return staleStream(id);
}

std::vector<QueuePtr> allQueues() {
  const std::lock_guard lock(registry().mutex);
  std::vector<QueuePtr> queues;
  std::ranges::copy(std::views::values(registry().live), std::back_inserter(queues));
  std::ranges::copy(std::views::values(registry().retired), std::back_inserter(queues));
  return queues;
}

QueuesInUse queuesInUse() {
  Registry& queues = registry();
  std::unique_lock lock(queues.mutex);
  const auto live = std::views::values(queues.live);
  QueuesInUse inUse{{live.begin(), live.end()}, {}};
  if (!queues.retired.empty()) {
    inUse.retiredBefore = Retirement{queues.retirements};
    lock.unlock();
    reapSome();
  }
  return inUse;
}

PotentialValue<bool> retiredQueuesAreDone(Retirement before, std::optional<int> device, Patience patience) {
  const auto isCovered = [&](const auto& entry) { return !device || entry.second->device() == *device; };
  while (true) {
    std::unique_lock lock(registry().mutex);
    const auto oldest = std::ranges::find_if(registry().retired, isCovered);
    if (oldest == registry().retired.end() || oldest->first >= before) {
      return true;
    }
    const auto [retirement, queue] = *oldest;
    lock.unlock();
    FERRY_TRY_ASSIGN(const bool done, reapIfDone(retirement, *queue, patience));
    if (!done) {
      return false;
    }
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
