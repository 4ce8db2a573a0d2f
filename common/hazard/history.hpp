#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "hazard/operation.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The uses of memory that the application cannot know to be over, oldest first.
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

  /// Remembers the operation, or refuses it if it conflicts with one that is not in its past.
  Status admit(const Operation& operation, const Stamp& stamp, const Past& past);

  void forget(const Past& finished);
  /// The uses of those bytes, through any handle.
  void forget(const Area& freed);
  /// The uses through one handle, whose memory may live on.
  void forget(Id released);

  /// All that is remembered of the device's streams.
  Past pastOf(int device) const;
  /// Each has its operation's name as its step.
  std::vector<MemoryUse> uses() const;

 private:
  /// From the first byte of some memory to just past its last.
  struct ByteSpan {
    explicit ByteSpan(const Area& area) : start(area.memory.address), end(start.offset + spanBytes(area.layout)) {}
    bool meets(const ByteSpan& other) const {
      return start.offset < other.end && other.start.offset < end && start.object == other.start.object;
    }

    Address start;
    std::uintptr_t end;
  };

  struct Entry {
    /// First, since most entries are passed over for it.
    ByteSpan span;
    MemoryUse use;
    Stamp stamp;
    std::string operation;
  };

  static Status hazard(const MemoryUse& use, const Stamp& stamp, const Entry& earlier);
  void dropOldest();

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

/// The application has learnt that this work is done.
inline void hostHasSeen(const Past& finished) {
  if (checksHazards()) {
    History::ofProcess().forget(finished);
  }
}

}  // namespace ferry::inline FERRY_ABI::detail
