#pragma once

#include "runtime/stream/fence.hpp"
#include "runtime/stream/queues.hpp"
#include "support/test.hpp"

namespace ferry::test {

/// Really waits for the stream, in a way that the application could not know of: as luck or a sleep would.
inline void finishByLuck(Stream stream) { REQUIRE_OK(detail::waitForQueuedWork(*take(detail::findQueue(stream)))); }

struct TwoStreams {
  TwoStreams() { REQUIRE_MESSAGE(detail::checksHazards(), "these tests need FERRY_CHECK=hazards"); }

  UniqueStream early = take(UniqueStream::create({.name = "early"}));
  UniqueStream late = take(UniqueStream::create({.name = "late"}));
};

}  // namespace ferry::test

#define CHECK_HAZARD(outcome, ...) CHECK_FAILS(outcome, Hazard, "a wait is missing", __VA_ARGS__)
