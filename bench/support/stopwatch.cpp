#include "support/stopwatch.hpp"

#include <algorithm>
#include <chrono>
#include <future>

namespace ferry::bench {

Stopwatch::Stopwatch(const Contender& contender, const Workload& workload, const Effort& effort)
    : contender_(contender), stream_(workload.stream), timed_(workload.timed) {
  constexpr double kMostCalls = 5000;
  if (contender.time) {
    times_.push_back(*contender.time);
  } else if (!contender.calls.empty()) {
    // Never on a held stream: loading a kernel may wait for the device.
    timeOnHost(std::min<std::size_t>(contender.calls.size(), effort.warmUpCalls));
    const double fitting = effort.batchTime / timeCalls(2 * effort.leastCalls) / static_cast<double>(contender.repeats);
    batchCalls_ = std::max(static_cast<std::size_t>(std::min(fitting, kMostCalls)), effort.leastCalls);
  }
}

Microseconds Stopwatch::timeBatch() {
  return contender_.calls.empty() ? Microseconds{} : times_.emplace_back(timeCalls(batchCalls_));
}

std::optional<Microseconds> Stopwatch::median() {
  std::ranges::sort(times_);
  return times_.empty() ? std::nullopt : std::optional(times_[times_.size() / 2]);
}

Microseconds Stopwatch::timeCalls(std::size_t count) {
  // A call that finds the driver's queue full waits for the device, so the two cannot be timed apart in long runs.
  const std::size_t burst = timed_ == Timed::UntilDone ? count : 100;
  Microseconds total{};
  for (std::size_t done = 0; done < count; done += burst) {
    const std::size_t calls = std::min(burst, count - done);
    total += timed_ == Timed::DeviceOnly ? timeOnDevice(calls) : timeOnHost(calls);
  }
  return total / static_cast<double>(count * contender_.repeats);
}

Microseconds Stopwatch::timeOnHost(std::size_t count) {
  const auto start = std::chrono::steady_clock::now();
  call(count);
  const auto returned = std::chrono::steady_clock::now();
  require(stream_.synchronize());
  return (timed_ == Timed::HostOnly ? returned : std::chrono::steady_clock::now()) - start;
}

Microseconds Stopwatch::timeOnDevice(std::size_t count) {
  // If a call fails, the broken promise lets the stream go.
  std::promise<void> queued;
  require(stream_.addCallback([all = queued.get_future().share()] { all.wait(); }));
  const Event start = take(stream_.recordEvent());
  call(count);
  const Event end = take(stream_.recordEvent());
  queued.set_value();
  require(stream_.synchronize());
  return take(end.elapsedSince(start));
}

void Stopwatch::call(std::size_t count) {
  for (std::size_t made = 0; made < count; ++made) {
    contender_.calls[next_++ % contender_.calls.size()]();
  }
}

}  // namespace ferry::bench
