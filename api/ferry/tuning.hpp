#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <ferry/potential_value.hpp>
#include <ferry/range.hpp>

// Launch tuning: finding the fastest GroupShape for a kernel, and keeping it for all later launches of a like size on a
// like device. It never changes a result. To tune one kernel without running it, see `tune` in <ferry/launch.hpp>.
namespace ferry::inline FERRY_ABI {

using Microseconds = std::chrono::duration<double, std::micro>;

struct TimedShape {
  GroupShape group;
  Microseconds time{};
};

struct TuningResult {
  /// The kernel's name with its compile-time constants.
  std::string kernel;
  /// What the launch would use without tuning.
  TimedShape untuned;
  /// The same as `untuned`, unless another shape is clearly faster.
  TimedShape best;
  /// From `tuneDuring` only: why the kernel could not be tuned. It ran all the same.
  Status failure{};
};

/// Runs `work` once. Each kernel that it launches from this thread, Ferry's own included, is tuned first unless the
/// cache already has it. Such a launch waits for its stream.
FERRY_API PotentialValue<std::vector<TuningResult>> tuneDuring(const std::function<Status()>& work);

/// What the process has tuned or loaded. Entries are keyed by backend, device, driver, kernel and size class.
class FERRY_API TuningCache {
 public:
  static std::size_t size();
  static void clear();

  /// Adds a saved cache, and gives how many of its entries are for this machine; a file that does not exist has none.
  /// One that is corrupt, truncated, newer or wholly for other machines is a failure, and adds nothing.
  static PotentialValue<std::size_t> load(const std::string& path);
  static PotentialValue<std::size_t> load(std::span<const std::byte> blob);

  /// Merges into the file, atomically, so processes and machines can share it. A damaged cache is replaced; a newer
  /// one, or any other file, is left alone and is a failure.
  static Status save(const std::string& path);
  static std::vector<std::byte> toBlob();
};

}  // namespace ferry::inline FERRY_ABI
