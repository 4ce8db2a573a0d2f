#pragma once

#include "support/test.hpp"

namespace ferry::test {

struct ModelTally {
  std::size_t valid = 0;
  std::size_t refused = 0;
  std::size_t comparisons = 0;
};

/// One thread's program, on memory of its own. It uses streams of its own, the default one, and `shared`.
ModelTally runModelledProgram(std::uint64_t seed, Stream shared, std::size_t operations);

}  // namespace ferry::test
