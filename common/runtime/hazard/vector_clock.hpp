#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// Stands for a stream. Only its remembered operations keep it alive.
struct StreamTag {
  /// For messages, such as "the stream 'upload'".
  std::string label;
  int device = 0;
};

/// An operation's place on its stream.
struct Stamp {
  std::shared_ptr<const StreamTag> stream;
  std::uint64_t tick = 0;
};

/// The operations that come before some point. It drops the streams of which nothing is remembered, so
/// it does not grow with the number that a program has ever made.
class VectorClock {
 public:
  bool includes(const Stamp& stamp) const {
    const auto entry = latest_.find(stamp.stream);
    return entry != latest_.end() && entry->second >= stamp.tick;
  }

  /// With all before it on its stream.
  void add(const Stamp& stamp) { raise(stamp.stream, stamp.tick); }

  void add(const VectorClock& other) {
    for (const auto& [stream, tick] : other.latest_) {
      raise(stream, tick);
    }
    std::erase_if(latest_, [](const auto& entry) { return entry.first.expired(); });
  }

  /// For each stream of which something is remembered.
  std::vector<Stamp> latestStamps() const {
    std::vector<Stamp> stamps;
    for (const auto& [stream, tick] : latest_) {
      if (std::shared_ptr<const StreamTag> tag = stream.lock()) {
        stamps.push_back({std::move(tag), tick});
      }
    }
    return stamps;
  }

  std::size_t streamCount() const { return latest_.size(); }

 private:
  void raise(const std::weak_ptr<const StreamTag>& stream, std::uint64_t tick) {
    std::uint64_t& latest = latest_[stream];
    latest = std::max(latest, tick);
  }

  std::map<std::weak_ptr<const StreamTag>, std::uint64_t, std::owner_less<>> latest_;
};

/// A VectorClock that several threads add to.
class SharedClock {
 public:
  VectorClock now() const {
    const std::lock_guard lock(mutex_);
    return clock_;
  }

  void add(const VectorClock& other) {
    const std::lock_guard lock(mutex_);
    clock_.add(other);
  }

 private:
  mutable std::mutex mutex_;
  VectorClock clock_;
};

}  // namespace ferry::inline FERRY_ABI::detail
