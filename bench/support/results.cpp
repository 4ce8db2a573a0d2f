#include "support/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace ferry::bench {
namespace {

std::string cell(std::optional<Microseconds> time, Microseconds unit = Microseconds{1}) {
  return time ? fmt::format("{:.2f}", *time / unit) : "";
}

void printHeadingOrRow(const auto&... cells) { fmt::print("{:36}{:>10}  {:28}{:>10}{:>10}{:>10}{:>10}\n", cells...); }

void printTable(std::span<const Result> cases) {
  printHeadingOrRow("case", "us", "peer", "peer us", "x peer", "limit us", "of limit");
  for (const auto& [name, time, peer, peerTime, limitTime] : cases) {
    printHeadingOrRow(name, cell(time), peer, cell(peerTime), cell(peerTime, time), cell(limitTime),
                      cell(limitTime, time));
  }
}

void printSweep(const SweepResult& sweep) {
  constexpr std::size_t kWorstShown = 5;
  const bool againstPeer = sweep.against == Against::Peer;
  const auto ratioOf = [&](const Result& result) {
    return (againstPeer ? result.peerTime : result.limitTime).value_or(Microseconds{}) / result.time;
  };
  std::vector<Result> cases = sweep.cases;
  if (cases.empty()) {
    fmt::print("\n{}: skipped, since this build has no peer for it\n", sweep.name);
    return;
  }
  std::ranges::sort(cases, {}, ratioOf);
  fmt::print("\n{}, {} cases, {}: median {:.2f}, tenth percentile {:.2f}, worst {:.2f}\n", sweep.name, cases.size(),
             againstPeer ? "x peer" : "of limit", ratioOf(cases[cases.size() / 2]), ratioOf(cases[cases.size() / 10]),
             ratioOf(cases.front()));
  printTable(std::span(cases).first(std::min(kWorstShown, cases.size())));
}

}  // namespace

void printResults(std::span<const Result> cases, std::span<const SweepResult> sweeps) {
  if (!cases.empty()) {
    fmt::print("\n");
    printTable(cases);
  }
  std::ranges::for_each(sweeps, printSweep);
}

bool writeResults(const std::string& path, std::span<const Result> cases, std::span<const SweepResult> sweeps) {
  std::ofstream tsv(path);
  const auto write = [&](std::string_view prefix, std::span<const Result> rows) {
    for (const auto& [name, time, peer, peerTime, limitTime] : rows) {
      tsv << fmt::format("{}{}\t{:.3f}\t{}\t{}\t{}\n", prefix, name, time.count(), peer, cell(peerTime),
                         cell(limitTime));
    }
  };
  tsv << "case\tus\tpeer\tpeer_us\tlimit_us\n";
  write("", cases);
  for (const SweepResult& sweep : sweeps) {
    write(sweep.name + "/", sweep.cases);
  }
  return tsv.flush().good();
}

}  // namespace ferry::bench
