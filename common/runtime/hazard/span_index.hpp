#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <map>

#include "base/layout/area.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// From the first byte of some memory to just past its last.
struct ByteSpan {
  explicit ByteSpan(const Area& area) : start(area.memory.address), end(start.offset + spanBytes(area.layout)) {}

  Address start;
  std::uintptr_t end;
};

/// Numbered spans, found by the bytes that they cover.
///
/// Spans sorted by their start cannot be searched, since one long span may reach over any number of later ones. So
/// they are sorted by their length's power of two first, and within that a span starts only so far before a byte in it.
class SpanIndex {
 public:
  using Number = std::uint64_t;

  void add(const ByteSpan& span, Number number) { ends_.emplace(keyOf(span, number), span.end); }
  void remove(const ByteSpan& span, Number number) { ends_.erase(keyOf(span, number)); }

  /// Calls `visit(Number)` for each span that shares a byte with this one.
  template <typename Visit>
  void forEachMeeting(const ByteSpan& span, const Visit& visit) const {
    const std::uintptr_t object = objectOf(span);
    const auto firstFrom = [&](int lengthBits, std::uintptr_t start) {
      return ends_.lower_bound({object, lengthBits, start, 0});
    };
    for (auto entry = firstFrom(0, 0); entry != ends_.end() && entry->first.object == object;) {
      const int lengthBits = entry->first.lengthBits;
      const std::uintptr_t longest = lengthBits < 64 ? std::uintptr_t{1} << lengthBits : UINTPTR_MAX;
      const auto last = firstFrom(lengthBits, span.end);
      for (entry = firstFrom(lengthBits, span.start.offset - std::min(span.start.offset, longest)); entry != last;
           ++entry) {
        if (entry->second > span.start.offset) {
          visit(entry->first.number);
        }
      }
      entry = firstFrom(lengthBits + 1, 0);
    }
  }

  /// Calls `visit(Number)` for the `most` highest-numbered spans that have its start and about its length.
  template <typename Visit>
  void forNewestAlike(const ByteSpan& span, std::size_t most, const Visit& visit) const {
    const auto first = ends_.lower_bound(keyOf(span, 0));
    for (auto entry = ends_.upper_bound(keyOf(span, UINT64_MAX)); entry != first && most > 0; --most) {
      visit((--entry)->first.number);
    }
  }

 private:
  struct Key {
    std::uintptr_t object;
    int lengthBits;
    std::uintptr_t start;
    Number number;

    std::strong_ordering operator<=>(const Key&) const = default;
  };

  static std::uintptr_t objectOf(const ByteSpan& span) { return Address::of(span.start.object).offset; }
  static Key keyOf(const ByteSpan& span, Number number) {
    return {objectOf(span), 64 - std::countl_zero(span.end - span.start.offset), span.start.offset, number};
  }

  std::map<Key, std::uintptr_t> ends_;
};

}  // namespace ferry::inline FERRY_ABI::detail
