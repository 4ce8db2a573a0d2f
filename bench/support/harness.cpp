#include "support/harness.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <optional>

namespace ferry::bench {
namespace {

constexpr int kBatches = 15;

struct Result {
  std::string name;
  double microseconds;
  std::string peer;
  std::optional<double> peerMicroseconds;
  std::optional<double> limitMicroseconds;
};

std::vector<Result> results;
bool anyFailed = false;

/// Times batches of one contender's calls. A batch is long enough for draining the queue not to count.
class Stopwatch {
 public:
  Stopwatch(const Contender& contender, const Workload& workload)
      : calls_(contender.calls), repeats_(contender.repeats), stream_(workload.stream), timed_(workload.timed) {
    constexpr Microseconds kBatchTime{20'000};
    constexpr double kMostCalls = 5000;
    if (contender.time) {
      times_.push_back(*contender.time);
    } else if (!calls_.empty()) {
      timeCalls(std::min<std::size_t>(calls_.size(), 64));
      batchCalls_ = static_cast<std::size_t>(
          std::clamp(kBatchTime / timeCalls(8) / static_cast<double>(repeats_), 4.0, kMostCalls));
    }
  }

  Microseconds timeBatch() { return calls_.empty() ? Microseconds{} : times_.emplace_back(timeCalls(batchCalls_)); }

  std::optional<double> median() {
    std::ranges::sort(times_);
    return times_.empty() ? std::nullopt : std::optional(times_[times_.size() / 2].count());
  }

 private:
  Microseconds timeCalls(std::size_t count) {
    // A call that finds the driver's queue full waits for the device, which is no cost of the host's.
    const std::size_t burst = timed_ == Timed::HostOnly ? 100 : count;
    Microseconds total{};
    for (std::size_t done = 0; done < count; done += burst) {
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t call = done; call < std::min(count, done + burst); ++call) {
        calls_[next_++ % calls_.size()]();
      }
      const auto returned = std::chrono::steady_clock::now();
      require(stream_.synchronize());
      total += (timed_ == Timed::HostOnly ? returned : std::chrono::steady_clock::now()) - start;
    }
    return total / static_cast<double>(count * repeats_);
  }

  const std::vector<std::function<void()>>& calls_;
  std::size_t repeats_;
  Stream stream_;
  Timed timed_;
  std::size_t next_ = 0;
  std::size_t batchCalls_ = 0;
  std::vector<Microseconds> times_;
};

void measure(benchmark::State& state, const std::string& name, const std::function<void(Workload&)>& setUp) {
  Workload workload;
  setUp(workload);
  Stopwatch ferry(workload.ferry, workload);
  Stopwatch peer(workload.peer, workload);
  Stopwatch limit(workload.limit, workload);
  // The contenders take turns, so that a drifting clock speed affects them alike.
  for ([[maybe_unused]] const auto batch : state) {
    state.SetIterationTime(std::chrono::duration<double>(ferry.timeBatch()).count());
    peer.timeBatch();
    limit.timeBatch();
  }
  results.push_back({name, ferry.median().value_or(0), workload.peer.name, peer.median(), limit.median()});
}

std::string cell(std::optional<double> value, double divisor = 1) {
  return value ? fmt::format("{:.2f}", *value / divisor) : "";
}

}  // namespace

void addCase(const std::string& name, std::function<void(Workload&)> setUp) {
  const auto run = [name, setUp = std::move(setUp)](benchmark::State& state) {
    try {
      measure(state, name, setUp);
      TuningCache::clear();
      require(MemoryPool::ofDevice().trim());
      require(MemoryPool::pinned().trim());
    } catch (const std::exception& failure) {
      anyFailed = true;
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Iterations(kBatches)->Unit(benchmark::kMicrosecond);
}

bool reportResults(const std::string& tsvPath) {
  constexpr const char* kRow = "{:28}{:>10}  {:28}{:>10}{:>10}{:>10}{:>10}\n";
  std::ofstream tsv(tsvPath);
  tsv << "case\tus\tpeer\tpeer_us\tlimit_us\n";
  fmt::print("\n");
  fmt::print(kRow, "case", "us", "peer", "peer us", "x peer", "limit us", "of limit");
  for (const auto& [name, time, peer, peerTime, limitTime] : results) {
    tsv << fmt::format("{}\t{:.3f}\t{}\t{}\t{}\n", name, time, peer, cell(peerTime), cell(limitTime));
    fmt::print(kRow, name, cell(time), peer, cell(peerTime), cell(peerTime, time), cell(limitTime),
               cell(limitTime, time));
  }
  return tsv.flush().good() && !anyFailed;
}

}  // namespace ferry::bench
