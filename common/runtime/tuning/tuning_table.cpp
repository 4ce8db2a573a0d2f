#include "runtime/tuning/tuning_table.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <set>
#include <tuple>

#include "base/kernel_names.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct TunedGroups {
  std::mutex mutex;
  TuningEntries entries;
  /// Of those entries.
  std::set<TuningTarget> targets;
  std::uint64_t editions = 0;
};

/// Changes with the table, and is zero while that is empty.
std::atomic<std::uint64_t> currentEdition = 0;

std::array<int, 3> sizeClassOf(const Range& range) {
  const auto classOf = [](std::int64_t side) { return 64 - std::countl_zero(static_cast<std::uint64_t>(side - 1)); };
  return {classOf(range.x), classOf(range.y), classOf(range.z)};
}

std::optional<GroupShape> lookUp(const TuningKey& key) {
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
  return {TuningTarget::of(device), variantName(kernel), sizeClassOf(range)};
}

std::optional<GroupShape> findTunedGroup(int device, const Kernel& kernel, const Range& range) {
  const std::uint64_t edition = currentEdition;
  if (edition == 0) {
    return std::nullopt;
  }
  // A key is made of text, which takes about as long as the launch. The name's hash tells a kernel from an unloaded
  // plugin's that had its address.
  struct Answer {
    std::tuple<std::uint64_t, int, const Kernel*, std::size_t, std::array<int, 3>> question;
    std::optional<GroupShape> group;
  };
  static thread_local std::array<Answer, 32> recent{};
  const std::tuple question(edition, device, &kernel, std::hash<std::string_view>()(kernel.decoratedName),
                            sizeClassOf(range));
  Answer& answer = recent[std::hash<const Kernel*>()(&kernel) / sizeof(Kernel) % recent.size()];
  if (answer.question != question) {
    answer = {question, lookUp(TuningKey::of(device, kernel, range))};
  }
  return answer.group;
}

void addTunedGroups(const TuningEntries& entries) {
  auto& table = immortal<TunedGroups>();
  const std::lock_guard lock(table.mutex);
  for (const auto& [key, group] : entries) {
    table.entries[key] = group;
    table.targets.insert(key.target);
  }
  currentEdition = table.entries.empty() ? 0 : ++table.editions;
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
  currentEdition = 0;
}

}  // namespace ferry::inline FERRY_ABI::detail
