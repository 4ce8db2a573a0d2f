#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cstdlib>

#include "support/harness.hpp"

/// ferry-bench [Google Benchmark's flags] [RESULTS.tsv]
int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const ferry::PotentialValue<ferry::DeviceInfo> device = ferry::Device{}.info();
  if (!device.ok()) {
    fmt::print(stderr, "ferry-bench: {}\n", device.status().toString());
    return EXIT_FAILURE;
  }
  if (argc > 2 || (argc == 2 && *argv[1] == '-')) {
    benchmark::ReportUnrecognizedArguments(argc, argv);
    return EXIT_FAILURE;
  }
  benchmark::AddCustomContext("device", fmt::format("{} ({})", device.value().name, ferry::kBackendName));
  ferry::bench::addCallCases();
  ferry::bench::addCopyCases();
  ferry::bench::addConversionCases();
  ferry::bench::addConversionSweeps();
  ferry::bench::addScalingCases();
  ferry::bench::addGeometryCases();
  ferry::bench::addFilterCases();
  ferry::bench::addRasterCases();
  ferry::bench::addFlowCases();
  ferry::bench::addPipelineCases();
  ferry::bench::addTuningCases();
  ferry::bench::addDecodingCases();
  ferry::bench::addDrawingCases();
  benchmark::RunSpecifiedBenchmarks();
  return ferry::bench::reportResults(argc == 2 ? argv[1] : "bench.tsv") ? EXIT_SUCCESS : EXIT_FAILURE;
}
