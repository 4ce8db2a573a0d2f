// The other process of channel_test.cpp, with the socket as its standard input. It turns each frame by half a turn and
// sends it back with the next tag, until the channel closes.

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include <ferry/ferry.hpp>

namespace {

ferry::Status turnFrames() {
  FERRY_TRY_ASSIGN(const ferry::FrameChannel channel, ferry::FrameChannel::over(STDIN_FILENO));
  const ferry::Stream stream = ferry::Stream::getDefault();
  while (true) {
    FERRY_TRY_ASSIGN(ferry::SharedFrame shared, channel.receive(std::chrono::seconds(60)));
    const ferry::Frame frame = shared.borrow();
    FERRY_TRY_ASSIGN(const ferry::UniqueFrame copy, ferry::uniqueFrame(frame.spec(), "copy"));
    FERRY_TRY(ferry::memcpyAsync(copy.borrow(), frame, stream));
    for (std::size_t plane = 0; plane < describe(frame.format()).planeCount(); ++plane) {
      FERRY_TRY(ferry::rotate<std::byte>(frame.pitchedPlane(plane), copy->pitchedPlane(plane), ferry::Rotation::Half)
                    .run(stream));
    }
    const std::uint64_t tag = shared.tag();
    FERRY_TRY(channel.send(std::move(shared), stream, tag + 1));
  }
}

}  // namespace

int main() {
  const ferry::Status end = turnFrames();
  if (end.getType() == ferry::ErrType::Disconnected) {
    return EXIT_SUCCESS;
  }
  std::cerr << end.toString() << '\n';
  return EXIT_FAILURE;
}
