#pragma once

// Other flags would change how floats round.
#ifndef FERRY_KERNELC
#error "A file that launches kernels must be compiled with ferry-cpu-kernelc"
#endif

#include <ferry/backend/kernel_code.hpp>
#include <ferry/detail/argument_pack.hpp>

// A kernel's entry point on the CPU: a loop that the compiler vectorises across items.
namespace ferry::inline FERRY_ABI::backend {

/// The pack is a copy, so that the compiler knows that the kernel's stores cannot change it.
template <typename Pack>
FERRY_INLINE void runItems(const Pack pack, const ItemBlock block) {
  for (int y = block.firstY; y < block.endY; ++y) {
    // Items do not depend on each other.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (int x = block.firstX; x < block.endX; ++x) {
      pack.call({x, y, block.z});
    }
  }
}

template <typename Pack>
__attribute__((flatten)) void runBaseline(const Pack& pack, const ItemBlock& block) {
  runItems(pack, block);
}

#ifdef __x86_64__
template <typename Pack>
__attribute__((flatten, target("avx2,fma,bmi2"))) void runWithAvx2(const Pack& pack, const ItemBlock& block) {
  runItems(pack, block);
}
#endif

#if defined(__x86_64__) && !defined(FERRY_NO_AVX512)
template <typename Pack>
__attribute__((flatten, target("avx2,fma,bmi2,avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi"))) void runWithAvx512(
    const Pack& pack, const ItemBlock& block) {
  runItems(pack, block);
}
#endif

template <auto Function, typename... Types>
BoundKernel bindKernel(std::span<const detail::Argument> arguments) {
  using Pack = detail::ArgumentPack<Function, Types...>;
  auto* run = &runBaseline<Pack>;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    run = &runWithAvx2<Pack>;
  }
#endif
#if defined(__x86_64__) && !defined(FERRY_NO_AVX512)
  // The processors that lack VBMI slow down for AVX-512.
  if (__builtin_cpu_supports("avx512vbmi")) {
    run = &runWithAvx512<Pack>;
  }
#endif
  return [run, pack = Pack{Pack::from(arguments)}](const ItemBlock& block) { run(pack, block); };
}

template <auto Function, typename... Types>
const KernelCode& codeOf() {
  static constexpr KernelCode kCode{&bindKernel<Function, Types...>};
  return kCode;
}

}  // namespace ferry::inline FERRY_ABI::backend
