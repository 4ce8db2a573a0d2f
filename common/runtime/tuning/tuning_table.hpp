#pragma once

#include <array>
#include <compare>
#include <map>
#include <optional>
#include <string>

#include <ferry/detail/kernel_call.hpp>

// The process's tuned shapes.
namespace ferry::inline FERRY_ABI::detail {

constexpr bool isValid(GroupShape group) {
  return group.x >= 1 && group.y >= 1 && std::int64_t{group.x} * group.y <= kMaxGroupItems;
}

/// Devices that are alike share their tuning.
struct TuningTarget {
  std::string backend;
  std::string device;
  std::string driver;

  static TuningTarget of(int device);
  /// Equal, but for the number of threads that ends a processor's name, which depends on how the process was started.
  bool isLike(const TuningTarget& other) const;
  bool operator==(const TuningTarget&) const = default;
  std::strong_ordering operator<=>(const TuningTarget&) const = default;
};

struct TuningKey {
  TuningTarget target;
  std::string kernel;
  /// For each side of the range, the exponent of the power of two that holds it.
  std::array<int, 3> sizeClass{};

  static TuningKey of(int device, const Kernel& kernel, const Range& range);
  bool operator==(const TuningKey&) const = default;
  std::strong_ordering operator<=>(const TuningKey&) const = default;
};

using TuningEntries = std::map<TuningKey, GroupShape>;

/// Costs next to nothing while the table is empty.
std::optional<GroupShape> findTunedGroup(int device, const Kernel& kernel, const Range& range);
/// They replace entries with the same keys.
void addTunedGroups(const TuningEntries& entries);
TuningEntries allTunedGroups();
void clearTunedGroups();

}  // namespace ferry::inline FERRY_ABI::detail
