#include "runtime/pool/stream_blocks.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// A few more small blocks cost less than a fence for each.
bool isWorthAFence(const BlockCache& blocks) { return blocks.count() >= 8 || blocks.bytes() > 256 * kKiB; }

}  // namespace

void StreamBlocks::add(const Block& block, Queue& queue) {
  auto entry = streams_.find(queue.number());
  if (entry == streams_.end()) {
    entry = streams_.emplace(queue.number(), OfStream{Progress(queue)}).first;
  }
  entry->second.blocks.put(block, queue.end());
  handovers_.add(block, queue.number());
}

std::optional<Block> StreamBlocks::take(Queue::Number stream, const BlockSpec& spec) {
  const auto entry = streams_.find(stream);
  const std::optional<Block> block = entry != streams_.end() ? entry->second.blocks.take(spec) : std::nullopt;
  if (block) {
    handovers_.remove(*block, stream);
  }
  return block;
}

std::size_t StreamBlocks::pendingWeightOn(Queue::Number stream) const {
  const auto entry = streams_.find(stream);
  return entry != streams_.end() ? entry->second.blocks.pendingWeight() : 0;
}

std::optional<Queue::Number> StreamBlocks::retiredOverLimit(std::size_t limit) const {
  return retiredWeight_ > limit ? std::optional(*retired_.begin()) : std::nullopt;
}

template <typename Ask>
Status StreamBlocks::update(PoolLock& lock, Queue::Number stream, const Ask& ask) {
  auto entry = streams_.find(stream);
  if (entry != streams_.end() && !entry->second.blocks.empty()) {
    Progress progress = entry->second.progress;
    FERRY_TRY(lock.reclaimingWithoutMutex([&] { return ask(progress); }));
    entry = streams_.find(stream);
    if (entry != streams_.end()) {
      entry->second.progress = std::move(progress);
    }
  }
  if (entry == streams_.end()) {
    return Status::OK();
  }
  auto& [progress, blocks, retiredWeight] = entry->second;
  while (!blocks.empty() && blocks.oldestUsedUntil() <= progress.reached()) {
    const Block block = blocks.takeOldest();
    handovers_.remove(block, stream);
    ready_.put(block);
  }
  if (progress.isOfRetiredQueue()) {
    retiredWeight_ -= std::exchange(retiredWeight, blocks.pendingWeight());
    retiredWeight_ += retiredWeight;
    retired_.insert(stream);
  }
  if (blocks.empty()) {
    retiredWeight_ -= retiredWeight;
    retired_.erase(stream);
    streams_.erase(entry);
  }
  return Status::OK();
}

Status StreamBlocks::pollOne(PoolLock& lock, Queue::Number stream, Urgency urgency) {
  FERRY_TRY(update(lock, stream, [](Progress& progress) { return progress.poll(); }));
  if (const auto left = streams_.find(stream);
      left != streams_.end() && (urgency == Urgency::High || isWorthAFence(left->second.blocks))) {
    return update(lock, stream, [](Progress& progress) { return progress.placeFence(); });
  }
  return Status::OK();
}

Status StreamBlocks::poll(PoolLock& lock, Queue::Number own, Urgency urgency) {
  constexpr std::size_t kOthers = 8;
  Status outcome = pollOne(lock, own, urgency);
  for (std::size_t left = std::min(kOthers, streams_.size()); left > 0 && !streams_.empty(); --left) {
    const auto next = streams_.upper_bound(lastPolled_);
    lastPolled_ = (next != streams_.end() ? next : streams_.begin())->first;
    // One stream's failure must not keep the others' blocks pending.
    const Status polled = lastPolled_ != own ? pollOne(lock, lastPolled_, urgency) : Status::OK();
    outcome = outcome.ok() ? polled : outcome;
  }
  return outcome;
}

Status StreamBlocks::advance(PoolLock& lock, Queue::Number stream) {
  return update(lock, stream, [](Progress& progress) { return progress.wait(); });
}

}  // namespace ferry::inline FERRY_ABI::detail
