#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "support/test.hpp"

namespace ferry::test {

/// An import that closed a descriptor which it had given to the driver would close the next file to get that number.
template <typename Import>
void requireImportSparesOtherFiles(const Import& import) {
  auto imported = import();
  const detail::Descriptor file(open("/dev/zero", O_RDONLY | O_CLOEXEC));
  imported = {};
  char byte = 1;
  REQUIRE(read(file.get(), &byte, 1) == 1);
}

/// False, and the test skipped, on a device that exports no memory.
inline bool exportsOrSkip() {
  const bool exports = take(Device{}.info()).capabilities.memoryExport.has_value();
  if (!exports) {
    skip("the device exports no memory");
  }
  return exports;
}

struct SocketPair {
  explicit SocketPair(int type = SOCK_STREAM) {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) == 0);
    near = detail::Descriptor(ends[0]);
    far = detail::Descriptor(ends[1]);
  }

  detail::Descriptor near;
  detail::Descriptor far;
};

inline std::array<FrameChannel, 2> channelPair(int type = SOCK_STREAM) {
  const SocketPair sockets(type);
  return {take(FrameChannel::over(sockets.near.get())), take(FrameChannel::over(sockets.far.get()))};
}

}  // namespace ferry::test
