// A plugin with a kernel of its own, for plugin_host.cpp.

#include <iostream>

#include <ferry/ferry.hpp>
#include <ferry/launch.hpp>

#include "plugin.kernel.h"

namespace {

using namespace ferry;

PotentialValue<bool> numbersArrive(int first) {
  std::vector<int> cells(std::size_t{1} << 20U);
  FERRY_TRY_ASSIGN(const UniqueStream stream, UniqueStream::create());
  FERRY_TRY_ASSIGN(const auto buffer, uniqueBufferAsync<int>(cells.size(), "cells", stream));
  FERRY_TRY(launch<kernels::numberCells>(cells.size(), stream, buffer, first));
  FERRY_TRY(stream->addCallback([] {}));
  FERRY_TRY(memcpyBlocking(cells, buffer, stream));
  // Ferry's own work may still be queued when the plugin goes.
  FERRY_TRY(memsetToZeroAsync(buffer, stream));
  return cells.back() == first + static_cast<int>(cells.size()) - 1;
}

}  // namespace

/// Gives an exit code.
extern "C" [[gnu::visibility("default")]] int runPlugin(int round) {
  constexpr int kSkipped = 77;
  const PotentialValue<bool> arrived = numbersArrive(round);
  if (arrived.ok() && arrived.value()) {
    return EXIT_SUCCESS;
  }
  const bool skips = !Device{}.index().ok() && std::getenv("FERRY_REQUIRE_DEVICE") == nullptr;
  std::cout << (skips ? "SKIPPED: " : "") << (arrived.ok() ? "wrong numbers" : arrived.status().toString()) << '\n';
  return skips ? kSkipped : EXIT_FAILURE;
}
