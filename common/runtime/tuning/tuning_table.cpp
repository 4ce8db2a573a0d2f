#include "runtime/tuning/tuning_table.hpp"

#include <atomic>
#include <bit>
#include <mutex>
#include <set>

#include "base/kernel_names.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct TunedGroups {
  std::mutex mutex;
  TuningEntries entries;
  /// Of those entries.
  std::set<TuningTarget> targets;
};

std::atomic<bool> anyTuned = false;

}  // namespace

TuningTarget TuningTarget::of(int device) {
  return {kBackendName, deviceInfo(device).name, deviceInfo(device).driverVersion};
}

bool TuningTarget::isLike(const TuningTarget& other) const {
  const auto modelOf = [](std::string_view name) {
    return name.ends_with(" threads") ? name.substr(0, name.rfind(',')) : name;
  };
  return backend == other.backend && driver == other.driver && modelOf(device) == modelOf(other.device);
}

TuningKey TuningKey::of(int device, const Kernel& kernel, const Range& range) {
  const auto classOf = [](std::int64_t side) { return 64 - std::countl_zero(static_cast<std::uint64_t>(side - 1)); };
  return {TuningTarget::of(device), variantName(kernel), {classOf(range.x), classOf(range.y), classOf(range.z)}};
}

std::optional<GroupShape> findTunedGroup(int device, const Kernel& kernel, const Range& range) {
  if (!anyTuned) {
    return std::nullopt;
  }
  const TuningKey key = TuningKey::of(device, kernel, range);
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  auto entry = table.entries.find(key);
  for (const TuningTarget& target : table.targets) {
    if (entry == table.entries.end() && target != key.target && target.isLike(key.target)) {
      entry = table.entries.find({target, key.kernel, key.sizeClass});
    }
  }
  return entry != table.entries.end() ? std::optional(entry->second) : std::nullopt;
}

void addTunedGroups(const TuningEntries& entries) {
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  for (const auto& [key, group] : entries) {
    table.entries[key] = group;
    table.targets.insert(key.target);
  }
  anyTuned = !table.entries.empty();
}

TuningEntries allTunedGroups() {
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  return table.entries;
}

void clearTunedGroups() {
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  table.entries.clear();
  table.targets.clear();
  anyTuned = false;
}

}  // namespace ferry::inline FERRY_ABI::detail
