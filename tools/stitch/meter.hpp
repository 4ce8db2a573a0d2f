#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include <ferry/ferry.hpp>

namespace tools {

/// Reports what the frames cost, from its construction on.
class Meter {
 public:
  void frameDone(const ferry::FinishedFrame& frame) {
    ++frames_;
    latency_ += frame.latency;
    worstLatency_ = std::max(worstLatency_, frame.latency);
  }

  void report() const {
    const Reading end;
    fmt::print(
        stderr, "latency {:.1f} ms, at worst {:.1f}; {} allocations, {} device-wide waits; host thread {:.0f}% busy\n",
        latency_.count() / static_cast<double>(frames_), worstLatency_.count(), end.allocations - start_.allocations,
        end.deviceWaits - start_.deviceWaits, 100 * (end.busy - start_.busy) / (end.time - start_.time));
  }

 private:
  static ferry::Milliseconds threadTime() {
    timespec time{};
    static_cast<void>(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time));
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }

  struct Reading {
    std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
    ferry::Milliseconds busy = threadTime();
    std::size_t allocations = ferry::MemoryPool::ofDevice().statistics().value().allocations +
                              ferry::MemoryPool::pinned().statistics().value().allocations;
    std::size_t deviceWaits = ferry::deviceWideWaitCount();
  };

  Reading start_;
  std::size_t frames_ = 0;
  ferry::Milliseconds latency_{};
  ferry::Milliseconds worstLatency_{};
};

}  // namespace tools
