#pragma once

#ifndef __CUDACC__
#error "A file that launches kernels must be compiled with ferry-cuda-kernelc"
#endif

#include <ferry/backend/kernel_code.hpp>
#include <ferry/detail/argument_pack.hpp>

// A kernel's entry point on CUDA: one thread an item.
namespace ferry::inline FERRY_ABI::backend {

/// From Hopper on, a kernel may be started while the one before it drains, which hides about 2 us of every launch.
/// It must then wait here before it touches memory.
__device__ FERRY_INLINE void waitForPreviousKernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

template <typename Pack>
__device__ FERRY_INLINE void runItem(const GridWindow& window, const Pack& pack) {
  waitForPreviousKernel();
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = window.firstY + blockIdx.y * blockDim.y + threadIdx.y;
  if (x < window.endX && y < window.endY) {
    pack.call({static_cast<int>(x), static_cast<int>(y), static_cast<int>(window.firstZ + blockIdx.z)});
  }
}

/// Every item of the group runs the kernel's body.
template <typename Pack>
__device__ FERRY_INLINE void runGroup(const GridWindow& window, const Pack& pack) {
  __shared__ __align__(16) typename Pack::Form::Memory memory;
  __shared__ detail::GroupScratch scratch;
  waitForPreviousKernel();
  pack.call({static_cast<int>(blockIdx.x), static_cast<int>(window.firstY / blockDim.y + blockIdx.y),
             static_cast<int>(window.firstZ + blockIdx.z), static_cast<int>(gridDim.x),
             static_cast<int>((window.endY + blockDim.y - 1) / blockDim.y), static_cast<int>(blockDim.x),
             static_cast<int>(blockDim.y), &scratch},
            &memory);
}

template <typename Pack>
__global__ void entry(const GridWindow window, const __grid_constant__ Pack pack) {
  if constexpr (Pack::Form::kRunsInPhases) {
    runGroup(window, pack);
  } else {
    runItem(window, pack);
  }
}

template <typename Pack, int Registers>
__global__ void __maxnreg__(Registers) entryWithin(const GridWindow window, const __grid_constant__ Pack pack) {
  runItem(window, pack);
}

/// `Registers` is zero for no limit.
template <typename Pack, int Registers>
cudaError_t findEntryPoint(EntryPoint& found) {
  constexpr int kHopper = 90;
  const void* symbol = nullptr;
  if constexpr (Registers > 0) {
    symbol = reinterpret_cast<const void*>(entryWithin<Pack, Registers>);
  } else {
    symbol = reinterpret_cast<const void*>(entry<Pack>);
  }
  cudaFuncAttributes attributes{};
  cudaError_t result = cudaFuncGetAttributes(&attributes, symbol);
  if (result == cudaSuccess) {
    found.mayStartEarly = attributes.ptxVersion >= kHopper;
    result = cudaGetFuncBySymbol(&found.function, symbol);
  }
  if (result != cudaSuccess) {
    cudaGetLastError();  // Or it would resurface in the application's next check.
  }
  return result;
}

template <typename Pack>
Status withPack(std::span<const detail::Argument> arguments, const std::function<Status(void*)>& use) {
  Pack pack{Pack::from(arguments)};
  return use(&pack);
}

template <auto Function, typename... Types>
const KernelCode& codeOf() {
  using Pack = detail::ArgumentPack<Function, Types...>;
  constexpr int kRegisters = detail::registerLimitOf(detail::parametersOf<Types...>());
  static const KernelCode kCode{&findEntryPoint<Pack, kRegisters>, &withPack<Pack>};
  return kCode;
}

}  // namespace ferry::inline FERRY_ABI::backend
