#pragma once

#ifndef __CUDACC__
// A host compiler can read kernel files too, for the structs that they declare.
#include <ferry/kernel/host_intrinsics.hpp>
#else

#include <ferry/detail/abi.hpp>

#define FERRY_DETAIL_BACKEND FERRY_DETAIL_BACKEND_CUDA()
#define FERRY_DETAIL_ON_GPU true
#define FERRY_DEVICE __device__
#define FERRY_ANYWHERE __host__ __device__
#define FERRY_INLINE __forceinline__
#define FERRY_UNROLL _Pragma("unroll")
#define FERRY_KEEP_LOOP _Pragma("unroll 1")
#define FERRY_VECTORISE FERRY_UNROLL
#define FERRY_DETAIL_INDEPENDENT FERRY_UNROLL
#define FERRY_GROUP_STORAGE __shared__

// See host_intrinsics.hpp for what these mean.
namespace ferry::inline FERRY_ABI::kernels {

FERRY_DEVICE FERRY_INLINE float as_float(unsigned bits) { return __uint_as_float(bits); }
FERRY_DEVICE FERRY_INLINE unsigned as_uint(float value) { return __float_as_uint(value); }
FERRY_DEVICE FERRY_INLINE float fmin(float a, float b) { return ::fminf(a, b); }
FERRY_DEVICE FERRY_INLINE float fmax(float a, float b) { return ::fmaxf(a, b); }

FERRY_DEVICE FERRY_INLINE float saturate(float value) { return __saturatef(value); }

FERRY_DEVICE FERRY_INLINE unsigned pickBytes(unsigned low, unsigned high, unsigned selector) {
  return __byte_perm(low, high, selector);
}

FERRY_DEVICE FERRY_INLINE unsigned popcount(unsigned bits) { return static_cast<unsigned>(__popc(bits)); }

FERRY_DEVICE FERRY_INLINE void prefetch(const unsigned char* address, int /*bytes*/) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

FERRY_DEVICE FERRY_INLINE unsigned funnelShift(unsigned low, unsigned high, int bits) {
  return __funnelshift_r(low, high, static_cast<unsigned>(bits));
}

FERRY_DEVICE FERRY_INLINE void ferry_replaceBits(unsigned* word, unsigned mask, unsigned bits) {
  atomicAnd(word, ~mask);
  atomicOr(word, bits);
}

FERRY_DEVICE FERRY_INLINE unsigned ferry_peers() { return __activemask(); }

FERRY_DEVICE FERRY_INLINE unsigned ferry_laneAt(int step) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane + static_cast<unsigned>(step);
}

FERRY_DEVICE FERRY_INLINE bool ferry_hasPeer(unsigned peers, int step) {
  const unsigned lane = ferry_laneAt(step);
  return threadIdx.x + static_cast<unsigned>(step) < blockDim.x && lane < 32 && (peers >> lane & 1) != 0;
}

FERRY_DEVICE FERRY_INLINE unsigned ferry_fromPeer(unsigned peers, int step, unsigned own) {
  return __shfl_sync(peers, own, static_cast<int>(ferry_laneAt(step)));
}

FERRY_DEVICE FERRY_INLINE const unsigned char* ferry_advance(const unsigned char* address, int count, int bytes) {
  const unsigned char* moved;
  asm("mad.wide.s32 %0, %2, %3, %1;" : "=l"(moved) : "l"(address), "r"(count), "r"(bytes));
  __builtin_assume(__isGlobal(moved));
  return moved;
}

FERRY_DEVICE FERRY_INLINE const unsigned char* ferry_wordAt(const unsigned char* address) {
  asm("and.b64 %0, %0, -4;" : "+l"(address));
  __builtin_assume(__isGlobal(address));
  return address;
}

FERRY_DEVICE FERRY_INLINE float ferry_reciprocal(float value) {
  float guess;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(value));
  return ::fmaf(guess, ::fmaf(-value, guess, 1.0F), guess);
}

FERRY_DEVICE FERRY_INLINE bool ferry_hasFastSubnormals() { return true; }

FERRY_DEVICE FERRY_INLINE unsigned ferry_weighPair(unsigned weights, unsigned bytes, bool high) {
  return high ? __dp2a_hi(weights, bytes, 0U) : __dp2a_lo(weights, bytes, 0U);
}

FERRY_DEVICE FERRY_INLINE void ferry_setGroupBits(unsigned* word, unsigned bits) { atomicOr(word, bits); }

FERRY_DEVICE FERRY_INLINE float ferry_log2(float value) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

FERRY_DEVICE FERRY_INLINE float ferry_exp2(float value) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

FERRY_DEVICE FERRY_INLINE void groupBarrier() { __syncthreads(); }
FERRY_DEVICE FERRY_INLINE unsigned groupIndex() { return blockIdx.x; }
FERRY_DEVICE FERRY_INLINE unsigned indexInGroup() { return threadIdx.x; }

// One instruction each, where <cuda_fp16.h> would add a second to every compilation.
FERRY_DEVICE FERRY_INLINE float halfToFloat(unsigned short half) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return value;
}

FERRY_DEVICE FERRY_INLINE unsigned short floatToHalf(float value) {
  unsigned short half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  return half;
}

}  // namespace ferry::inline FERRY_ABI::kernels

#endif
