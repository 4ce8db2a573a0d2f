#pragma once

#include <cmath>
#include <concepts>

#include <ferry/kernel/vectors.hpp>

// Maths with OpenCL's names and meanings. Arguments of one call must have one type, as they must there.
namespace ferry::inline FERRY_ABI::kernels {

template <std::integral T>
FERRY_DEVICE FERRY_INLINE T min(T a, T b) {
  return b < a ? b : a;
}
template <std::integral T>
FERRY_DEVICE FERRY_INLINE T max(T a, T b) {
  return a < b ? b : a;
}
template <std::integral T>
FERRY_DEVICE FERRY_INLINE T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}
/// A NaN gives `low`.
FERRY_DEVICE FERRY_INLINE float clamp(float value, float low, float high) { return fmin(fmax(value, low), high); }
template <std::integral T>
FERRY_DEVICE FERRY_INLINE std::make_unsigned_t<T> abs(T value) {
  using Unsigned = std::make_unsigned_t<T>;
  return value > 0 ? Unsigned(value) : Unsigned(Unsigned(0) - Unsigned(value));
}

FERRY_DEVICE FERRY_INLINE float fabs(float x) { return ::fabsf(x); }
FERRY_DEVICE FERRY_INLINE float floor(float x) { return ::floorf(x); }
FERRY_DEVICE FERRY_INLINE float ceil(float x) { return ::ceilf(x); }
/// Rounds to nearest, ties to even.
FERRY_DEVICE FERRY_INLINE float rint(float x) { return ::rintf(x); }
FERRY_DEVICE FERRY_INLINE float sqrt(float x) { return ::sqrtf(x); }
/// The only fused multiply-add: compilers are told not to make one from `a * b + c`.
FERRY_DEVICE FERRY_INLINE float fma(float a, float b, float c) { return ::fmaf(a, b, c); }

FERRY_DEVICE FERRY_INLINE float sin(float x) { return ::sinf(x); }
FERRY_DEVICE FERRY_INLINE float cos(float x) { return ::cosf(x); }
FERRY_DEVICE FERRY_INLINE float tan(float x) { return ::tanf(x); }
FERRY_DEVICE FERRY_INLINE float asin(float x) { return ::asinf(x); }
FERRY_DEVICE FERRY_INLINE float acos(float x) { return ::acosf(x); }
FERRY_DEVICE FERRY_INLINE float atan(float x) { return ::atanf(x); }
FERRY_DEVICE FERRY_INLINE float atan2(float y, float x) { return ::atan2f(y, x); }
FERRY_DEVICE FERRY_INLINE float hypot(float x, float y) { return ::hypotf(x, y); }
FERRY_DEVICE FERRY_INLINE float exp(float x) { return ::expf(x); }
FERRY_DEVICE FERRY_INLINE float log(float x) { return ::logf(x); }
FERRY_DEVICE FERRY_INLINE float pow(float x, float y) { return ::powf(x, y); }

/// From `a` at 0 to `b` at 1, for a float or a vector of floats.
template <typename T>
FERRY_DEVICE FERRY_INLINE T mix(T a, T b, float weight) {
  return a + (b - a) * weight;
}
FERRY_DEVICE FERRY_INLINE float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }
FERRY_DEVICE FERRY_INLINE float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

}  // namespace ferry::inline FERRY_ABI::kernels
