#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <ferry/event.hpp>

namespace ferry::inline FERRY_ABI {

/// Defined in <ferry/native.hpp>.
class NativeStream;
/// Defined in <ferry/external_semaphore.hpp>.
class ExternalSemaphore;
struct NvSciFence;

/// When several streams have work ready, a GPU starts that of the higher priority first.
enum class StreamPriority : std::uint8_t { Low, Normal, High };

struct StreamOptions {
  StreamPriority priority = StreamPriority::Normal;
  Device device{};
  /// For error messages.
  std::string_view name{};
};

/// An ordered queue of work on one device. Streams are ordered against each other only by events.
/// This is a handle and owns nothing; see UniqueStream.
class FERRY_API Stream {
 public:
  static PotentialValue<Stream> create(const StreamOptions& options = {});
  /// The device's own stream, which always exists. It is a stream like any other, not CUDA's null stream.
  static Stream getDefault(Device device = {});

  /// Does not wait: work that is already queued still runs.
  Status destroy() const;

  /// Makes sure that queued work starts without a further call. Does not wait.
  Status flush() const;
  /// Sleeps until all work queued so far is done.
  Status synchronize() const;
  /// Whether all work queued so far is done. Does not wait for it.
  PotentialValue<bool> query() const;

  PotentialValue<Event> recordEvent(Timing timing = Timing::On) const;
  /// Later work on this stream waits for the event. The host does not.
  Status waitOnEvent(const Event& event) const;
  /// Later work on this stream waits for all that is queued on `other` now. The host does not.
  Status synchronizeOnStream(Stream other) const;

  /// Later work on this stream waits until the timeline reaches the value. The host does not, and there is no time-out.
  /// A binary semaphore has no value, and its signal must have been submitted already.
  Status wait(const ExternalSemaphore& semaphore, std::uint64_t value = 0) const;
  /// Signals after the work that is queued so far.
  Status signal(const ExternalSemaphore& semaphore, std::uint64_t value = 0) const;
  /// The same for an NvSciSync object.
  Status wait(const ExternalSemaphore& semaphore, const NvSciFence& fence) const;
  Status signal(const ExternalSemaphore& semaphore, const NvSciFence& fence) const;

  /// Runs a function on another host thread, in stream order. Keep it short: on CUDA the callbacks of all streams
  /// share one thread. It may release memory and drop owners and events; calls that need the device are refused.
  /// An exception is reported by the stream's next `synchronize`.
  Status addCallback(std::function<void()> callback) const;

  PotentialValue<Device> device() const;
  PotentialValue<StreamPriority> priority() const;

  /// Needs <ferry/native.hpp>.
  NativeStream get() const;

  bool operator==(const Stream&) const = default;

 private:
  friend detail::Access;
  detail::Id ref_;
};

}  // namespace ferry::inline FERRY_ABI
