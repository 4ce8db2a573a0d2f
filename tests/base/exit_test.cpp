// A program of its own: owners with static storage outlive main, with work still queued.

#include <array>
#include <cstdlib>
#include <iostream>

#include <ferry/ferry.hpp>

namespace {

/// Constructed before anything of Ferry's, and so destroyed after.
struct Survivors {
  Survivors() noexcept = default;
  Survivors(const Survivors&) = delete;
  Survivors& operator=(const Survivors&) = delete;
  ~Survivors() {
    if (!buffer) {
      return;
    }
    // The driver may be gone by now, so the call may fail; it must return, and release must work.
    static_cast<void>(ferry::memsetToZeroBlocking(buffer));
    if (!buffer.releaseOwnership().release().ok()) {
      std::_Exit(EXIT_FAILURE);
    }
  }

  ferry::Status start() {
    FERRY_TRY_ASSIGN(stream, ferry::UniqueStream::create());
    FERRY_TRY_ASSIGN(surface, ferry::Surface::allocate(512, 512, ferry::TexelFormat::RGBA8, "surface"));
    FERRY_TRY(buffer.alloc(512U * 512U, "buffer"));
    FERRY_TRY(host.alloc(512U * 512U, "host"));
    FERRY_TRY(ferry::memsetToZeroBlocking(buffer));
    FERRY_TRY(ferry::memcpyBlocking(surface, buffer));
    for (int round = 0; round < 20; ++round) {
      FERRY_TRY(ferry::memcpyAsync(host, surface, stream));
    }
    FERRY_TRY_ASSIGN(event, stream->recordEvent());
    return ferry::Status::OK();
  }

  ferry::Event event;
  ferry::Surface surface;
  ferry::UniqueBuffer<int> buffer;
  ferry::UniqueHostBuffer<int> host;
  ferry::UniqueStream stream;
};

Survivors survivors;

}  // namespace

int main() {
  // As the very first call, this one has to open the devices itself.
  std::array<std::uint8_t, 4> pixels{};
  if (!ferry::Frame::wrap({ferry::PixelFormat::Gray8, 2, 2}, pixels).ok()) {
    return EXIT_FAILURE;
  }
  if (!ferry::Device{}.index().ok()) {
    // Without a device, the first call of any kind says so.
    const auto saysSo = [](const ferry::Status& status) { return status.getType() == ferry::ErrType::SetupFailure; };
    const bool allSaySo = saysSo(survivors.start()) && saysSo(ferry::Stream::getDefault().synchronize()) &&
                          saysSo(ferry::HostBuffer<int>::allocate(1, "host").status()) &&
                          saysSo(ferry::useDefaultBackendDevice());
    return allSaySo ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  const ferry::Status started = survivors.start();
  std::cout << started.toString() << '\n';
  return started.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
