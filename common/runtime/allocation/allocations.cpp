#include "runtime/allocation/allocations.hpp"

#include <array>
#include <map>
#include <mutex>

#include "base/errors.hpp"
#include "base/host/process.hpp"
#include "base/immortal.hpp"
#include "base/slot_table.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/hazard/history.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

struct Allocation {
  std::string name;
  std::size_t requestedBytes = 0;
  Block block;
  BlockPool* pool = nullptr;
  /// If set, it is what releases the memory.
  Lease lease{};
};

struct Table {
  std::mutex mutex;
  SlotTable<Allocation> allocations;
  /// By the address just past their end.
  std::map<std::uintptr_t, MemoryRef> hostBuffers;

  /// A handle has no room for a message, so the reasons of the latest bad views are kept here.
  std::array<std::string, 256> reasons;
  std::uint32_t reasonCount = 0;
};

Table& table() { return immortal<Table>(); }

std::uintptr_t endOf(const MemoryRef& memory) { return memory.address.offset + memory.bytes; }

/// These four need the table's mutex.
std::string quotedName(Id id) {
  const Allocation* allocation = table().allocations.find(id);
  allocation = allocation != nullptr ? allocation : table().allocations.findRemoved(id);
  if (allocation == nullptr) {
    return "(released long ago)";
  }
  return allocation->name.empty() ? "(unnamed)" : fmt::format("'{}'", allocation->name);
}

std::string_view reasonFor(const MemoryRef& invalid) {
  const Table& all = table();
  if (all.reasonCount - invalid.id.slot > all.reasons.size()) {
    return "it did not fit its memory";
  }
  return all.reasons[invalid.id.slot % all.reasons.size()];
}

Status checkLiveLocked(const MemoryRef& memory, std::string_view role) {
  switch (memory.claim) {
    case Claim::None:
      return invalid("{} was never allocated, or was moved from", role);
    case Claim::Invalid:
      return invalid("{} is a bad view: {}", role, reasonFor(memory));
    case Claim::Foreign:
      return Status::OK();
    default:
      if (table().allocations.find(memory.id) == nullptr) {
        return invalid("{} {} was already released", role, quotedName(memory.id));
      }
      return Status::OK();
  }
}

Status checkReleasableLocked(const MemoryRef& memory) {
  FERRY_TRY(checkLiveLocked(memory, "the buffer"));
  if (memory.claim == Claim::Foreign) {
    return invalid("wrapped memory belongs to whoever allocated it");
  }
  if (memory.claim == Claim::View) {
    return invalid("this is a view of {}; release the allocation itself", quotedName(memory.id));
  }
  return Status::OK();
}

PotentialValue<Block> acquireBlock(BlockPool& pool, const BlockSpec& request, int device, const StreamOrder& order) {
  FERRY_TRY(checkMayUseDevice());
  collectLeases();
  if (request.bytes == 0) {
    return Block{request};
  }
  const std::size_t limit = deviceInfo(device).limits.maxAllocationBytes;
  if (request.kind == MemoryKind::Device && request.bytes > limit) {
    return failure(ErrType::OutOfResources, "the device allocates at most {} bytes at once", limit);
  }
  return pool.acquire(request, device, order);
}

void returnToPool(BlockPool& pool, const Block& block, std::size_t requestedBytes, Queue* queue) {
  if (isForkedChild()) {
    return;
  }
  // The pool orders whoever gets the block next after its work.
  if (checksHazards()) {
    History::ofProcess().forget(asRow({block.address, requestedBytes}));
  }
  pool.release(block, requestedBytes, queue);
}

}  // namespace

PotentialValue<MemoryRef> allocate(const BlockSpec& request, std::string_view name, int device,
                                   const StreamOrder& order) {
  BlockPool& pool = request.kind == MemoryKind::Pinned ? pinnedPool() : devicePool(device);
  const PotentialValue<Block> block = acquireBlock(pool, request, device, order);
  if (!block.ok() && block.status().getType() == ErrType::OutOfResources) {
    return named(fmt::format("no room for {} bytes", request.bytes), block.status());
  }
  FERRY_TRY(block);

  const std::lock_guard lock(table().mutex);
  const Id id = table().allocations.insert({std::string(name), request.bytes, block.value(), &pool});
  const MemoryRef memory{block.value().address, request.bytes, id, request.kind, Claim::Allocation, device};
  if (request.kind == MemoryKind::Pinned && request.bytes > 0) {
    table().hostBuffers.emplace(endOf(memory), memory);
  }
  return memory;
}

MemoryRef listLeased(MemoryRef memory, std::string_view name, Lease lease, const backend::ImageShape& shape) {
  const std::lock_guard lock(table().mutex);
  memory.id =
      table().allocations.insert({.name = std::string(name), .block = {{.image = shape}}, .lease = std::move(lease)});
  memory.claim = Claim::Allocation;
  return memory;
}

Area adoptImage(Address image, const backend::ImageShape& shape, std::string_view name, int device, Lease under) {
  // An application that adopts every frame and never allocates must not pile up the earlier ones.
  collectLeases();
  const Layout2D layout{shape.rowBytes(), shape.rows()};
  const MemoryRef memory{
      .address = image, .bytes = layout.widthBytes * layout.height, .kind = MemoryKind::Image, .device = device};
  Lease lease = leaseEndingWith([image, device, under = std::move(under)] { backend::freeImage(device, image); });
  return {listLeased(memory, name, outlastingWork(std::move(lease), device), shape), layout, shape.format};
}

Lease leaseOf(const MemoryRef& memory) {
  const std::lock_guard lock(table().mutex);
  Allocation* const allocation = table().allocations.find(memory.id);
  if (allocation != nullptr && !allocation->lease && allocation->requestedBytes > 0) {
    allocation->lease =
        leaseEndingWith([pool = allocation->pool, block = allocation->block, bytes = allocation->requestedBytes] {
          returnToPool(*pool, block, bytes, nullptr);
        });
  }
  return allocation != nullptr ? allocation->lease : nullptr;
}

bool isPooled(const MemoryRef& memory) {
  const std::lock_guard lock(table().mutex);
  const Allocation* const allocation = table().allocations.find(memory.id);
  return allocation != nullptr && allocation->pool != nullptr;
}

PotentialValue<MemoryRef> firstElementsOf(const MemoryRef& memory, std::optional<std::size_t> count,
                                          ElementType element) {
  const MemoryRef view =
      reinterpret(subRange(memory, 0, count.value_or(memory.bytes / element.bytes), element), element);
  FERRY_TRY(checkLive(view, "it"));
  return view;
}

Status checkReleasable(const MemoryRef& memory) {
  const std::lock_guard lock(table().mutex);
  return checkReleasableLocked(memory);
}

Status release(const MemoryRef& memory) { return named("release", releaseAfter(nullptr, memory)); }

Status releaseAfter(Queue* queue, const MemoryRef& memory) {
  FERRY_TRY(checkNotForked());
  std::unique_lock lock(table().mutex);
  FERRY_TRY(checkReleasableLocked(memory));
  Allocation& allocation = *table().allocations.find(memory.id);
  const Lease lease = std::move(allocation.lease);
  const Block block = allocation.block;
  const std::size_t requestedBytes = allocation.requestedBytes;
  BlockPool* const pool = allocation.pool;
  table().allocations.remove(memory.id);
  if (memory.kind == MemoryKind::Pinned) {
    table().hostBuffers.erase(endOf(memory));
  }
  lock.unlock();
  if (pool == nullptr && checksHazards()) {
    History::ofProcess().forget(memory.id);
  }
  if (!lease && requestedBytes > 0) {
    returnToPool(*pool, block, requestedBytes, queue);
  }
  return Status::OK();
}

MemoryRef invalidView(MemoryKind kind, std::string reason) {
  if (isForkedChild()) {
    return {.kind = kind, .claim = Claim::Invalid};
  }
  Table& all = table();
  const std::lock_guard lock(all.mutex);
  all.reasons[all.reasonCount % all.reasons.size()] = std::move(reason);
  return {.id = {.slot = all.reasonCount++}, .kind = kind, .claim = Claim::Invalid};
}

Status checkLive(const MemoryRef& memory, std::string_view role) {
  FERRY_TRY(checkNotForked());
  const std::lock_guard lock(table().mutex);
  return checkLiveLocked(memory, role);
}

bool isLive(const MemoryRef& memory) { return checkLive(memory, {}).ok(); }

std::string nameOf(const MemoryRef& memory) {
  if (memory.claim == Claim::Foreign) {
    return memory.kind == MemoryKind::Device ? "(wrapped memory)" : "(host memory)";
  }
  if (isForkedChild()) {
    return "(the parent's)";
  }
  const std::lock_guard lock(table().mutex);
  return quotedName(memory.id);
}

backend::ImageShape shapeOfImage(const MemoryRef& memory) {
  const std::lock_guard lock(table().mutex);
  const Allocation* allocation = table().allocations.find(memory.id);
  return allocation != nullptr ? allocation->block.spec.image : backend::ImageShape{};
}

std::optional<MemoryRef> findHostBuffer(Address address) {
  const std::lock_guard lock(table().mutex);
  const auto next = table().hostBuffers.upper_bound(address.offset);
  if (next == table().hostBuffers.end() || next->second.address.offset > address.offset) {
    return std::nullopt;
  }
  return next->second;
}

std::vector<LiveAllocation> liveAllocationsIn(const BlockPool& pool) {
  std::vector<LiveAllocation> live;
  const std::lock_guard lock(table().mutex);
  table().allocations.forEachLive([&](const Allocation& allocation) {
    if (allocation.pool == &pool) {
      live.push_back({allocation.name, allocation.requestedBytes});
    }
  });
  return live;
}

}  // namespace ferry::inline FERRY_ABI::detail
