#include "runtime/memory/allocator.hpp"

#include "base/host/process.hpp"
#include "runtime/allocation/allocations.hpp"
#include "runtime/stream/queues.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// To the hazard checker, both ends of a life in stream order are writes: a use on another stream must be ordered after
/// the first and before the second.
Status admitAsWrite(const Encoder& encoder, std::string_view name, std::span<const MemoryRef> allocations) {
  if (!checksHazards()) {
    return Status::OK();
  }
  Operation operation{std::string(name)};
  for (const MemoryRef& memory : allocations) {
    operation.add(UseMode::Writes, asRow(memory));
  }
  return encoder.admit(operation);
}

Status releaseInOrder(std::span<const MemoryRef> allocations, Stream stream) {
  // A callback runs at no known place in that stream's order, and a plain release is right at any.
  if (isInsideCallback()) {
    for (const MemoryRef& memory : allocations) {
      FERRY_TRY(releaseAfter(nullptr, memory));
    }
    return Status::OK();
  }
  FERRY_TRY_ASSIGN(Encoder encoder, Encoder::open(stream));
  if (checksHazards() || !encoder.isLive()) {
    for (const MemoryRef& memory : allocations) {
      FERRY_TRY(checkReleasable(memory));
    }
    FERRY_TRY(admitAsWrite(encoder, "releaseAsync", allocations));
  }
  for (const MemoryRef& memory : allocations) {
    FERRY_TRY(encoder.keep(memory));
    FERRY_TRY(releaseAfter(&encoder.queue(), memory));
  }
  return Status::OK();
}

}  // namespace

PotentialValue<Allocator> Allocator::open(const AllocationSite& site) {
  Allocator allocator;
  if (site.stream) {
    FERRY_TRY_ASSIGN(Encoder encoder, Encoder::open(*site.stream));
    allocator.device_ = encoder.device();
    allocator.encoder_ = std::move(encoder);
  } else {
    FERRY_TRY_ASSIGN(allocator.device_, site.device.index());
  }
  return allocator;
}

PotentialValue<MemoryRef> Allocator::allocate(const BlockSpec& spec, std::string_view name) const {
  if (!encoder_) {
    return detail::allocate(spec, name, device_);
  }
  // The application gets a pointer to host memory, and may use it at once.
  const bool inOrder = spec.kind != MemoryKind::Pinned && encoder_->isLive();
  const FirstUse firstUse = inOrder ? FirstUse::OnStream : FirstUse::Elsewhere;
  FERRY_TRY_ASSIGN(const MemoryRef memory, detail::allocate(spec, name, device_, {&encoder_->queue(), firstUse}));
  if (const Status admitted = admitAsWrite(*encoder_, "allocateAsync", {&memory, 1}); !admitted.ok()) {
    static_cast<void>(release(memory));
    return admitted;
  }
  return memory;
}

Status releaseAsync(std::span<const MemoryRef> allocations, Stream stream) {
  return named("releaseAsync", releaseInOrder(allocations, stream));
}

void deferHazard(const Status& outcome, Stream stream) {
  if (outcome.getType() != ErrType::Hazard) {
    return;
  }
  if (const PotentialValue<QueuePtr> queue = findQueue(stream); queue.ok()) {
    queue.value()->deferredFailure()->keep(outcome);
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
