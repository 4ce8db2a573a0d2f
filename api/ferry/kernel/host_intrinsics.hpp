#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <numbers>

#include <ferry/detail/abi.hpp>

// The kernel language's intrinsics for a host compiler. They avoid library calls, so loops over them vectorise.

#define FERRY_DETAIL_BACKEND FERRY_DETAIL_BACKEND_CPU()
#define FERRY_DETAIL_ON_GPU false
#define FERRY_DEVICE
#define FERRY_ANYWHERE
#define FERRY_INLINE inline __attribute__((always_inline))
#define FERRY_VECTORISE
// For Ferry's own kernels: FERRY_VECTORISE, for a loop whose steps do not depend on each other.
#ifdef __clang__
#define FERRY_DETAIL_INDEPENDENT
#else
#define FERRY_DETAIL_INDEPENDENT _Pragma("GCC ivdep")
#endif
#define FERRY_KEEP_LOOP
#define FERRY_GROUP_STORAGE static
#define FERRY_UNROLL _Pragma("GCC unroll 64")

namespace ferry::inline FERRY_ABI::kernels {

FERRY_INLINE float as_float(unsigned bits) { return std::bit_cast<float>(bits); }
FERRY_INLINE unsigned as_uint(float value) { return std::bit_cast<unsigned>(value); }

/// With one NaN, these give the other argument.
FERRY_INLINE float fmin(float a, float b) { return a < b || __builtin_isnan(b) != 0 ? a : b; }
FERRY_INLINE float fmax(float a, float b) { return a > b || __builtin_isnan(b) != 0 ? a : b; }

/// Clamps a number that is no NaN to 0 to 1. Comparing the bits as integers vectorises to one instruction a side.
FERRY_INLINE float saturate(float value) {
  const int bits = std::bit_cast<int>(value);
  const int positive = bits < 0 ? 0 : bits;
  return std::bit_cast<float>(positive < 0x3F800000 ? positive : 0x3F800000);
}

/// Four of the eight bytes of high:low. Each of the selector's low four hex digits, from 0 to 7, picks one.
FERRY_INLINE unsigned pickBytes(unsigned low, unsigned high, unsigned selector) {
  const auto pick = [&](unsigned place) {
    return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> (8 * (selector >> (4 * place) & 7U)) & 0xFFU)
           << (8 * place);
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

/// How many bits are set.
FERRY_INLINE unsigned popcount(unsigned bits) { return static_cast<unsigned>(std::popcount(bits)); }

/// A hint that the bytes will be used soon.
FERRY_INLINE void prefetch(const unsigned char* address, int /*bytes*/) { __builtin_prefetch(address); }

/// The low word of the 64-bit value high:low, shifted right by 0 to 31 bits.
FERRY_INLINE unsigned funnelShift(unsigned low, unsigned high, int bits) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> bits);
}

/// For Ferry's own use. Sets the bits of `mask`, while other items may set the word's other bits.
// NOLINTNEXTLINE(readability-non-const-parameter): the builtins write through it.
FERRY_INLINE void ferry_replaceBits(unsigned* word, unsigned mask, unsigned bits) {
  __atomic_fetch_and(word, ~mask, __ATOMIC_RELAXED);
  __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

// For Ferry's own use. Where a device runs items in step, an item can take a number from the one beside it in x: `step`
// is -1 or 1. All of the `peers` must make the same calls. On a processor no item has a peer.
FERRY_INLINE unsigned ferry_peers() { return 0; }
FERRY_INLINE bool ferry_hasPeer(unsigned /*peers*/, int /*step*/) { return false; }
FERRY_INLINE unsigned ferry_fromPeer(unsigned /*peers*/, int /*step*/, unsigned own) { return own; }

/// For Ferry's own use: an address in a buffer, moved by a product. A GPU has one instruction for it, which its
/// compiler does not find in a loop.
FERRY_INLINE const unsigned char* ferry_advance(const unsigned char* address, int count, int bytes) {
  return address + std::int64_t{count} * bytes;
}

/// For Ferry's own use: the start of the word of four bytes that holds an address in a buffer.
FERRY_INLINE const unsigned char* ferry_wordAt(const unsigned char* address) {
  return address - (std::bit_cast<std::uintptr_t>(address) & 3U);
}

/// For Ferry's own use: `1 / value`, but with any result where either is subnormal. A GPU is spared a branch.
FERRY_INLINE float ferry_reciprocal(float value) { return 1 / value; }

/// For Ferry's own use: whether arithmetic on subnormal floats is exact and costs nothing extra.
FERRY_INLINE bool ferry_hasFastSubnormals() { return false; }

/// For Ferry's own use: the two halves of `weights` times the low two bytes of `bytes`, or with `high` the other two,
/// summed.
FERRY_INLINE unsigned ferry_weighPair(unsigned weights, unsigned bytes, bool high) {
  const unsigned pair = high ? bytes >> 16U : bytes;
  return (weights & 0xFFFFU) * (pair & 0xFFU) + (weights >> 16U) * (pair >> 8U & 0xFFU);
}

/// For Ferry's own use: sets bits of a word of group memory, while other items may set others.
FERRY_INLINE void ferry_setGroupBits(unsigned* word, unsigned bits) { *word |= bits; }

// For Ferry's own use: fast, within about 2^-22 on any backend, and not the same on all. Subnormal numbers count as
// zero.

/// For a finite number that is not negative. Zero gives a very large negative one.
FERRY_INLINE float ferry_log2(float value) {
  // What is left lies between the square roots of a half and of two.
  const int exponent = static_cast<int>(as_uint(value) - as_uint(0.70710678F)) >> 23;
  const float x = as_float(as_uint(value) - (static_cast<unsigned>(exponent) << 23U)) - 1;
  float sum = -0.144383441F;
  FERRY_UNROLL
  for (const float next : {0.231336223F, -0.248269388F, 0.28739349F, -0.360308407F, 0.480915072F, -0.721351494F,
                           std::numbers::log2e_v<float>}) {
    sum = __builtin_fmaf(sum, x, next);
  }
  return value < 0x1p-126F ? -0x1p30F : __builtin_fmaf(sum, x, static_cast<float>(exponent));
}

/// For a number below 127.
FERRY_INLINE float ferry_exp2(float value) {
  constexpr float kRounder = 0x1.8p23F;
  const float rounded = value + kRounder;
  const float x = value - (rounded - kRounder);
  float sum = 0.00133908721F;
  FERRY_UNROLL
  for (const float next : {0.00966637852F, 0.055503571F, 0.240223489F, std::numbers::ln2_v<float>, 1.0F}) {
    sum = __builtin_fmaf(sum, x, next);
  }
  return value < -125 ? 0 : as_float(as_uint(sum) + (as_uint(rounded) << 23U));
}

FERRY_INLINE float halfToFloat(unsigned short half) {
  const unsigned magnitude = (half & 0x7FFFU) << 13U;
  // Multiplying moves the exponent from a bias of 15 to one of 127, and normalises subnormal halves on the way.
  const unsigned finite = as_uint(as_float(magnitude) * 0x1p112F);
  return as_float((half & 0x8000U) << 16U | ((half & 0x7C00U) == 0x7C00U ? magnitude | 0x7F800000U : finite));
}

/// Rounds to nearest, ties to even.
FERRY_INLINE unsigned short floatToHalf(float value) {
  const unsigned magnitude = as_uint(value) & 0x7FFFFFFFU;
  // Adding 0.5 leaves units of 2^-24, the step of subnormal halves, in the low bits, already rounded.
  const unsigned subnormal = as_uint(as_float(magnitude) + 0.5F) - as_uint(0.5F);
  const unsigned normal = (magnitude - (112U << 23U) + 0xFFFU + (magnitude >> 13U & 1U)) >> 13U;
  const unsigned special = magnitude > 0x7F800000U ? 0x7FFFU : 0x7C00U;
  const unsigned finite = magnitude < as_uint(0x1p-14F) ? subnormal : normal;
  return static_cast<unsigned short>((as_uint(value) >> 16U & 0x8000U) |
                                     (magnitude < as_uint(0x1p16F) ? finite : special));
}

}  // namespace ferry::inline FERRY_ABI::kernels
