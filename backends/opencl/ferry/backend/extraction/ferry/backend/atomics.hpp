#pragma once

// <ferry/atomic_kernel.hpp> in OpenCL C, on the 32-bit atomics that every device has.

#include <ferry/kernel.hpp>

#define FERRY_DETAIL_WHOLE_ATOMICS(T, prefix, space)                                                   \
  FERRY_OVERLOAD T prefix##Add(space T* address, T value) { return atomic_add(address, value); }       \
  FERRY_OVERLOAD T prefix##Min(space T* address, T value) { return atomic_min(address, value); }       \
  FERRY_OVERLOAD T prefix##Max(space T* address, T value) { return atomic_max(address, value); }       \
  FERRY_OVERLOAD T prefix##Exchange(space T* address, T value) { return atomic_xchg(address, value); } \
  FERRY_OVERLOAD T prefix##CompareExchange(space T* address, T expected, T value) {                    \
    return atomic_cmpxchg(address, expected, value);                                                   \
  }

/// The item whose addition wraps the low word carries into the high one.
#define FERRY_DETAIL_WIDE_ADD(T, prefix, space)                                   \
  FERRY_OVERLOAD void prefix##Add(space T* address, T value) {                    \
    const uint low = atomic_add((space uint*)address, (uint)value) + (uint)value; \
    const uint high = (uint)((ulong)value >> 32) + (low < (uint)value ? 1U : 0U); \
    if (high != 0U) {                                                             \
      atomic_add((space uint*)address + 1, high);                                 \
    }                                                                             \
  }

/// The first guess is zero, since a plain read would be a race.
#define FERRY_DETAIL_FLOAT_ADD(prefix, space)                                                      \
  FERRY_OVERLOAD float prefix##Add(space float* address, float value) {                            \
    uint expected, found = 0U;                                                                     \
    do {                                                                                           \
      expected = found;                                                                            \
      found = atomic_cmpxchg((space uint*)address, expected, as_uint(as_float(expected) + value)); \
    } while (found != expected);                                                                   \
    return as_float(found);                                                                        \
  }

#define FERRY_DETAIL_ATOMICS(prefix, space)       \
  FERRY_DETAIL_WHOLE_ATOMICS(int, prefix, space)  \
  FERRY_DETAIL_WHOLE_ATOMICS(uint, prefix, space) \
  FERRY_DETAIL_WIDE_ADD(long, prefix, space)      \
  FERRY_DETAIL_WIDE_ADD(ulong, prefix, space)     \
  FERRY_DETAIL_FLOAT_ADD(prefix, space)

FERRY_KERNELS_BEGIN

FERRY_DETAIL_ATOMICS(atomic, __global)
FERRY_DETAIL_ATOMICS(atomic, __local)
FERRY_DETAIL_ATOMICS(groupAtomic, __local)

FERRY_KERNELS_END
