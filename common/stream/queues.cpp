#include "stream/queues.hpp"

#include <limits>
#include <map>

#include "core/errors.hpp"
#include "core/immortal.hpp"
#include "core/slot_table.hpp"
#include "record/recorder.hpp"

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
  /// Created and default queues, so that listing them does not walk the table's dead slots.
  std::vector<QueuePtr> live;
  std::vector<QueuePtr> retired;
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
  FERRY_TRY(checkOutsideCallback());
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
  Registry& all = registry();
  if (const std::lock_guard lock(all.mutex); all.defaults.contains(index)) {
    return all.defaults[index];
  }
  FERRY_TRY_ASSIGN(const QueuePtr queue, makeQueue({.device = Device(index)},
                                                   index == 0 ? "the default stream"
                                                              : fmt::format("the default stream of device {}", index)));
  const std::lock_guard lock(all.mutex);
  const auto [entry, inserted] = all.defaults.emplace(index, queue);
  if (inserted) {
    all.live.push_back(queue);
  }
  return entry->second;
}

/// Destroys the retired queues whose work is done. On a lost device nothing more will run either.
void reapRetiredQueues() {
  Registry& all = registry();
  std::unique_lock lock(all.mutex);
  const std::vector<QueuePtr> candidates = all.retired;
  lock.unlock();
  for (const QueuePtr& queue : candidates) {
    if (!queue->isLive()) {
      continue;
    }
    if (const PotentialValue<bool> idle = queue->isIdle();
        idle.ok() ? idle.value() : idle.status().getType() == ErrType::DeviceLost) {
      lock.lock();
      std::erase(all.retired, queue);
      lock.unlock();
    }
  }
}

Stream registerQueue(Entry entry) {
  reapRetiredQueues();
  Registry& all = registry();
  const std::lock_guard lock(all.mutex);
  all.live.push_back(entry.queue);
  return Access::make<Stream>(all.created.insert(std::move(entry)));
}

PotentialValue<QueuePtr> findRealQueue(Stream stream) {
  FERRY_TRY(checkOutsideCallback());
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
  if (queue->timeline()) {
    // It may be a stream that has had work under another handle.
    queue->timeline()->follow(History::ofProcess().pastOf(device));
  }
  queue->expose();
  return registerQueue({queue, "adopted", true});
}

Status retireQueue(Stream stream) {
  const Id id = Access::ref(stream);
  if (isDefault(id)) {
    return invalid("the default stream cannot be destroyed");
  }
  if (isAdopted(id)) {
    FERRY_TRY_ASSIGN(const QueuePtr queue, findRealQueue(stream));
    queue->seal();
  }
  Registry& all = registry();
  const std::lock_guard lock(all.mutex);
  Entry* entry = all.created.find(id);
  if (entry == nullptr) {
    return staleStream(id);
  }
  std::erase(all.live, entry->queue);
  all.retired.push_back(std::move(entry->queue));
  all.created.remove(id);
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
  FERRY_TRY_ASSIGN(const QueuePtr real, findRealQueue(stream));
  Recorder* const recorder = Recorder::current();
  return recorder != nullptr ? recorder->standInFor(real) : real;
}

std::vector<QueuePtr> allQueues() {
  reapRetiredQueues();
  Registry& all = registry();
  const std::lock_guard lock(all.mutex);
  std::vector<QueuePtr> queues = all.live;
  queues.insert(queues.end(), all.retired.begin(), all.retired.end());
  return queues;
}

}  // namespace ferry::inline FERRY_ABI::detail
