#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

namespace tools {

/// Of those that are known.
inline std::optional<std::size_t> fewerOf(std::optional<std::size_t> frames, std::optional<std::size_t> others) {
  return !frames || (others && *others < *frames) ? others : frames;
}

/// Counts frames on standard error: in place on a terminal, and a line now and then in a log. Where their number is
/// known, it adds a bar and the time left.
class Progress {
 public:
  explicit Progress(std::optional<std::size_t> expectedFrames) : expected_(expectedFrames.value_or(0)) {}

  void frameDone() {
    ++frames_;
    if (Clock::now() - shown_ > (terminal_ ? std::chrono::milliseconds(200) : std::chrono::seconds(2))) {
      show(terminal_ ? '\r' : '\n');
    }
  }
  void finish() {
    expected_ = 0;
    show('\n');
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string outlook(double framesPerSecond) const {
    constexpr std::size_t kBarWidth = 20;
    if (frames_ >= expected_) {
      return {};
    }
    const auto seconds = static_cast<std::size_t>(static_cast<double>(expected_ - frames_) / framesPerSecond) + 1;
    return fmt::format("[{:<{}}] {:2}%, {}:{:02}:{:02} left, ", std::string(kBarWidth * frames_ / expected_, '#'),
                       kBarWidth, 100 * frames_ / expected_, seconds / 3600, seconds / 60 % 60, seconds % 60);
  }

  void show(char end) {
    shown_ = Clock::now();
    const double rate = static_cast<double>(frames_) / std::chrono::duration<double>(shown_ - start_).count();
    fmt::print(stderr, "{}{} frame{}, {:.1f} frames per second{}{}", outlook(rate), frames_, frames_ == 1 ? "" : "s",
               rate, terminal_ ? "\033[K" : "  ", end);
  }

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
  std::size_t expected_;
  std::size_t frames_ = 0;
};

}  // namespace tools
