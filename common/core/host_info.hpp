#pragma once

#include <unistd.h>

#include <cstddef>

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

inline std::size_t hostMemoryBytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace ferry::inline FERRY_ABI::detail
