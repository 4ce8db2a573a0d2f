#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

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

/// The operations that come before some point: a vector clock. It drops the streams of which nothing is remembered, so
/// it does not grow with the number that a program has ever made.
class Past {
 public:
  bool includes(const Stamp& stamp) const {
    const auto entry = latest_.find(stamp.stream);
    return entry != latest_.end() && entry->second >= stamp.tick;
  }

  /// With all before it on its stream.
  void add(const Stamp& stamp) { raise(stamp.stream, stamp.tick); }

  void add(const Past& other) {
    for (const auto& [stream, tick] : other.latest_) {
      raise(stream, tick);
    }
    std::erase_if(latest_, [](const auto& entry) { return entry.first.expired(); });
  }

  std::size_t streamCount() const { return latest_.size(); }

 private:
  void raise(const std::weak_ptr<const StreamTag>& stream, std::uint64_t tick) {
    std::uint64_t& latest = latest_[stream];
    latest = std::max(latest, tick);
  }

  std::map<std::weak_ptr<const StreamTag>, std::uint64_t, std::owner_less<>> latest_;
};

/// A Past that several threads add to.
class SharedPast {
 public:
  Past now() const {
    const std::lock_guard lock(mutex_);
    return past_;
  }

  void add(const Past& other) {
    const std::lock_guard lock(mutex_);
    past_.add(other);
  }

 private:
  mutable std::mutex mutex_;
  Past past_;
};

}  // namespace ferry::inline FERRY_ABI::detail
