#include <numeric>

#include <ferry/pool.hpp>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/device/devices.hpp"

namespace ferry::inline FERRY_ABI {
namespace {

using detail::BlockPool;
using detail::named;

PotentialValue<BlockPool*> findPool(const std::optional<Device>& device) {
  FERRY_TRY(detail::checkNotForked());
  if (!device) {
    return &detail::pinnedPool();
  }
  FERRY_TRY_ASSIGN(const int index, device->index());
  return &detail::devicePool(index);
}

Status changeCap(const std::optional<Device>& device, std::optional<std::size_t> bytes) {
  FERRY_TRY(detail::checkMayUseDevice());
  FERRY_TRY_ASSIGN(BlockPool* const pool, findPool(device));
  return pool->setCap(bytes);
}

}  // namespace

Status MemoryPool::setCap(std::size_t bytes) const { return named("MemoryPool::setCap", changeCap(device_, bytes)); }

Status MemoryPool::resetCap() const { return named("MemoryPool::resetCap", changeCap(device_, std::nullopt)); }

Status MemoryPool::setPendingLimit(std::size_t bytes) const {
  FERRY_TRY_ASSIGN(BlockPool* const pool, named("MemoryPool::setPendingLimit", findPool(device_)));
  pool->setPendingLimit(bytes);
  return Status::OK();
}

Status MemoryPool::trim() const {
  FERRY_TRY(named("MemoryPool::trim", detail::checkMayUseDevice()));
  FERRY_TRY_ASSIGN(BlockPool* const pool, named("MemoryPool::trim", findPool(device_)));
  FERRY_TRY(named("MemoryPool::trim", detail::drainLeases()));
  return named("MemoryPool::trim", pool->trim());
}

PotentialValue<PoolStatistics> MemoryPool::statistics() const {
  FERRY_TRY_ASSIGN(BlockPool* const pool, named("MemoryPool::statistics", findPool(device_)));
  PoolStatistics statistics = pool->statistics();
  for (const LiveAllocation& allocation : detail::liveAllocationsIn(*pool)) {
    NameStatistics& ofName = statistics.byName[allocation.name];
    ofName.liveBytes += allocation.bytes;
    ++ofName.liveAllocations;
  }
  return statistics;
}

PotentialValue<std::vector<LiveAllocation>> MemoryPool::liveAllocations() const {
  FERRY_TRY_ASSIGN(const BlockPool* const pool, named("MemoryPool::liveAllocations", findPool(device_)));
  return detail::liveAllocationsIn(*pool);
}

std::vector<std::size_t> getBufferPoolCurrentSizeByDevices() {
  std::vector<std::size_t> sizes;
  sizes.reserve(static_cast<std::size_t>(detail::deviceCount()));
  for (int device = 0; device < detail::deviceCount(); ++device) {
    sizes.push_back(detail::devicePool(device).statistics().liveBytes);
  }
  return sizes;
}

std::size_t getBufferPoolCurrentSize() {
  const std::vector<std::size_t> sizes = getBufferPoolCurrentSizeByDevices();
  return std::reduce(sizes.begin(), sizes.end());
}

std::size_t getHostBufferPoolCurrentSize() {
  return detail::isForkedChild() ? 0 : detail::pinnedPool().statistics().liveBytes;
}

}  // namespace ferry::inline FERRY_ABI
