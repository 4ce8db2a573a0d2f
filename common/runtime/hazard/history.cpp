#include "runtime/hazard/history.hpp"

#include <algorithm>

#include "base/immortal.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// For one operation: a few tenths of a second.
constexpr std::int64_t kEffortSteps = std::int64_t{1} << 27U;

std::size_t weightOf(const MemoryUse& use) {
  return 1 + (use.pattern ? use.pattern->places.size() / History::kPlacesPerUse : 0);
}

}  // namespace

History& History::ofProcess() { return immortal<History>(); }

std::vector<History::Number> History::candidatesFor(const MemoryUse& use) const {
  // Reads never conflict, so a read looks only at enough of them to keep a loop from filling the history.
  constexpr std::size_t kComparedReads = 32;
  std::vector<Number> numbers;
  const auto collect = [&](Number number) { numbers.push_back(number); };
  writes_.forEachNear(use, collect);
  if (use.mode == UseMode::Writes) {
    reads_.forEachNear(use, collect);
  } else {
    reads_.forNewestAlike(use, kComparedReads, collect);
  }
  // So that the hazard that is reported does not depend on addresses.
  std::ranges::sort(numbers);
  return numbers;
}

std::optional<Hazard> History::admit(const Operation& operation, const Stamp& stamp, const VectorClock& preceding) {
  const std::lock_guard lock(mutex_);
  Effort effort(kEffortSteps);
  std::vector<Number> subsumed;
  for (const MemoryUse& use : operation.uses) {
    for (const Number number : candidatesFor(use)) {
      const StampedUse& earlier = entries_.at(number);
      if (!preceding.includes(earlier.stamp)) {
        if (conflict(use, earlier.use, effort)) {
          return Hazard{{use, stamp, std::string(operation.name)}, earlier};
        }
      } else if (subsumes(use, earlier.use)) {
        subsumed.push_back(number);
      }
    }
  }
  for (const Number number : subsumed) {
    remove(number);
  }
  for (const MemoryUse& use : operation.uses) {
    add({use, stamp, std::string(operation.name)});
  }
  while (!entries_.empty() && weight_ - weightOf(entries_.begin()->second.use) >= kMaxUses) {
    remove(entries_.begin()->first);
  }
  return std::nullopt;
}

void History::add(StampedUse entry) {
  const Number number = nextNumber_++;
  weight_ += weightOf(entry.use);
  indexOf(entry.use.mode).add(entry.use, number);
  byStream_[entry.stamp.stream.get()].insert(number);
  entries_.emplace(number, std::move(entry));
}

void History::remove(Number number) {
  const auto node = entries_.extract(number);
  if (!node) {
    return;
  }
  const StampedUse& entry = node.mapped();
  weight_ -= weightOf(entry.use);
  indexOf(entry.use.mode).remove(entry.use, number);
  const auto stream = byStream_.find(entry.stamp.stream.get());
  stream->second.erase(number);
  if (stream->second.empty()) {
    byStream_.erase(stream);
  }
}

void History::forget(const VectorClock& finished) {
  const std::lock_guard lock(mutex_);
  for (const Stamp& latest : finished.latestStamps()) {
    for (auto stream = byStream_.find(latest.stream.get());
         stream != byStream_.end() && entries_.at(*stream->second.begin()).stamp.tick <= latest.tick;
         stream = byStream_.find(latest.stream.get())) {
      remove(*stream->second.begin());
    }
  }
}

void History::forget(const Area& freed) {
  const std::lock_guard lock(mutex_);
  for (const Number number : candidatesFor({freed, UseMode::Writes})) {
    remove(number);
  }
}

void History::forget(Id released) {
  const std::lock_guard lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const auto& [number, stamped] = *entry++;
    if (stamped.use.area.memory.id == released) {
      remove(number);
    }
  }
}

VectorClock History::clockOf(int device) const {
  const std::lock_guard lock(mutex_);
  VectorClock clock;
  for (const auto& [stream, numbers] : byStream_) {
    if (stream->device == device) {
      clock.add(entries_.at(*numbers.rbegin()).stamp);
    }
  }
  return clock;
}

std::vector<MemoryUse> History::uses() const {
  const std::lock_guard lock(mutex_);
  std::vector<MemoryUse> all;
  for (const auto& [number, entry] : entries_) {
    all.push_back(entry.use);
    all.back().step = entry.use.step.empty() ? entry.operation : entry.use.step;
  }
  return all;
}

}  // namespace ferry::inline FERRY_ABI::detail
