#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include <ferry/detail/memory_ref.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Entries found by Id, where a removed entry's Id never finds another. Not thread-safe.
/// A slot's generation is odd while it is live, so the zero Id finds nothing.
template <typename T>
class SlotTable {
 public:
  Id insert(T value) {
    std::uint32_t index = 0;
    if (free_.size() > kRemembered) {
      index = free_.front();
      free_.pop_front();
    } else {
      index = static_cast<std::uint32_t>(slots_.size());
      slots_.emplace_back();
    }
    Slot& slot = slots_[index];
    slot.value = std::move(value);
    return {index, ++slot.generation};
  }

  /// The Id must be live.
  void remove(Id id) {
    ++slots_[id.slot].generation;
    free_.push_back(id.slot);
  }

  T* find(Id id) { return valueAt(id, id.generation); }
  /// What is left of a recently removed entry, so that an error can still name it.
  T* findRemoved(Id id) { return valueAt(id, id.generation + 1); }

  template <typename Visit>
  void forEachLive(const Visit& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.generation % 2 == 1) {
        visit(slot.value);
      }
    }
  }

 private:
  struct Slot {
    T value{};
    std::uint32_t generation = 0;
  };

  T* valueAt(Id id, std::uint32_t generation) {
    const bool found = id.generation % 2 == 1 && id.slot < slots_.size() && slots_[id.slot].generation == generation;
    return found ? &slots_[id.slot].value : nullptr;
  }

  static constexpr std::size_t kRemembered = 1024;
  std::vector<Slot> slots_;
  std::deque<std::uint32_t> free_;
};

}  // namespace ferry::inline FERRY_ABI::detail
