// A program whose kernel has a race, for oclgrind_test.py.

#include <ferry/launch.hpp>

#include "racing.kernel.h"

int main() {
  const ferry::Stream stream = ferry::Stream::getDefault();
  const auto results = ferry::uniqueBuffer<int>(8, "results");
  const ferry::Status launched =
      ferry::launch<ferry::kernels::shiftLeft>(ferry::Range(8).grouped({8, 1}), stream, results.value());
  return launched.ok() && stream.synchronize().ok() ? 0 : 1;
}
