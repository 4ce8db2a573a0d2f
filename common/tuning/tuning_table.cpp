#include "tuning/tuning_table.hpp"

#include <atomic>
#include <bit>
#include <mutex>

#include "device/devices.hpp"
#include "launch/kernel_names.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct TunedGroups {
  std::mutex mutex;
  TuningEntries entries;
};

std::atomic<bool> anyTuned = false;

}  // namespace

TuningTarget TuningTarget::of(int device) {
  return {kBackendName, deviceInfo(device).name, deviceInfo(device).driverVersion};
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
  const auto entry = table.entries.find(key);
  return entry != table.entries.end() ? std::optional(entry->second) : std::nullopt;
}

void addTunedGroups(const TuningEntries& entries) {
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  for (const auto& [key, group] : entries) {
    table.entries[key] = group;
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
  anyTuned = false;
}

}  // namespace ferry::inline FERRY_ABI::detail
