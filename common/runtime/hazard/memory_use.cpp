#include "runtime/hazard/memory_use.hpp"

#include <algorithm>

#include "base/layout/collisions.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

ByteOffset distanceBetween(const Area& from, const Area& to) {
  return static_cast<ByteOffset>(to.memory.address.offset - from.memory.address.offset);
}

bool rowsMeetPattern(const Area& rows, const MemoryUse& use, Effort& effort) {
  const Footprint footprint = Footprint::ofRows(rows.layout);
  const ByteOffset distance = distanceBetween(rows, use.area);
  for (const auto& [index, offset] : use.pattern->places) {
    const Overlap overlap = overlapBetween(footprint, use.pattern->footprints[index], distance + offset, effort);
    if (overlap != Overlap::No) {
      return overlap == Overlap::Yes;
    }
  }
  return false;
}

/// The writer's places are clear of each other, so any collision is with one of the other's.
bool patternsMeet(const MemoryUse& writer, const MemoryUse& other, Effort& effort) {
  if (!effort.spend(std::ssize(writer.pattern->places) + std::ssize(other.pattern->places))) {
    return false;
  }
  std::vector<Use> uses;
  for (const MemoryUse* use : {&writer, &other}) {
    for (const auto& [index, offset] : use->pattern->places) {
      uses.push_back(
          {&use->pattern->footprints[index], distanceBetween(writer.area, use->area) + offset, use == &writer});
    }
  }
  const std::optional<Collision> collision = findCollision(uses, effort);
  return collision && collision->certain;
}

}  // namespace

bool conflict(const MemoryUse& a, const MemoryUse& b, Effort& effort) {
  if (a.mode == UseMode::Reads && b.mode == UseMode::Reads) {
    return false;
  }
  if (a.pattern && b.pattern) {
    return a.mode == UseMode::Writes ? patternsMeet(a, b, effort) : patternsMeet(b, a, effort);
  }
  if (a.pattern || b.pattern) {
    return a.pattern ? rowsMeetPattern(b.area, a, effort) : rowsMeetPattern(a.area, b, effort);
  }
  return shareBytes(a.area, b.area);
}

bool subsumes(const MemoryUse& later, const MemoryUse& earlier) {
  const Area& outer = later.area;
  const Area& inner = earlier.area;
  if (later.mode < earlier.mode || outer.memory.address.object != inner.memory.address.object) {
    return false;
  }
  const ByteOffset lead = distanceBetween(outer, inner);
  if (later.pattern) {
    return lead == 0 && earlier.pattern && (later.pattern == earlier.pattern || *later.pattern == *earlier.pattern);
  }
  if (spanBytes(outer.layout) == payloadBytes(outer.layout)) {
    return lead >= 0 && fits(static_cast<std::size_t>(lead), spanBytes(inner.layout), spanBytes(outer.layout));
  }
  // A pattern may use the padding between its memory's rows.
  return lead == 0 && outer.layout == inner.layout && !earlier.pattern;
}

}  // namespace ferry::inline FERRY_ABI::detail
