#pragma once

#include <ferry/launch.hpp>

#include "runtime/launch/checked_launch.hpp"

namespace ferry::inline FERRY_ABI::detail {

/// The argument for a kernel whose group memory is one struct.
template <typename Shared>
constexpr auto groupMemoryFor() {
  return GroupChunks<(sizeof(Shared) + sizeof(kernels::uint4) - 1) / sizeof(kernels::uint4)>{};
}

/// `launch` for Ferry's own kernels, whose arguments are checked already. Memory is given as an Area.
template <auto Function, typename... Arguments>
Status enqueue(Encoder& encoder, const Range& range, const Arguments&... arguments) {
  return Launcher<Function>::withCall([&](const KernelCall& call) { return enqueueChecked(encoder, call, range); },
                                      arguments...);
}

}  // namespace ferry::inline FERRY_ABI::detail
