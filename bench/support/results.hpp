#pragma once

#include "support/harness.hpp"

namespace ferry::bench {

/// The median times of one case.
struct Result {
  std::string name;
  Microseconds time;
  std::string peer;
  std::optional<Microseconds> peerTime;
  std::optional<Microseconds> limitTime;
};

struct SweepResult {
  std::string name;
  Against against;
  std::vector<Result> cases{};
};

/// The cases, and then each sweep's median, tenth percentile and worst cases.
void printResults(std::span<const Result> cases, std::span<const SweepResult> sweeps);

/// Every case, with tabs. False if the file could not be written.
bool writeResults(const std::string& path, std::span<const Result> cases, std::span<const SweepResult> sweeps);

}  // namespace ferry::bench
