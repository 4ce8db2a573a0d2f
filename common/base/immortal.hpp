#pragma once

#include <ferry/detail/abi.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// The one T of the process. It is never destroyed, so handles keep working during static destruction.
template <typename T>
T& immortal() {
  static T& instance = *new T;
  return instance;
}

}  // namespace ferry::inline FERRY_ABI::detail
