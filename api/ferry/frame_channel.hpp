#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <ferry/frame.hpp>

// Frames that two processes on one device work on, one at a time. A short message on a socket hands a frame over, and
// the pixels stay where they are.
namespace ferry::inline FERRY_ABI {

namespace detail {
class FrameTurn;
class Channel;
}  // namespace detail

/// How many frames the two ends of a channel can know at once.
inline constexpr std::size_t kMaxChannelFrames = 64;

/// A frame that this process may use now, and can hand to another. It is move-only, and sending it gives it away.
/// Dropping it frees the frame, in the other process too.
class FERRY_API SharedFrame {
 public:
  /// Pitched device memory, whose contents are unspecified.
  static PotentialValue<SharedFrame> allocate(const FrameSpec& spec, std::string_view name, Device device = {});

  /// The handle goes stale when the frame is sent or dropped.
  Frame borrow() const;
  /// What came with it, if it was received.
  std::uint64_t tag() const;
  explicit operator bool() const { return ref_ != nullptr; }

  SharedFrame();
  SharedFrame(SharedFrame&& other) noexcept;
  SharedFrame& operator=(SharedFrame&& other) noexcept;
  ~SharedFrame();

 private:
  friend detail::Access;
  std::unique_ptr<detail::FrameTurn> ref_;
};

/// One end of a connection. Copies share it. One thread may send while another receives.
class FERRY_API FrameChannel {
 public:
  /// Over a connected Unix socket, of type SOCK_STREAM or SOCK_SEQPACKET, that carries nothing else. The descriptor
  /// stays the caller's; close it, so that the other end notices when the channel is dropped.
  static PotentialValue<FrameChannel> over(int socket, Device device = {});

  /// Hands the frame over once the stream has done its work so far, without waiting for that. The tag is the caller's,
  /// for a time stamp or a number. If this fails, the caller still has the frame.
  Status send(SharedFrame&& frame, Stream stream, std::uint64_t tag = 0) const;

  /// The next frame, which any stream may use at once. Fails with TimedOut, after which it may be called again, or with
  /// Disconnected when the other end is closed or its process has died.
  PotentialValue<SharedFrame> receive(Milliseconds timeout) const;

 private:
  friend detail::Access;
  std::shared_ptr<detail::Channel> ref_;
};

}  // namespace ferry::inline FERRY_ABI
