// Random operations, valid and not, from several threads on several streams, against plain arrays on the host.
// FERRY_MODEL_OPERATIONS and FERRY_MODEL_SEED choose a longer or another run.

#include <future>
#include <iostream>

#include "model/modelled_program.hpp"
#include "support/settings.hpp"

namespace ferry::test {
namespace {

TEST_CASE("random programs do what a plain model does") {
  constexpr std::size_t kThreads = 4;
  const std::size_t operations = settingOr("FERRY_MODEL_OPERATIONS", 20000);
  const std::size_t firstSeed = settingOr("FERRY_MODEL_SEED", 1) * kThreads;
  const UniqueStream shared = take(UniqueStream::create({.name = "shared"}));
  std::vector<std::future<ModelTally>> threads;
  for (std::size_t seed = firstSeed; seed < firstSeed + kThreads; ++seed) {
    threads.push_back(std::async(std::launch::async, [&, seed] {
      CAPTURE(seed);
      return runModelledProgram(seed, shared, operations / kThreads);
    }));
  }
  ModelTally total;
  for (std::future<ModelTally>& thread : threads) {
    const ModelTally tally = thread.get();
    total = {total.valid + tally.valid, total.refused + tally.refused, total.comparisons + tally.comparisons};
  }
  std::cout << "model: " << total.valid << " valid operations, " << total.refused << " refused, " << total.comparisons
            << " comparisons\n";
  CHECK(total.valid > operations / 2);
  CHECK(total.refused > operations / 20);
  CHECK(total.comparisons > operations / 20);
}

}  // namespace
}  // namespace ferry::test
