#pragma once

#include <ferry/kernel.hpp>

// Vectors of eight, for the loops that a compiler does not find by itself.
namespace ferry::inline FERRY_ABI::kernels {

/// It is moved by assignment: `memcpy` would move halves, and stall the load that follows.
using Eight = float __attribute__((vector_size(32), aligned(4), may_alias));

/// Kept as a loop, it becomes one vector's instructions. Unrolled first, it would stay scalar.
#define FERRY_FOR_EACH_LANE _Pragma("GCC unroll 1") FERRY_DETAIL_INDEPENDENT for (long lane = 0; lane < 8; ++lane)

/// In a loop around vectors. GCC would else merge its steps in twos, and run out of registers.
FERRY_INLINE void keepStepsApart() { asm volatile(""); }

/// A loop that stores a zero which the compiler knows becomes `memset`, and its vectors then start in memory.
FERRY_INLINE float unknownZero() {
  unsigned bits = 0;  // NOLINT(misc-const-correctness): the assembly may write it.
  asm("" : "+r"(bits));
  return as_float(bits);
}

/// Eight rows of eight floats.
FERRY_INLINE void transposeEight(float* to, long toPitch, const float* from, long fromPitch) {
  Eight rows[8];
  Eight pairs[8];
  FERRY_UNROLL
  for (int row = 0; row < 8; ++row) {
    rows[row] = *reinterpret_cast<const Eight*>(from + row * fromPitch);
  }
  FERRY_UNROLL
  for (int row = 0; row < 8; row += 2) {
    pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  FERRY_UNROLL
  for (int index = 0; index < 4; ++index) {
    const int pair = index / 2 * 4 + index % 2;
    rows[2 * index] = __builtin_shufflevector(pairs[pair], pairs[pair + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[2 * index + 1] = __builtin_shufflevector(pairs[pair], pairs[pair + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  FERRY_UNROLL
  for (int row = 0; row < 4; ++row) {
    const Eight low = __builtin_shufflevector(rows[row], rows[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    const Eight high = __builtin_shufflevector(rows[row], rows[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    *reinterpret_cast<Eight*>(to + row * toPitch) = low;
    *reinterpret_cast<Eight*>(to + (row + 4) * toPitch) = high;
  }
}

/// It rounds both sides of the source up to eights.
FERRY_INLINE void transposeFloats(float* to, long toPitch, const float* from, long fromPitch, int2 sides) {
  for (int x = 0; x < sides.x; x += 8) {
    for (int y = 0; y < sides.y; y += 8) {
      transposeEight(to + x * toPitch + y, toPitch, from + y * fromPitch + x, fromPitch);
    }
  }
}

}  // namespace ferry::inline FERRY_ABI::kernels
