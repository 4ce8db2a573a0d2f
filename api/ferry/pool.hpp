#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <ferry/device.hpp>

namespace ferry::inline FERRY_ABI {

inline constexpr std::size_t kDefaultPendingLimitBytes = std::size_t{256} << 20U;

struct NameStatistics {
  std::size_t liveBytes = 0;
  std::size_t liveAllocations = 0;
};

struct PoolStatistics {
  /// What the live allocations asked for.
  std::size_t liveBytes = 0;
  std::size_t peakLiveBytes = 0;
  /// Released blocks that are kept for reuse.
  std::size_t cachedBytes = 0;
  /// All that the pool holds from the driver: live blocks with their rounding, and cached ones.
  std::size_t reservedBytes = 0;
  std::size_t capBytes = 0;
  /// How many allocations it has served, from its cache or not.
  std::size_t allocations = 0;
  /// How often the pool has had to ask the driver. It stops growing once a program is warm.
  std::size_t driverAllocations = 0;
  std::map<std::string, NameStatistics> byName;
  /// The part of `cachedBytes` that the pool has not yet seen the device finish with.
  std::size_t pendingBytes = 0;
  std::size_t pendingLimitBytes = 0;
};

struct LiveAllocation {
  std::string name;
  std::size_t bytes = 0;
};

/// Controls one of the pools that all allocations come from.
class FERRY_API MemoryPool {
 public:
  /// The Buffers, Buffer2Ds and Surfaces of one device.
  static MemoryPool ofDevice(Device device = {}) { return MemoryPool(device); }
  /// All HostBuffers.
  static MemoryPool pinned() { return MemoryPool(std::nullopt); }

  /// Bounds the reserved bytes, freeing cached blocks to fit. Fails if the live allocations alone do not.
  Status setCap(std::size_t bytes) const;
  /// Returns to the default: the device's memory, or half of the host's for the pinned pool.
  Status resetCap() const;
  /// Bounds the released memory that queued work may still use: that of plain allocations together, and that of each
  /// stream. Past it, an allocation that finds no block waits for that work. A block counts for at most 64 MiB.
  Status setPendingLimit(std::size_t bytes) const;
  /// Gives all cached blocks back to the driver, after waiting for the work that may still use them.
  Status trim() const;

  PotentialValue<PoolStatistics> statistics() const;
  PotentialValue<std::vector<LiveAllocation>> liveAllocations() const;

 private:
  explicit MemoryPool(std::optional<Device> device) : device_(device) {}

  std::optional<Device> device_;
};

/// The live bytes on all devices.
FERRY_API std::size_t getBufferPoolCurrentSize();
/// The live bytes on each device, by index.
FERRY_API std::vector<std::size_t> getBufferPoolCurrentSizeByDevices();
/// The live bytes of all HostBuffers.
FERRY_API std::size_t getHostBufferPoolCurrentSize();

}  // namespace ferry::inline FERRY_ABI
