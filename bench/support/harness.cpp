#include "support/harness.hpp"

#include <benchmark/benchmark.h>

#include <chrono>

#include "support/results.hpp"
#include "support/stopwatch.hpp"

namespace ferry::bench {
namespace {

constexpr Effort kForACase{.batches = 15, .batchTime = Microseconds{20'000}, .warmUpCalls = 64, .leastCalls = 4};
constexpr Effort kInASweep{.batches = 3, .batchTime = Microseconds{600}, .warmUpCalls = 1, .leastCalls = 1};

std::vector<Result> results;
std::vector<SweepResult> sweepResults;
bool anyFailed = false;

Result measure(const std::string& name, const Workload& workload, const Effort& effort) {
  Stopwatch ferry(workload.ferry, workload, effort);
  Stopwatch peer(workload.peer, workload, effort);
  Stopwatch limit(workload.limit, workload, effort);
  const auto deadline = std::chrono::steady_clock::now() + effort.timeForBatches;
  const auto hasTimeFor = [&](int batch) {
    return batch < effort.leastBatches || std::chrono::steady_clock::now() < deadline;
  };
  // The contenders take turns, so that a drifting clock speed affects them alike.
  for (int batch = 0; batch < effort.batches && hasTimeFor(batch); ++batch) {
    ferry.timeBatch();
    peer.timeBatch();
    limit.timeBatch();
  }
  return {name, ferry.median().value_or(Microseconds{}), workload.peer.name, peer.median(), limit.median()};
}

/// `work` gives the time that Google Benchmark shows.
void add(const std::string& name, std::function<Microseconds()> work) {
  const auto run = [work = std::move(work)](benchmark::State& state) {
    try {
      for ([[maybe_unused]] const auto once : state) {
        state.SetIterationTime(std::chrono::duration<double>(work()).count());
      }
      TuningCache::clear();
      require(MemoryPool::ofDevice().trim());
      require(MemoryPool::pinned().trim());
    } catch (const std::exception& failure) {
      anyFailed = true;
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Iterations(1)->Unit(benchmark::kMicrosecond);
}

}  // namespace

void addCase(const std::string& name, std::function<void(Workload&)> setUp) {
  add(name, [name, setUp = std::move(setUp)] {
    Workload workload;
    setUp(workload);
    return results.emplace_back(measure(name, workload, kForACase)).time;
  });
}

void addSweep(const std::string& name, Against against, std::function<void(const Measure&)> forEachCase) {
  add(name, [=, forEachCase = std::move(forEachCase)] {
    SweepResult sweep{name, against};
    Microseconds total{};
    forEachCase([&](const std::string& label, const Workload& workload) {
      if (!(against == Against::Peer ? workload.peer : workload.limit).calls.empty()) {
        total += sweep.cases.emplace_back(measure(label, workload, kInASweep)).time;
      }
    });
    sweepResults.push_back(std::move(sweep));
    return total;
  });
}

bool reportResults(const std::string& tsvPath) {
  printResults(results, sweepResults);
  return writeResults(tsvPath, results, sweepResults) && !anyFailed;
}

}  // namespace ferry::bench
