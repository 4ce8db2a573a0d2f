#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <vector>

#include "base/descriptor.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// Messages of one size over a Unix socket, each with at most one descriptor. Sending is thread-safe; receiving is for
/// one thread at a time.
class MessageSocket {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Checks what kind of socket it is, and takes a duplicate.
  static PotentialValue<MessageSocket> over(int socket);

  /// Never waits. `attached` may be -1.
  Status send(std::span<const std::byte> message, int attached) const;
  /// Gives the attached descriptor, if any. What has arrived of a message by the deadline is kept for the next call.
  PotentialValue<Descriptor> receive(std::span<std::byte> message, Deadline deadline);
  /// Wakes whoever waits, at both ends.
  void shutDown() const;

 private:
  explicit MessageSocket(Descriptor socket) : socket_(std::move(socket)) {}

  Status waitForBytes(Deadline deadline) const;
  Status readMore(std::span<std::byte> room);

  Descriptor socket_;
  std::vector<std::byte> arrived_;
  Descriptor attached_;
};

}  // namespace ferry::inline FERRY_ABI::detail
