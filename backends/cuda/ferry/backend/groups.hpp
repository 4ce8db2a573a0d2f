#pragma once

#ifndef __CUDACC__
#include <ferry/kernel/host_groups.hpp>
#else

#include <ferry/kernel/phases.hpp>

namespace ferry::inline FERRY_ABI::detail {

/// The first barrier lets the kernel's body read what the phase will write.
template <typename Work>
FERRY_DEVICE FERRY_INLINE void forEachItem(const Group& group, const Work& work) {
  __syncthreads();
  work(itemAt(group, static_cast<int>(threadIdx.x), static_cast<int>(threadIdx.y)));
  __syncthreads();
}

}  // namespace ferry::inline FERRY_ABI::detail

#endif
