// A frame's descriptor crosses the socket once. After that both ends know it by its number, and a turn is one small
// message, which a callback writes when the stream gets there.

#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include <ferry/fill.hpp>

#include "base/host/process.hpp"
#include "interop/channel_message.hpp"
#include "interop/message_socket.hpp"
#include "interop/shared_frame.hpp"
#include "picture/frame/frames.hpp"
#include "runtime/device/devices.hpp"
#include "runtime/submit/submission.hpp"

namespace ferry::inline FERRY_ABI::detail {

class Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(MessageSocket socket, int device) : socket_(std::move(socket)), device_(device) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { giveUpAbsent(); }

  Status send(Encoder& encoder, const KnownFramePtr& frame, std::uint64_t tag) {
    if (frame->memory->device() != device_) {
      return invalid("the frame '{}' is on device {}, and the channel on device {}", frame->memory->name(),
                     frame->memory->device(), device_);
    }
    FERRY_TRY(encoder.checkLiveFor("handing over a frame"));
    catchUp();
    forgetDropped();
    std::unique_lock lock(mutex_);
    FERRY_TRY(failure_);
    const bool isNew = !known_.contains(frame->id);
    FERRY_TRY(isNew ? checkRoom() : Status::OK());
    known_[frame->id] = frame;
    absent_.insert(frame->id);
    lock.unlock();
    const ChannelMessage message =
        isNew ? introduce(*frame, tag) : ChannelMessage{.id = frame->id, .tag = tag, .kind = Kind::Turn};
    Status queued = encoder.callback([self = shared_from_this(), message, memory = frame->memory] {
      self->write(message, message.kind == Kind::FirstTurn ? memory->handle().fd : -1);
    });
    if (!queued.ok()) {
      lock.lock();
      absent_.erase(frame->id);
      if (isNew) {
        known_.erase(frame->id);
      }
    }
    return queued;
  }

  PotentialValue<std::unique_ptr<FrameTurn>> receive(MessageSocket::Deadline deadline) {
    // In slices, since the other end may be waiting to hear of frames that other threads drop meanwhile.
    constexpr std::chrono::milliseconds kSlice{20};
    while (true) {
      forgetDropped();
      const MessageSocket::Deadline until = std::min(deadline, std::chrono::steady_clock::now() + kSlice);
      PotentialValue<std::unique_ptr<FrameTurn>> turn = nextArrival(until);
      if (turn.status().getType() != ErrType::TimedOut || until == deadline) {
        return turn;
      }
    }
  }

 private:
  using Kind = ChannelMessage::Kind;

  PotentialValue<std::unique_ptr<FrameTurn>> nextArrival(MessageSocket::Deadline deadline) {
    // With the system's clock, whose timed lock ThreadSanitizer knows.
    const std::unique_lock receiving(receiving_,
                                     std::chrono::system_clock::now() + (deadline - std::chrono::steady_clock::now()));
    if (!receiving.owns_lock()) {
      return failure(ErrType::TimedOut, "another thread is receiving, and did not finish in time");
    }
    while (arrived_.empty()) {
      FERRY_TRY(readMessage(deadline));
    }
    std::unique_ptr<FrameTurn> turn = std::move(arrived_.front());
    arrived_.pop_front();
    return turn;
  }

  /// Frames that the other end has will not come back, so other channels can forget them.
  void giveUpAbsent() {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, frame] : known_) {
      if (absent_.contains(id)) {
        frame->dropped = true;
      }
    }
  }

  /// Needs the mutex. The limit also keeps the messages in flight below what a socket holds.
  Status checkRoom() const {
    if (known_.size() >= kMaxChannelFrames) {
      return failure(ErrType::OutOfResources, "a channel knows at most {} frames; send those that come back again",
                     kMaxChannelFrames);
    }
    return Status::OK();
  }

  ChannelMessage introduce(const KnownFrame& frame, std::uint64_t tag) const {
    const MemoryHandle& handle = frame.memory->handle();
    ChannelMessage message{.id = frame.id,
                           .tag = tag,
                           .kind = Kind::FirstTurn,
                           .handleType = handle.type,
                           .format = frame.spec.format,
                           .matrix = frame.spec.colour.matrix,
                           .range = frame.spec.colour.range,
                           .siting = frame.spec.colour.siting,
                           .transfer = frame.spec.colour.transfer,
                           .primaries = frame.spec.colour.primaries,
                           .alpha = frame.spec.colour.alpha,
                           .scan = frame.spec.colour.scan,
                           .width = frame.spec.width,
                           .height = frame.spec.height,
                           .bytes = handle.bytes,
                           .places = frame.places};
    deviceInfo(device_).uuid.copy(message.deviceUuid.data(), message.deviceUuid.size() - 1);
    return message;
  }

  /// A turn is lost, so the channel ends, and the other end is told. Gives the first failure.
  Status fail(const Status& status) {
    // What the other end sent before it went can still be read.
    if (status.getType() != ErrType::Disconnected) {
      socket_.shutDown();
    }
    const std::lock_guard lock(mutex_);
    failure_ = failure_.ok() ? status : failure_;
    return failure_;
  }

  void write(const ChannelMessage& message, int attached) {
    if (const Status sent = socket_.send(bytesOf(message), attached); !sent.ok()) {
      static_cast<void>(fail(sent));
    }
  }

  void forgetDropped() {
    std::vector<KnownFramePtr> dropped;
    std::unique_lock lock(mutex_);
    std::erase_if(known_,
                  [&](const auto& entry) { return entry.second->dropped && dropped.emplace_back(entry.second); });
    lock.unlock();
    for (const KnownFramePtr& frame : dropped) {
      write({.id = frame->id}, -1);
    }
  }

  PotentialValue<KnownFramePtr> meet(ChannelMessage message, const Descriptor& attached) {
    message.deviceUuid.back() = '\0';
    const FrameSpec spec{message.format,
                         message.width,
                         message.height,
                         {message.matrix, message.range, message.siting, message.alpha, message.scan, message.transfer,
                          message.primaries}};
    FERRY_TRY(checkSpec(spec));
    if (!attached) {
      return failure(ErrType::RuntimeError,
                     "a new frame came without its descriptor; this process may have too many open");
    }
    // Processes that map host memory may see different processors.
    if (const DeviceInfo& own = deviceInfo(device_); own.capabilities.memoryExport == message.handleType &&
                                                     own.capabilities.gpu && own.uuid != message.deviceUuid.data()) {
      return invalid("the frame is on device {}, and the channel on {}", message.deviceUuid.data(), own.uuid);
    }
    FERRY_TRY_ASSIGN(ImportRef memory,
                     Import::open({.type = message.handleType, .fd = attached.get(), .bytes = message.bytes},
                                  "received frame", Device(device_)));
    auto frame = std::make_shared<KnownFrame>(message.id, spec, message.places, std::move(memory));
    const std::lock_guard lock(mutex_);
    // Each end may have added its last frames before it heard of the other's.
    if (known_.size() >= 2 * kMaxChannelFrames || !known_.emplace(message.id, frame).second) {
      return invalid("the other end sent too many frames, or one twice");
    }
    return frame;
  }

  KnownFramePtr find(std::uint64_t id, bool forget) {
    const std::lock_guard lock(mutex_);
    absent_.erase(id);
    const auto entry = known_.find(id);
    if (entry == known_.end()) {
      return nullptr;
    }
    return forget ? known_.extract(entry).mapped() : entry->second;
  }

  // These two need `receiving_`.

  Status accept(const ChannelMessage& message, const Descriptor& attached) {
    if (message.signature != ChannelMessage::kSignature || message.kind > Kind::Forget) {
      return invalid("what arrived is not from a FrameChannel of this version");
    }
    KnownFramePtr frame = find(message.id, message.kind == Kind::Forget);
    if (message.kind == Kind::Forget) {
      if (frame) {
        frame->dropped = true;
      }
      return Status::OK();
    }
    if (message.kind == Kind::FirstTurn) {
      FERRY_TRY_ASSIGN(frame, meet(message, attached));
    }
    if (!frame || arrived_.size() >= 2 * kMaxChannelFrames) {
      return invalid("the other end sent a frame that it does not have");
    }
    FERRY_TRY_ASSIGN(std::unique_ptr<FrameTurn> turn, FrameTurn::begin(frame, message.tag));
    arrived_.push_back(std::move(turn));
    return Status::OK();
  }

  Status readMessage(MessageSocket::Deadline deadline) {
    ChannelMessage message;
    const PotentialValue<Descriptor> attached =
        socket_.receive(std::as_writable_bytes(std::span(&message, 1)), deadline);
    Status status = attached.ok() ? accept(message, attached.value()) : attached.status();
    if (status.ok() || status.getType() == ErrType::TimedOut) {
      return status;
    }
    giveUpAbsent();
    return fail(status);
  }

  /// A sender that never receives must still hear which frames were dropped, and that the other end is gone.
  void catchUp() {
    const std::unique_lock receiving(receiving_, std::try_to_lock);
    for (bool more = receiving.owns_lock(); more;) {
      more = readMessage(std::chrono::steady_clock::now()).ok();
    }
  }

  MessageSocket socket_;
  int device_;

  std::timed_mutex receiving_;
  std::deque<std::unique_ptr<FrameTurn>> arrived_;

  std::mutex mutex_;
  std::map<std::uint64_t, KnownFramePtr> known_;
  /// Those whose turn the other end has.
  std::set<std::uint64_t> absent_;
  Status failure_;
};

namespace {

using ChannelRef = std::shared_ptr<Channel>;

Status checkOpened(const ChannelRef& channel) {
  return channel ? Status::OK() : invalid("the channel was never opened, or was moved from");
}

PotentialValue<ChannelRef> openChannel(int socket, Device device) {
  FERRY_TRY_ASSIGN(const int index, device.index());
  if (!deviceInfo(index).capabilities.memoryExport) {
    return failure(ErrType::UnsupportedAction, "{} cannot share memory with another process on the {} backend",
                   deviceInfo(index).name, kBackendName);
  }
  FERRY_TRY_ASSIGN(MessageSocket own, MessageSocket::over(socket));
  return std::make_shared<Channel>(std::move(own), index);
}

PotentialValue<std::unique_ptr<FrameTurn>> receiveWithin(const ChannelRef& channel, Milliseconds timeout) {
  constexpr std::chrono::years kForever{100};
  FERRY_TRY(checkOpened(channel));
  FERRY_TRY(checkMayUseDevice());
  if (std::isnan(timeout.count()) || timeout.count() < 0) {
    return invalid("the time-out is {} ms", timeout.count());
  }
  return channel->receive(std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::nanoseconds>(
                                                                 std::min<Milliseconds>(timeout, kForever)));
}

}  // namespace
}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI {

PotentialValue<FrameChannel> FrameChannel::over(int socket, Device device) {
  return detail::Access::make<FrameChannel>(detail::named("FrameChannel::over", detail::openChannel(socket, device)));
}

Status FrameChannel::send(SharedFrame&& frame, Stream stream, std::uint64_t tag) const {
  return detail::Submission::async("FrameChannel::send", stream).perform([&](detail::Submission& submission) {
    FERRY_TRY(detail::checkOpened(ref_));
    if (!frame) {
      return detail::invalid("the frame was never allocated, or was already sent");
    }
    submission.writes(detail::planesOf(detail::Access::ref(frame)->frame()));
    FERRY_TRY(submission.run(
        [&](detail::Encoder& encoder) { return ref_->send(encoder, detail::Access::ref(frame)->known(), tag); }));
    detail::Access::take(frame)->passOn();
    return Status::OK();
  });
}

PotentialValue<SharedFrame> FrameChannel::receive(Milliseconds timeout) const {
  return detail::Access::make<SharedFrame>(
      detail::named("FrameChannel::receive", detail::receiveWithin(ref_, timeout)));
}

}  // namespace ferry::inline FERRY_ABI
