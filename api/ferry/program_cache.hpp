#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <ferry/status.hpp>

namespace ferry::inline FERRY_ABI {

/// What this process has done with the cache of programs. Only OpenCL compiles at run time; elsewhere nothing is
/// counted.
struct ProgramCacheReport {
  /// Empty when the cache is off.
  std::string folder;
  std::size_t loaded = 0;
  std::size_t compiled = 0;
  /// The first 64 files that were ignored or could not be written, each with the reason. None of them fails a launch.
  std::vector<Status> problems;
};

FERRY_API ProgramCacheReport programCacheReport();

/// Where compiled programs are kept from now on; empty turns the cache off. Until then it is FERRY_CACHE_DIR, or else
/// `ferry` in XDG_CACHE_HOME or in ~/.cache.
FERRY_API void setProgramCacheFolder(std::string folder);

}  // namespace ferry::inline FERRY_ABI
