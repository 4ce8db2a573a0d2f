#include "hazard/history.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/immortal.hpp"
#include "memory/allocations.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// For one operation: a few tenths of a second.
constexpr std::int64_t kEffortSteps = std::int64_t{1} << 27U;

std::size_t weightOf(const MemoryUse& use) {
  return 1 + (use.pattern ? use.pattern->places.size() / History::kPlacesPerUse : 0);
}

}  // namespace

History& History::ofProcess() { return immortal<History>(); }

Status History::hazard(const MemoryUse& use, const Stamp& stamp, const Entry& earlier) {
  const MemoryRef& memory = use.area.memory.claim == Claim::Foreign ? earlier.use.area.memory : use.area.memory;
  return failure(ErrType::Hazard, "a wait is missing: {} {} {} on {}, while {}{} may still be {} it on {}",
                 use.step.empty() ? "it" : "its " + use.step, use.mode == UseMode::Writes ? "writes" : "reads",
                 nameOf(memory), stamp.stream->label, earlier.use.step.empty() ? "" : earlier.use.step + " in ",
                 earlier.operation, earlier.use.mode == UseMode::Writes ? "writing" : "reading",
                 earlier.stamp.stream->label);
}

Status History::admit(const Operation& operation, const Stamp& stamp, const Past& past) {
  const std::lock_guard lock(mutex_);
  Effort effort(kEffortSteps);
  std::vector<Entry*> subsumed;
  for (const MemoryUse& use : operation.uses) {
    const ByteSpan span(use.area);
    for (Entry& earlier : entries_) {
      if (!span.meets(earlier.span)) {
        continue;
      }
      if (!past.includes(earlier.stamp)) {
        FERRY_TRY(conflict(use, earlier.use, effort) ? hazard(use, stamp, earlier) : Status::OK());
      } else if (subsumes(use, earlier.use)) {
        subsumed.push_back(&earlier);
      }
    }
  }
  for (Entry* entry : subsumed) {
    entry->stamp = {};
  }
  std::erase_if(entries_, [](const Entry& entry) { return !entry.stamp.stream; });
  for (const MemoryUse& use : operation.uses) {
    entries_.push_back({ByteSpan(use.area), use, stamp, std::string(operation.name)});
  }
  dropOldest();
  return Status::OK();
}

void History::dropOldest() {
  auto kept = entries_.end();
  std::size_t weight = 0;
  while (kept != entries_.begin() && weight < kMaxUses) {
    weight += weightOf((--kept)->use);
  }
  entries_.erase(entries_.begin(), kept);
}

void History::forget(const Past& finished) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return finished.includes(entry.stamp); });
}

void History::forget(const Area& freed) {
  const ByteSpan span(freed);
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return span.meets(entry.span); });
}

void History::forget(Id released) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.use.area.memory.id == released; });
}

Past History::pastOf(int device) const {
  const std::lock_guard lock(mutex_);
  Past past;
  for (const Entry& entry : entries_) {
    if (entry.stamp.stream->device == device) {
      past.add(entry.stamp);
    }
  }
  return past;
}

std::vector<MemoryUse> History::uses() const {
  const std::lock_guard lock(mutex_);
  std::vector<MemoryUse> all;
  for (const Entry& entry : entries_) {
    all.push_back(entry.use);
    all.back().step = entry.use.step.empty() ? entry.operation : entry.use.step;
  }
  return all;
}

}  // namespace ferry::inline FERRY_ABI::detail
