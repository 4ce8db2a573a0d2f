#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>

namespace tools {

/// Counts frames on standard error: in place on a terminal, and a line now and then in a log.
class Progress {
 public:
  void frameDone() {
    ++frames_;
    if (Clock::now() - shown_ > (terminal_ ? std::chrono::milliseconds(200) : std::chrono::seconds(2))) {
      show(terminal_ ? '\r' : '\n');
    }
  }
  void finish() { show('\n'); }

 private:
  using Clock = std::chrono::steady_clock;

  void show(char end) {
    shown_ = Clock::now();
    const double seconds = std::chrono::duration<double>(shown_ - start_).count();
    fmt::print(stderr, "{} frame{}, {:.1f} frames per second  {}", frames_, frames_ == 1 ? "" : "s",
               static_cast<double>(frames_) / seconds, end);
  }

  bool terminal_ = isatty(STDERR_FILENO) != 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
  std::size_t frames_ = 0;
};

}  // namespace tools
