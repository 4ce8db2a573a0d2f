#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <ferry/owners.hpp>

#include "base/errors.hpp"
#include "base/layout/area.hpp"
#include "runtime/submit/host_waits.hpp"
#include "runtime/submit/profiler_range.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// One public call that queues work: its name, where it runs, and whether its caller waits. This is the one meaning of
/// Async and Blocking.
class Submission {
 public:
  static Submission async(std::string_view name, Stream stream) { return {name, stream, false}; }
  static Submission blocking(std::string_view name, std::optional<Stream> stream = {}) { return {name, stream, true}; }

  /// For a call that is about something, such as a kernel. Messages name both, and profilers the subject.
  Submission& about(std::string_view subject) {
    subject_ = subject;
    return *this;
  }

  /// Checks the stream and calls `work(*this, arguments...)`, under the name in profilers and in any failure.
  template <typename Work, typename... Arguments>
  Status perform(const Work& work, const Arguments&... arguments) {
    const ProfilerRange range(subject_.empty() ? name_ : subject_);
    Status status = open();
    if (status.ok()) {
      status = work(*this, arguments...);
    }
    return status.ok() ? status : named(fullName(), status);
  }

  /// These two ask the stream, for an operation that has one.
  int device() { return encoder().device(); }
  Status checkLiveFor(std::string_view what) { return encoder().checkLiveFor(what); }

  /// Before `run`, these name the application's memory that the work will use.
  void reads(const Area& area) { uses(UseMode::Reads, {&area, 1}); }
  void writes(const Area& area) { uses(UseMode::Writes, {&area, 1}); }
  void reads(std::span<const Area> areas) { uses(UseMode::Reads, areas); }
  void writes(std::span<const Area> areas) { uses(UseMode::Writes, areas); }
  /// For what those cannot say. Only with a stream.
  Operation& operation() { return operation_; }

  /// Calls `enqueue(Encoder&)`, with the waits before and after it that the mode asks for.
  template <typename Enqueue>
  Status run(const Enqueue& enqueue) {
    FERRY_TRY(begin());
    const Status queued = enqueue(encoder());
    // Even after a failure, a blocking call must not return while part of its work may touch the caller's memory.
    const Status finished = blocking_ ? waitForStream(encoder()) : Status::OK();
    return queued.ok() ? finished : queued;
  }

 private:
  Submission(std::string_view name, std::optional<Stream> stream, bool blocking)
      : name_(name), stream_(stream), blocking_(blocking) {}

  void uses(UseMode mode, std::span<const Area> areas) {
    operation_.add(mode, areas);
    for (const Area& area : areas) {
      if (!stream_ && isOnDevice(area)) {
        devices_.push_back(area.memory.device);
      }
    }
  }

  /// It is there after `open` with a stream, and after `begin` without.
  Encoder& encoder() { return *encoder_; }  // NOLINT(bugprone-unchecked-optional-access)
  std::string fullName() const;
  /// Without a stream, checks that there is a device.
  Status open();
  Status begin();
  Status waitForDevices();

  std::string_view name_;
  std::string_view subject_;
  std::optional<Stream> stream_;
  bool blocking_;
  Operation operation_;
  std::optional<Encoder> encoder_;
  std::vector<int> devices_;
};

/// Calls `enqueue(Encoder&)` with a stream on the area's device, keeping the work in the order of `encoder`.
template <typename Enqueue>
Status onDeviceOf(const Area& area, Encoder& encoder, const Enqueue& enqueue) {
  if (area.memory.device == encoder.device()) {
    return enqueue(encoder);
  }
  // A stream of its own, so that it neither waits for nor holds up any other work there.
  FERRY_TRY_ASSIGN(const UniqueStream visitor, UniqueStream::create({.device = Device(area.memory.device)}));
  FERRY_TRY_ASSIGN(Encoder other, Encoder::open(visitor));
  FERRY_TRY(other.waitOn(encoder));
  const Status queued = enqueue(other);
  // Even after a failure, since the work may use scratch memory that `encoder` reuses next.
  const Status joined = encoder.waitOn(other);
  if (!joined.ok()) {
    static_cast<void>(waitForQueuedWork(other.queue()));
  }
  return queued.ok() ? joined : queued;
}

}  // namespace ferry::inline FERRY_ABI::detail
