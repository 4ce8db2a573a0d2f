#pragma once

#include <functional>

#include "support/test.hpp"

namespace ferry::test {

/// Uses part of the library, returns its first failure, and on success has written `output`. Work may still be queued
/// after a failure, so any other host memory that it gives to Ferry must outlast the sweep.
using Scenario = std::function<Status(Bytes& output)>;

/// Fails the Nth call to the backend, for every N: alone, and then with all after it. Each time the scenario must
/// report that failure or else give the expected bytes, leave nothing behind, and work when it is run again.
void sweepFaults(const Bytes& expected, const Scenario& scenario);

}  // namespace ferry::test
