#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/hazard/operation.hpp"
#include "runtime/hazard/use_index.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// A use of memory, with the call and the place on a stream that it belongs to.
struct StampedUse {
  MemoryUse use;
  Stamp stamp;
  std::string operation;
};

/// Two uses that conflict, and that nothing orders.
struct Hazard {
  StampedUse later;
  StampedUse earlier;
};

/// The uses of memory that the application cannot know to be over.
///
/// A use is forgotten when the host has waited for it, when a later one that follows it subsumes it, when its memory is
/// released, or when there are too many.
class History {
 public:
  /// A pattern counts as one more use for every kPlacesPerUse of its places.
  static constexpr std::size_t kMaxUses = 16384;
  static constexpr std::size_t kPlacesPerUse = 64;

  /// Of all work that runs. A recording has its own.
  static History& ofProcess();

  /// Remembers the operation, unless it conflicts with one that `preceding` does not include.
  std::optional<Hazard> admit(const Operation& operation, const Stamp& stamp, const VectorClock& preceding);

  void forget(const VectorClock& finished);
  /// The uses of those bytes, through any handle.
  void forget(const Area& freed);
  /// The uses through one handle, whose memory may live on.
  void forget(Id released);

  /// All that is remembered of the device's streams.
  VectorClock clockOf(int device) const;
  /// Oldest first. Each has its operation's name as its step.
  std::vector<MemoryUse> uses() const;

 private:
  /// Uses are numbered in the order of their admission.
  using Number = UseIndex::Number;

  UseIndex& indexOf(UseMode mode) { return mode == UseMode::Writes ? writes_ : reads_; }
  /// The earlier uses that may conflict with this one, or that it may subsume.
  std::vector<Number> candidatesFor(const MemoryUse& use) const;
  void add(StampedUse entry);
  /// Does nothing if it is gone already.
  void remove(Number number);

  mutable std::mutex mutex_;
  Number nextNumber_ = 0;
  std::size_t weight_ = 0;
  std::map<Number, StampedUse> entries_;
  UseIndex reads_;
  UseIndex writes_;
  std::map<const StreamTag*, std::set<Number>> byStream_;
};

/// The application has learnt that this work is done.
inline void hostHasSeen(const VectorClock& finished) {
  if (checksHazards()) {
    History::ofProcess().forget(finished);
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
