#pragma once

#include <ferry/status.hpp>

// The hazard checker finds work on two streams that nothing orders. It reasons about the waits that were asked for,
// never about what has happened to finish, so a missing wait is found on every run.
namespace ferry::inline FERRY_ABI::detail {

/// From FERRY_CHECK. A misspelt value is a failure, since it would otherwise pass for a clean run.
Status checkSettingOfChecks();
bool environmentAsksForHazards();

inline bool checksHazards() {
  static const bool kChecks = environmentAsksForHazards();
  return kChecks;
}

}  // namespace ferry::inline FERRY_ABI::detail
