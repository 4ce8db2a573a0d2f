#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "interop/channel_message.hpp"
#include "support/gate.hpp"
#include "support/imports.hpp"

namespace ferry::test {
namespace {

using namespace std::chrono_literals;

constexpr FrameSpec kSharedSpec{PixelFormat::NV12,
                                322,
                                182,
                                {.matrix = ColourMatrix::BT2020,
                                 .range = ColourRange::Full,
                                 .transfer = TransferFunction::HLG,
                                 .primaries = ColourPrimaries::DisplayP3}};

/// The program channel-peer, which lies beside this one.
class PeerProcess {
 public:
  PeerProcess() {
    const SocketPair sockets;
    channel = take(FrameChannel::over(sockets.near.get()));
    std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("channel-peer");
    // In a cross build, Meson names the emulator.
    std::string shell = "sh";
    std::string flag = "-c";
    std::string command = R"(exec $MESON_EXE_WRAPPER "$0")";
    const std::array<char*, 5> arguments{shell.data(), flag.data(), command.data(), path.data(), nullptr};
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets.far.get(), STDIN_FILENO);
    REQUIRE(posix_spawnp(&id_, shell.c_str(), &actions, nullptr, arguments.data(), environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
  }

  void sendSignal(int number) const { kill(id_, number); }
  /// Gives what `waitpid` says, once it has ended or stopped.
  int wait() const {
    int status = -1;
    waitpid(id_, &status, WUNTRACED);
    return status;
  }

  FrameChannel channel;

 private:
  pid_t id_ = 0;
};

SharedFrame sharedFrame() { return take(SharedFrame::allocate(kSharedSpec, "shared")); }

TEST_CASE("1,000 frames go to another process and come back changed, in order") {
  if (!exportsOrSkip()) {
    return;
  }
  constexpr std::uint64_t kFrames = 1000;
  constexpr std::uint64_t kInFlight = 3;
  const std::size_t frameBytes = kSharedSpec.packedBytes();
  const Bytes noise = Random(92).bytes(frameBytes + kFrames);
  const auto noiseOnDevice = upload(noise);
  const UniqueStream stream = take(UniqueStream::create());
  PeerProcess peer;
  const auto fillAndSend = [&](SharedFrame shared, std::uint64_t number) {
    if (number % 100 == 0) {
      delay(stream, 5ms);
    }
    REQUIRE_OK(memcpyAsync(shared.borrow(), take(ConstFrame::wrap(kSharedSpec, noiseOnDevice->createSubBuffer(number))),
                           stream));
    REQUIRE_OK(peer.channel.send(std::move(shared), stream, 10 * number));
  };
  for (std::uint64_t number = 0; number < kInFlight; ++number) {
    fillAndSend(sharedFrame(), number);
  }
  Bytes seen(frameBytes);
  for (std::uint64_t number = 0; number < kFrames; ++number) {
    SharedFrame shared = take(peer.channel.receive(60s));
    REQUIRE(shared.tag() == 10 * number + 1);
    REQUIRE_OK(memcpyBlocking(take(Frame::wrap(kSharedSpec, seen)), shared.borrow(), Stream::getDefault()));
    Bytes expected(&noise[number], &noise[number + frameBytes]);
    std::reverse(expected.begin(), expected.begin() + 322 * 182);
    std::reverse(expected.begin() + 322 * 182, expected.end());
    REQUIRE_BYTES(seen, expected);
    if (number + kInFlight < kFrames) {
      // Now and then a new frame takes the place of an old one.
      fillAndSend(number % 10 == 0 ? sharedFrame() : std::move(shared), number + kInFlight);
    }
  }
  REQUIRE_OK(stream->synchronize());
  peer.channel = {};
  CHECK(peer.wait() == 0);
}

TEST_CASE("a process that hangs gives the chosen time-out, and one that dies an error") {
  if (!exportsOrSkip()) {
    return;
  }
  const Stream stream = Stream::getDefault();
  const PeerProcess peer;
  REQUIRE_OK(peer.channel.send(sharedFrame(), stream));
  SharedFrame survivor = take(peer.channel.receive(60s));
  peer.sendSignal(SIGSTOP);
  peer.wait();
  REQUIRE_OK(peer.channel.send(sharedFrame(), stream));
  CHECK_FAILS(peer.channel.receive(20ms), TimedOut, "FrameChannel::receive");
  CHECK_FAILS(peer.channel.receive(0ms), TimedOut, "in time");
  peer.sendSignal(SIGKILL);
  CHECK_FAILS(peer.channel.receive(60s), Disconnected, "has died");
  CHECK_FAILS(peer.channel.send(std::move(survivor), stream), Disconnected, "has died");
  REQUIRE_OK(fillBlocking(survivor.borrow(), {}));  // NOLINT(bugprone-use-after-move): a failed send leaves it.
  peer.wait();
}

TEST_CASE("a frame is handed over in stream order, without a wait, and its handles then go stale") {
  if (!exportsOrSkip()) {
    return;
  }
  const auto [near, far] = channelPair(SOCK_SEQPACKET);
  const UniqueStream stream = take(UniqueStream::create());
  SharedFrame shared = sharedFrame();
  const Frame frame = shared.borrow();
  REQUIRE_OK(memsetBlocking(frame.pitchedPlane(0), 1));

  Gate gate(stream);
  REQUIRE_OK(memsetAsync(frame.pitchedPlane(0), 2, stream));
  REQUIRE_OK(near.send(std::move(shared), stream, 77));
  CHECK_FAILS(far.receive(10ms), TimedOut, "in time");
  CHECK_REFUSED(memsetAsync(frame.pitchedPlane(0), 3, stream), "'shared' was already released");
  CHECK_REFUSED(near.send(std::move(shared), stream), "already sent");  // NOLINT(bugprone-use-after-move)
  CHECK(gate.isHolding());
  gate.open();
  const SharedFrame received = take(far.receive(60s));
  CHECK(received.tag() == 77);
  CHECK(received.borrow().spec() == kSharedSpec);
  REQUIRE_BYTES(download(received.borrow().pitchedPlane(0), 322 * 182), Bytes(322 * 182, 2));
}

TEST_CASE("dropped frames are freed at both ends, and too many at once are refused") {
  if (!exportsOrSkip()) {
    return;
  }
  const Stream stream = Stream::getDefault();
  const auto [near, far] = channelPair();
  std::size_t early = 0;
  // The receiver drops each, and the sender never receives.
  for (std::size_t round = 0; round < 5 * kMaxChannelFrames; ++round) {
    REQUIRE_OK(near.send(sharedFrame(), stream));
    REQUIRE_OK(far.receive(60s));
    REQUIRE_OK(stream.synchronize());
    early = round == 5 ? openDescriptors() : early;
  }
  CHECK(openDescriptors() <= early);
  CHECK_FAILS(far.receive(0ms), TimedOut, "in time");
  for (std::size_t count = 0; count < kMaxChannelFrames; ++count) {
    REQUIRE_OK(near.send(sharedFrame(), stream));
  }
  CHECK_FAILS(near.send(sharedFrame(), stream), OutOfResources, "at most 64");
  REQUIRE_OK(stream.synchronize());
}

TEST_CASE("what was sent before the other end closed arrives, even if it left a message unread") {
  if (!exportsOrSkip()) {
    return;
  }
  const Stream stream = Stream::getDefault();
  for (const int type : {SOCK_STREAM, SOCK_SEQPACKET}) {
    auto [near, far] = channelPair(type);
    REQUIRE_OK(near.send(sharedFrame(), stream, 1));
    REQUIRE_OK(near.send(sharedFrame(), stream, 2));
    REQUIRE_OK(far.send(sharedFrame(), stream));
    REQUIRE_OK(stream.synchronize());
    near = {};
    CHECK(take(far.receive(60s)).tag() == 1);
    CHECK(take(far.receive(60s)).tag() == 2);
    CHECK_FAILS(far.receive(60s), Disconnected, "closed");
  }
}

TEST_CASE("a frame that is dropped during a receive, or lost with a relay's other channel, frees its place") {
  if (!exportsOrSkip()) {
    return;
  }
  const Stream stream = Stream::getDefault();
  const auto [source, relay] = channelPair();
  std::vector<SharedFrame> held;
  for (std::size_t count = 0; count < kMaxChannelFrames; ++count) {
    REQUIRE_OK(source.send(sharedFrame(), stream));
    held.push_back(take(relay.receive(60s)));
  }
  auto waiting = std::async(std::launch::async, [channel = relay] { return channel.receive(60s); });
  std::this_thread::sleep_for(50ms);
  SUBCASE("dropped") { held.pop_back(); }
  SUBCASE("lost") {
    const auto [onward, sink] = channelPair();
    REQUIRE_OK(onward.send(std::move(held.back()), stream));
    REQUIRE_OK(stream.synchronize());
  }
  Status sent = source.send(sharedFrame(), stream, 9);
  for (int attempt = 0; attempt < 500 && !sent.ok(); ++attempt) {
    std::this_thread::sleep_for(10ms);
    sent = source.send(sharedFrame(), stream, 9);
  }
  REQUIRE_OK(sent);
  CHECK(take(waiting.get()).tag() == 9);
}

TEST_CASE("a channel refuses a wrong socket, and what is no message of its own") {
  const SocketPair sockets;
  if (!take(Device{}.info()).capabilities.memoryExport) {
    CHECK_FAILS(FrameChannel::over(sockets.near.get()), UnsupportedAction, "another process");
    CHECK_FAILS(SharedFrame::allocate(kSharedSpec, "shared"), UnsupportedAction, "cannot export");
    return;
  }
  CHECK_REFUSED(FrameChannel::over(-1), "descriptor -1", "Unix socket");
  CHECK_REFUSED(FrameChannel::over(SocketPair(SOCK_DGRAM).near.get()), "SOCK_STREAM");
  CHECK_REFUSED(FrameChannel{}.receive(0ms), "never opened");

  const FrameChannel channel = take(FrameChannel::over(sockets.near.get()));
  CHECK_REFUSED(channel.receive(-1ms), "time-out");
  const Bytes half(sizeof(detail::ChannelMessage) / 2, 'x');
  REQUIRE(write(sockets.far.get(), half.data(), half.size()) > 0);
  CHECK_FAILS(channel.receive(1ms), TimedOut, "in time");
  REQUIRE(write(sockets.far.get(), half.data(), half.size()) > 0);
  CHECK_REFUSED(channel.receive(60s), "not from a FrameChannel");
  CHECK_REFUSED(channel.send(sharedFrame(), Stream::getDefault()), "not from a FrameChannel");
}

}  // namespace
}  // namespace ferry::test
