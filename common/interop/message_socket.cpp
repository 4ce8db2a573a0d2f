#include "interop/message_socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/errors.hpp"

namespace ferry::inline FERRY_ABI::detail {
namespace {

/// Room for one descriptor. The kernel closes those that do not fit.
struct alignas(cmsghdr) Attachment {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

msghdr headerFor(iovec& bytes, Attachment& attachment) {
  msghdr header{};
  header.msg_iov = &bytes;
  header.msg_iovlen = 1;
  header.msg_control = attachment.bytes.data();
  header.msg_controllen = CMSG_LEN(sizeof(int));
  return header;
}

Status disconnected() {
  return {Origin::ExternalModule, ErrType::Disconnected, "the other end is closed, or its process has died"};
}

Status socketFailure(std::string_view action) {
  return errno == EPIPE || errno == ECONNRESET ? disconnected() : systemFailure(ErrType::RuntimeError, action);
}

int optionOf(int socket, int name) {
  int value = -1;
  socklen_t bytes = sizeof value;
  return getsockopt(socket, SOL_SOCKET, name, &value, &bytes) == 0 ? value : -1;
}

}  // namespace

PotentialValue<MessageSocket> MessageSocket::over(int socket) {
  sockaddr peer{};
  socklen_t bytes = sizeof peer;
  const int type = optionOf(socket, SO_TYPE);
  if (optionOf(socket, SO_DOMAIN) != AF_UNIX || (type != SOCK_STREAM && type != SOCK_SEQPACKET) ||
      getpeername(socket, &peer, &bytes) != 0) {
    return invalid("descriptor {} is not a connected Unix socket of type SOCK_STREAM or SOCK_SEQPACKET", socket);
  }
  if (optionOf(socket, SO_PASSCRED) > 0) {
    return invalid("descriptor {} has SO_PASSCRED, which would crowd out the frames' descriptors", socket);
  }
  FERRY_TRY_ASSIGN(Descriptor own, Descriptor::duplicate(socket));
  return MessageSocket(std::move(own));
}

Status MessageSocket::send(std::span<const std::byte> message, int attached) const {
  iovec bytes{const_cast<std::byte*>(message.data()), message.size()};
  Attachment attachment;
  msghdr header = headerFor(bytes, attachment);
  if (cmsghdr* const rights = CMSG_FIRSTHDR(&header); attached >= 0) {
    rights->cmsg_len = CMSG_LEN(sizeof attached);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &attached, sizeof attached);
  } else {
    header.msg_controllen = 0;
  }
  // A message this small goes whole or not at all.
  return sendmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0 ? Status::OK()
                                                                           : socketFailure("write to the socket");
}

Status MessageSocket::waitForBytes(Deadline deadline) const {
  using std::chrono::milliseconds;
  while (true) {
    const milliseconds left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    pollfd waiting{socket_.get(), POLLIN, 0};
    const int ready = poll(&waiting, 1, static_cast<int>(std::clamp<milliseconds::rep>(left.count(), 0, 60'000)));
    if (ready > 0) {
      return Status::OK();
    }
    if (ready < 0 && errno != EINTR) {
      return socketFailure("wait for the socket");
    }
    if (left.count() <= 0) {
      return {Origin::ExternalModule, ErrType::TimedOut, "nothing arrived in time"};
    }
  }
}

Status MessageSocket::readMore(std::span<std::byte> room) {
  iovec bytes{room.data(), room.size()};
  Attachment attachment;
  msghdr header = headerFor(bytes, attachment);
  const ssize_t count = recvmsg(socket_.get(), &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count < 0) {
    // A reset is reported once, and may come before the last messages. The end is a read of nothing.
    const bool passing = errno == EAGAIN || errno == EINTR || errno == ECONNRESET;
    return passing ? Status::OK() : socketFailure("read from the socket");
  }
  if (const cmsghdr* const rights = CMSG_FIRSTHDR(&header);
      rights != nullptr && rights->cmsg_type == SCM_RIGHTS && rights->cmsg_len == CMSG_LEN(sizeof(int))) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    attached_ = Descriptor(number);
  }
  arrived_.insert(arrived_.end(), room.begin(), room.begin() + count);
  return count > 0 ? Status::OK() : disconnected();
}

PotentialValue<Descriptor> MessageSocket::receive(std::span<std::byte> message, Deadline deadline) {
  while (arrived_.size() < message.size()) {
    FERRY_TRY(waitForBytes(deadline));
    FERRY_TRY(readMore(message.subspan(arrived_.size())));
  }
  std::ranges::copy(arrived_, message.begin());
  arrived_.clear();
  return std::move(attached_);
}

void MessageSocket::shutDown() const { shutdown(socket_.get(), SHUT_RDWR); }

}  // namespace ferry::inline FERRY_ABI::detail
