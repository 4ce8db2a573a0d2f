#pragma once

#include <atomic>
#include <concepts>
#include <type_traits>

#include <ferry/kernel.hpp>

// <ferry/atomic_kernel.hpp> for a host compiler.
namespace ferry::inline FERRY_ABI::detail {

/// Replaces a number that other threads may change by `change(number)`, and gives it as it was.
template <typename T, typename Change>
FERRY_INLINE T changeInBuffer(T* address, const Change& change) {
  const std::atomic_ref number(*address);
  T old = number.load(std::memory_order_relaxed);
  while (!number.compare_exchange_weak(old, change(old), std::memory_order_relaxed)) {
  }
  return old;
}

/// One thread runs a group. Volatile keeps the loop over its items from being vectorised.
template <typename T, typename Change>
FERRY_INLINE T changeInGroup(volatile T* address, const Change& change) {
  const T old = *address;
  *address = change(old);
  return old;
}

/// Whole numbers wrap.
template <typename T>
FERRY_INLINE T atomicSum(T a, T b) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) + static_cast<std::make_unsigned_t<T>>(b));
  } else {
    return a + b;
  }
}

}  // namespace ferry::inline FERRY_ABI::detail

namespace ferry::inline FERRY_ABI::kernels {

// NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): the arguments are types and names.
#define FERRY_DETAIL_WHOLE_ATOMICS(T, prefix, change)                                     \
  FERRY_INLINE T prefix##Min(T* address, T value) {                                       \
    return detail::change(address, [=](T old) { return min(old, value); });               \
  }                                                                                       \
  FERRY_INLINE T prefix##Max(T* address, T value) {                                       \
    return detail::change(address, [=](T old) { return max(old, value); });               \
  }                                                                                       \
  FERRY_INLINE T prefix##Exchange(T* address, T value) {                                  \
    return detail::change(address, [=](T) { return value; });                             \
  }                                                                                       \
  FERRY_INLINE T prefix##CompareExchange(T* address, T expected, T value) {               \
    return detail::change(address, [=](T old) { return old == expected ? value : old; }); \
  }

#define FERRY_DETAIL_ATOMIC_ADD(Result, T)                                                               \
  FERRY_INLINE Result atomicAdd(T* address, T value) {                                                   \
    return Result(std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed));                \
  }                                                                                                      \
  FERRY_INLINE Result groupAtomicAdd(T* address, T value) {                                              \
    return Result(detail::changeInGroup(address, [=](T old) { return detail::atomicSum(old, value); })); \
  }

FERRY_DETAIL_WHOLE_ATOMICS(int, atomic, changeInBuffer)
FERRY_DETAIL_WHOLE_ATOMICS(uint, atomic, changeInBuffer)
FERRY_DETAIL_WHOLE_ATOMICS(int, groupAtomic, changeInGroup)
FERRY_DETAIL_WHOLE_ATOMICS(uint, groupAtomic, changeInGroup)
FERRY_DETAIL_ATOMIC_ADD(int, int)
FERRY_DETAIL_ATOMIC_ADD(uint, uint)
FERRY_DETAIL_ATOMIC_ADD(float, float)
FERRY_DETAIL_ATOMIC_ADD(void, long)
FERRY_DETAIL_ATOMIC_ADD(void, ulong)
// NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter)

#undef FERRY_DETAIL_WHOLE_ATOMICS
#undef FERRY_DETAIL_ATOMIC_ADD

}  // namespace ferry::inline FERRY_ABI::kernels
