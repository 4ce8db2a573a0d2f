#pragma once

#include <map>

#include "runtime/hazard/memory_use.hpp"
#include "runtime/hazard/span_index.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Numbered uses of memory, found by the bytes that they may share with another.
///
/// Most are told apart by their spans. The spans of narrow strips of one image all overlap, so strips of one pitch are
/// also found by their columns.
class UseIndex {
 public:
  using Number = SpanIndex::Number;

  void add(const MemoryUse& use, Number number) {
    Group& group = byStripPitch_[stripPitchOf(use)];
    ++group.count;
    group.spans.add(ByteSpan(use.area), number);
    if (stripPitchOf(use) != 0) {
      group.columns.add(columnsOf(use.area, 1), number);
    }
  }

  void remove(const MemoryUse& use, Number number) {
    const auto group = byStripPitch_.find(stripPitchOf(use));
    group->second.spans.remove(ByteSpan(use.area), number);
    if (stripPitchOf(use) != 0) {
      group->second.columns.remove(columnsOf(use.area, 1), number);
    }
    if (--group->second.count == 0) {
      byStripPitch_.erase(group);
    }
  }

  /// Calls `visit(Number)` at least once for each use that shares a byte with this one, and perhaps for others.
  template <typename Visit>
  void forEachNear(const MemoryUse& use, const Visit& visit) const {
    for (const auto& [pitch, group] : byStripPitch_) {
      if (pitch == 0 || pitch != stripPitchOf(use)) {
        group.spans.forEachMeeting(ByteSpan(use.area), visit);
        continue;
      }
      // Either strip may wrap round the end of the pitch.
      for (std::size_t lap = 0; lap < 3; ++lap) {
        group.columns.forEachMeeting(columnsOf(use.area, lap), visit);
      }
    }
  }

  /// See SpanIndex.
  template <typename Visit>
  void forNewestAlike(const MemoryUse& use, std::size_t most, const Visit& visit) const {
    if (const auto group = byStripPitch_.find(stripPitchOf(use)); group != byStripPitch_.end()) {
      group->second.spans.forNewestAlike(ByteSpan(use.area), most, visit);
    }
  }

 private:
  struct Group {
    SpanIndex spans;
    SpanIndex columns;
    std::size_t count = 0;
  };

  /// Zero unless it is a narrow strip.
  static std::size_t stripPitchOf(const MemoryUse& use) {
    constexpr std::size_t kStripsPerPitch = 256;
    const Layout2D& rows = use.area.layout;
    const bool isStrip = !use.pattern && rows.height > 1 && rows.widthBytes <= rows.pitchBytes / kStripsPerPitch;
    return isStrip ? rows.pitchBytes : 0;
  }

  static ByteSpan columnsOf(Area strip, std::size_t lap) {
    std::uintptr_t& offset = strip.memory.address.offset;
    offset = offset % strip.layout.pitchBytes + lap * strip.layout.pitchBytes;
    return ByteSpan(withLayout(strip, {strip.layout.widthBytes, 1}));
  }

  std::map<std::size_t, Group> byStripPitch_;
};

}  // namespace ferry::inline FERRY_ABI::detail
