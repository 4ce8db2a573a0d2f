#include "base/host/quotas.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>

#include "base/arithmetic.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

using Path = std::filesystem::path;

/// The files in which one version of the interface keeps each figure.
struct MemoryFiles {
  const char* limit;
  const char* usage;
  /// A key in memory.stat.
  std::string_view droppable;
};

constexpr MemoryFiles kVersion1{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"};
constexpr MemoryFiles kVersion2{"memory.max", "memory.current", "inactive_file"};

/// Nothing for a missing file, and for "max" and -1, which mean no limit.
std::optional<std::size_t> nextAmount(std::istream& text) {
  std::int64_t amount = 0;
  return text >> amount && amount > 0 ? std::optional(static_cast<std::size_t>(amount)) : std::nullopt;
}

std::optional<std::size_t> amountIn(const Path& file) {
  std::ifstream text(file);
  return nextAmount(text);
}

std::size_t statisticIn(const Path& file, std::string_view key) {
  std::ifstream text(file);
  std::string name;
  for (std::size_t amount = 0; text >> name >> amount;) {
    if (name == key) {
      return amount;
    }
  }
  return 0;
}

void tighten(std::optional<std::size_t>& limit, std::size_t other) { limit = std::min(limit.value_or(other), other); }

void addCores(Quotas& quotas, std::optional<std::size_t> time, std::optional<std::size_t> period) {
  if (time && period) {
    tighten(quotas.cores, divideRoundingUp(*time, *period));
  }
}

void addMemory(Quotas& quotas, const Path& group, const MemoryFiles& files) {
  if (const std::optional<std::size_t> limit = amountIn(group / files.limit)) {
    const std::size_t usage = amountIn(group / files.usage).value_or(0);
    const std::size_t held = usage - std::min(usage, statisticIn(group / "memory.stat", files.droppable));
    tighten(quotas.memoryBytes, *limit);
    tighten(quotas.freeMemoryBytes, *limit - std::min(*limit, held));
  }
}

void addGroup(Quotas& quotas, const Path& group) {
  std::ifstream timeAndPeriod(group / "cpu.max");
  const std::optional<std::size_t> time = nextAmount(timeAndPeriod);
  addCores(quotas, time, nextAmount(timeAndPeriod));
  addCores(quotas, amountIn(group / "cpu.cfs_quota_us"), amountIn(group / "cpu.cfs_period_us"));
  addMemory(quotas, group, kVersion2);
  addMemory(quotas, group, kVersion1);
}

}  // namespace

Quotas readQuotas(const Path& root) {
  Quotas quotas;
  std::ifstream memberships(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, number, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    // A container may see its own group at the top, and none of the path, so every level is tried.
    Path group = root / "sys/fs/cgroup" / controllers;
    addGroup(quotas, group);
    for (const Path& level : Path(path).relative_path()) {
      addGroup(quotas, group /= level);
    }
  }
  return quotas;
}

}  // namespace ferry::inline FERRY_ABI::detail
