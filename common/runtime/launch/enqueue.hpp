#pragma once

#include <ferry/launch.hpp>

#include "runtime/launch/checked_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// `launch` for Ferry's own kernels, whose arguments are checked already. Memory is given as an Area.
template <auto Function, typename... Arguments>
Status enqueue(Encoder& encoder, const Range& range, const Arguments&... arguments) {
  return Launcher<Function>::withCall([&](const KernelCall& call) { return enqueueChecked(encoder, call, range); },
                                      arguments...);
}

}  // namespace ferry::inline FERRY_ABI::detail
