#pragma once

// Other flags would change how floats round.
#ifndef FERRY_KERNELC
#error "A file that launches kernels must be compiled with ferry-cpu-kernelc"
#endif

#include <ferry/backend/instruction_sets.hpp>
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

/// One thread runs a group, so its memory is on the stack, and each phase is a loop.
template <typename Pack>
FERRY_INLINE void runGroups(const Pack pack, const ItemBlock block, detail::Group group) {
  alignas(64) typename Pack::Form::Memory memory;
  detail::GroupScratch scratch;
  // Their contents are unspecified, and the compiler is not to warn of that.
  asm("" : "=m"(memory), "=m"(scratch));
  group.ferry_scratch = &scratch;
  group.z = block.z;
  for (group.y = block.firstY; group.y < block.endY; ++group.y) {
    for (group.x = block.firstX; group.x < block.endX; ++group.x) {
      pack.call(group, &memory);
    }
  }
}

template <auto Function, typename... Types>
BoundKernel bindKernel(std::span<const detail::Argument> arguments, [[maybe_unused]] const Range& range) {
  using Pack = detail::ArgumentPack<Function, Types...>;
  if constexpr (Pack::Form::kRunsInPhases) {
    return [pack = Pack{Pack::from(arguments)}, group = firstGroupOf(range)](const ItemBlock& block) {
      runAtBest([&]() __attribute__((always_inline)) { runGroups(pack, block, group); });
    };
  } else {
    return [pack = Pack{Pack::from(arguments)}](const ItemBlock& block) {
      runAtBest([&]() __attribute__((always_inline)) { runItems(pack, block); });
    };
  }
}

template <auto Function, typename... Types>
const KernelCode& codeOf() {
  static constexpr KernelCode kCode{&bindKernel<Function, Types...>};
  return kCode;
}

}  // namespace ferry::inline FERRY_ABI::backend
