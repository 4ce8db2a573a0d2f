#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <ferry/potential_value.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// How a backend gets one program ready, either way.
struct ProgramSteps {
  std::function<Status(std::string_view binary)> load;
  std::function<Status()> compile;
  /// Of the program that `compile` made.
  std::function<PotentialValue<std::string>()> binary;
};

/// Loads the program from the cache, or else compiles and stores it. The key is all that the binary depends on.
/// Only a failure to compile is returned; the cache's own problems go to `programCacheReport`.
Status obtainProgram(std::string_view key, const ProgramSteps& steps);

}  // namespace ferry::inline FERRY_ABI::detail
