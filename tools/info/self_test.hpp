#pragma once

#include <ferry/status.hpp>

namespace tools {

/// Runs each operation on the default device against its formula, and prints a report. It fails if any is wrong.
ferry::Status runSelfTest();

}  // namespace tools
