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
}

BlockCache* StreamBlocks::find(Queue::Number stream) {
  const auto entry = streams_.find(stream);
  return entry != streams_.end() && !entry->second.blocks.empty() ? &entry->second.blocks : nullptr;
}

std::vector<Queue::Number> StreamBlocks::choose(const Queue* own) {
  constexpr std::size_t kOthers = 8;
  std::vector<Queue::Number> chosen;
  if (own != nullptr && streams_.contains(own->number())) {
    chosen.push_back(own->number());
  }
  for (std::size_t turn = 0; turn < std::min(kOthers, streams_.size()); ++turn) {
    const auto next = streams_.upper_bound(lastChosen_);
    lastChosen_ = (next != streams_.end() ? next : streams_.begin())->first;
    if (own == nullptr || lastChosen_ != own->number()) {
      chosen.push_back(lastChosen_);
    }
  }
  return chosen;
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
  if (entry != streams_.end()) {
    auto& [progress, blocks] = entry->second;
    while (!blocks.empty() && blocks.oldestUsedUntil() <= progress.reached()) {
      ready_.put(blocks.takeOldest());
    }
    if (blocks.empty()) {
      streams_.erase(entry);
    }
  }
  return Status::OK();
}

Status StreamBlocks::poll(PoolLock& lock, Queue::Number stream) {
  FERRY_TRY(update(lock, stream, [](Progress& progress) { return progress.poll(); }));
  if (const BlockCache* const left = find(stream); left != nullptr && isWorthAFence(*left)) {
    return update(lock, stream, [](Progress& progress) { return progress.placeFence(); });
  }
  return Status::OK();
}

Status StreamBlocks::advance(PoolLock& lock, Queue::Number stream) {
  return update(lock, stream, [](Progress& progress) { return progress.wait(); });
}

}  // namespace ferry::inline FERRY_ABI::detail
