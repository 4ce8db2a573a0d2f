#pragma once

#include <chrono>
#include <memory>

#include <ferry/detail/memory_ref.hpp>

namespace ferry::inline FERRY_ABI {

namespace detail {
class Marker;
}

/// Defined in <ferry/native.hpp>.
class NativeEvent;

using Milliseconds = std::chrono::duration<double, std::milli>;

/// Whether an event takes a time stamp. On a GPU, one without is cheaper for the work around it.
enum class Timing : bool { Off, On };

/// A point in a stream's work, from `Stream::recordEvent`. Copies share it, and it may outlive its stream.
class FERRY_API Event {
 public:
  /// An event that has already passed, to stand in before a loop records the first real one.
  static PotentialValue<Event> create();

  /// Sleeps until the stream has passed the event.
  Status synchronize() const;
  /// Whether the stream has passed the event. Does not wait.
  PotentialValue<bool> query() const;
  /// The time from `start` to this event. Both must be timed, on one device, and passed.
  PotentialValue<Milliseconds> elapsedSince(const Event& start) const;

  /// Needs <ferry/native.hpp>.
  NativeEvent get() const;

  bool operator==(const Event&) const = default;

 private:
  friend detail::Access;
  std::shared_ptr<detail::Marker> ref_;
};

}  // namespace ferry::inline FERRY_ABI
