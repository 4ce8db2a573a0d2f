#pragma once

#ifndef __CUDACC__
#include <ferry/kernel/host_atomics.hpp>
#else

#include <ferry/kernel.hpp>

// CUDA's own atomics take either kind of memory.
namespace ferry::inline FERRY_ABI::kernels {

#define FERRY_DETAIL_WHOLE_ATOMICS(T, prefix)                                                                \
  FERRY_DEVICE FERRY_INLINE T prefix##Add(T* address, T value) { return ::atomicAdd(address, value); }       \
  FERRY_DEVICE FERRY_INLINE T prefix##Min(T* address, T value) { return ::atomicMin(address, value); }       \
  FERRY_DEVICE FERRY_INLINE T prefix##Max(T* address, T value) { return ::atomicMax(address, value); }       \
  FERRY_DEVICE FERRY_INLINE T prefix##Exchange(T* address, T value) { return ::atomicExch(address, value); } \
  FERRY_DEVICE FERRY_INLINE T prefix##CompareExchange(T* address, T expected, T value) {                     \
    return ::atomicCAS(address, expected, value);                                                            \
  }

#define FERRY_DETAIL_WIDE_ADD(T, prefix)                                                                 \
  FERRY_DEVICE FERRY_INLINE void prefix##Add(T* address, T value) {                                      \
    ::atomicAdd(reinterpret_cast<unsigned long long*>(address), static_cast<unsigned long long>(value)); \
  }

#define FERRY_DETAIL_ATOMICS(prefix)       \
  FERRY_DETAIL_WHOLE_ATOMICS(int, prefix)  \
  FERRY_DETAIL_WHOLE_ATOMICS(uint, prefix) \
  FERRY_DETAIL_WIDE_ADD(long, prefix)      \
  FERRY_DETAIL_WIDE_ADD(ulong, prefix)     \
  FERRY_DEVICE FERRY_INLINE float prefix##Add(float* address, float value) { return ::atomicAdd(address, value); }

FERRY_DETAIL_ATOMICS(atomic)
FERRY_DETAIL_ATOMICS(groupAtomic)

#undef FERRY_DETAIL_WHOLE_ATOMICS
#undef FERRY_DETAIL_WIDE_ADD
#undef FERRY_DETAIL_ATOMICS

}  // namespace ferry::inline FERRY_ABI::kernels

#endif
