#pragma once

#include <ferry/detail/abi.hpp>

// Compiles a piece of a kernel for each instruction set, and picks the best that the processor has.
namespace ferry::inline FERRY_ABI::backend {

/// For all the compiler knows, any store may change the caller's closure. A loop would then read what it captured
/// again at each step, and stay scalar.
template <typename Work>
__attribute__((always_inline)) inline void runCopyOf(const Work& work) {
  const Work own = work;
  own();
}

template <typename Work>
__attribute__((flatten, noinline)) void runBaseline(const Work& work) {
  runCopyOf(work);
}

#ifdef __x86_64__
/// With FMA and BMI2. Without FMA each fused multiply-add, which the same bytes on every backend need, is a call into
/// the C library.
inline bool hasAvx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

template <typename Work>
__attribute__((flatten, noinline, target("avx2,fma,bmi2"))) void runWithAvx2(const Work& work) {
  runCopyOf(work);
}
#endif

#if defined(__x86_64__) && !defined(FERRY_NO_AVX512)
template <typename Work>
__attribute__((flatten, noinline, target("avx2,fma,bmi2,avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi"))) void
runWithAvx512(const Work& work) {
  runCopyOf(work);
}
#endif

template <typename Work>
void runAtBest(const Work& work) {
#if defined(__x86_64__) && !defined(FERRY_NO_AVX512)
  // The processors that lack VBMI slow down for AVX-512.
  if (__builtin_cpu_supports("avx512vbmi")) {
    runWithAvx512(work);
    return;
  }
#endif
#ifdef __x86_64__
  if (hasAvx2()) {
    runWithAvx2(work);
    return;
  }
#endif
  runBaseline(work);
}

}  // namespace ferry::inline FERRY_ABI::backend
