#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>

#include <ferry/kernel.hpp>

// The part of <ferry/vector_kernel.hpp> that OpenCL C has built in, for the backends that compile kernels as C++.
// A file of the same name stands in for this one while OpenCL's kernelc extracts the text of kernels.
namespace ferry::inline FERRY_ABI::kernels {

/// It takes the room of four.
template <typename T>
struct alignas(4 * sizeof(T)) Vector<T, 3> {
  T x, y, z;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, operators and the names of functions.

// The body of a function that applies `function` to each lane of its parameters `a`, `b` and `c`. `APPLY` says which of
// them are vectors (V) and which scalars (S).
#define FERRY_DETAIL_BY_LANE(APPLY, function)                                                \
  if constexpr (Lanes == 2) {                                                                \
    return {APPLY(function, x), APPLY(function, y)};                                         \
  } else if constexpr (Lanes == 3) {                                                         \
    return {APPLY(function, x), APPLY(function, y), APPLY(function, z)};                     \
  } else {                                                                                   \
    return {APPLY(function, x), APPLY(function, y), APPLY(function, z), APPLY(function, w)}; \
  }
#define FERRY_DETAIL_V(function, lane) function(a.lane)
#define FERRY_DETAIL_VV(function, lane) function(a.lane, b.lane)
#define FERRY_DETAIL_VS(function, lane) function(a.lane, b)
#define FERRY_DETAIL_SV(function, lane) function(a, b.lane)
#define FERRY_DETAIL_VVV(function, lane) function(a.lane, b.lane, c.lane)
#define FERRY_DETAIL_VSS(function, lane) function(a.lane, b, c)

// Vectors of three

#define FERRY_DETAIL_VECTOR_OF_THREE(T)                                             \
  using T##3 = Vector<T, 3>;                                                        \
  FERRY_ANYWHERE FERRY_INLINE T##3 make_##T##3(T x, T y, T z) { return {x, y, z}; } \
  template <typename From>                                                          \
  FERRY_ANYWHERE FERRY_INLINE T##3 convert_##T##3(Vector<From, 3> v) {              \
    return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};         \
  }

FERRY_DETAIL_VECTOR_OF_THREE(uchar)
FERRY_DETAIL_VECTOR_OF_THREE(short)
FERRY_DETAIL_VECTOR_OF_THREE(ushort)
FERRY_DETAIL_VECTOR_OF_THREE(int)
FERRY_DETAIL_VECTOR_OF_THREE(uint)
FERRY_DETAIL_VECTOR_OF_THREE(float)

#define FERRY_DETAIL_OPERATOR_OF_THREE(op)                                               \
  template <typename T>                                                                  \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, 3> operator op(Vector<T, 3> a, Vector<T, 3> b) { \
    return {T(a.x op b.x), T(a.y op b.y), T(a.z op b.z)};                                \
  }                                                                                      \
  template <typename T>                                                                  \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, 3> operator op(Vector<T, 3> a, T b) {            \
    return a op Vector<T, 3>{b, b, b};                                                   \
  }                                                                                      \
  template <typename T>                                                                  \
  FERRY_ANYWHERE FERRY_INLINE Vector<T, 3> operator op(T a, Vector<T, 3> b) {            \
    return Vector<T, 3>{a, a, a} op b;                                                   \
  }

FERRY_DETAIL_OPERATOR_OF_THREE(+)
FERRY_DETAIL_OPERATOR_OF_THREE(-)
FERRY_DETAIL_OPERATOR_OF_THREE(*)
FERRY_DETAIL_OPERATOR_OF_THREE(/)

template <typename T>
FERRY_ANYWHERE FERRY_INLINE T ferry_negate(T value) {
  return static_cast<T>(-value);
}
template <typename T, int Lanes>
FERRY_ANYWHERE FERRY_INLINE Vector<T, Lanes> operator-(Vector<T, Lanes> a){
    FERRY_DETAIL_BY_LANE(FERRY_DETAIL_V, ferry_negate)}

// More functions of floats

FERRY_DEVICE FERRY_INLINE float exp2(float x) {
  return ::exp2f(x);
}
FERRY_DEVICE FERRY_INLINE float log2(float x) { return ::log2f(x); }
FERRY_DEVICE FERRY_INLINE float trunc(float x) { return ::truncf(x); }
/// Rounds to nearest, ties away from zero.
FERRY_DEVICE FERRY_INLINE float round(float x) { return ::roundf(x); }
/// It has the sign of `x`.
FERRY_DEVICE FERRY_INLINE float fmod(float x, float y) { return ::fmodf(x, y); }
FERRY_DEVICE FERRY_INLINE float copysign(float x, float y) { return ::copysignf(x, y); }
FERRY_DEVICE FERRY_INLINE float step(float edge, float x) { return x < edge ? 0.0F : 1.0F; }
/// A zero stays as it is, and a NaN gives 0.
FERRY_DEVICE FERRY_INLINE float sign(float x) {
  if (fabs(x) > 0) {
    return copysign(1.0F, x);
  }
  return x == 0 ? x : 0.0F;
}

// Templates, so that two integers of different types are still an error. OpenCL leaves a NaN's result open.
template <std::same_as<float> T>
FERRY_DEVICE FERRY_INLINE T min(T a, T b) {
  return fmin(a, b);
}
template <std::same_as<float> T>
FERRY_DEVICE FERRY_INLINE T max(T a, T b) {
  return fmax(a, b);
}

// Functions of vectors, lane by lane

#define FERRY_DETAIL_FLOATS(name, APPLY, ...)                        \
  template <int Lanes>                                               \
  FERRY_DEVICE FERRY_INLINE Vector<float, Lanes> name(__VA_ARGS__) { \
    FERRY_DETAIL_BY_LANE(APPLY, name)                                \
  }
#define FERRY_DETAIL_UNARY(name) FERRY_DETAIL_FLOATS(name, FERRY_DETAIL_V, Vector<float, Lanes> a)
#define FERRY_DETAIL_BINARY(name) \
  FERRY_DETAIL_FLOATS(name, FERRY_DETAIL_VV, Vector<float, Lanes> a, Vector<float, Lanes> b)
#define FERRY_DETAIL_NUMBERS(name, APPLY, ...)                   \
  template <typename T, int Lanes>                               \
  FERRY_DEVICE FERRY_INLINE Vector<T, Lanes> name(__VA_ARGS__) { \
    FERRY_DETAIL_BY_LANE(APPLY, name)                            \
  }

FERRY_DETAIL_UNARY(fabs)
FERRY_DETAIL_UNARY(floor)
FERRY_DETAIL_UNARY(ceil)
FERRY_DETAIL_UNARY(rint)
FERRY_DETAIL_UNARY(trunc)
FERRY_DETAIL_UNARY(round)
FERRY_DETAIL_UNARY(sign)
FERRY_DETAIL_UNARY(saturate)
FERRY_DETAIL_UNARY(sqrt)
FERRY_DETAIL_UNARY(sin)
FERRY_DETAIL_UNARY(cos)
FERRY_DETAIL_UNARY(tan)
FERRY_DETAIL_UNARY(asin)
FERRY_DETAIL_UNARY(acos)
FERRY_DETAIL_UNARY(atan)
FERRY_DETAIL_UNARY(exp)
FERRY_DETAIL_UNARY(exp2)
FERRY_DETAIL_UNARY(log)
FERRY_DETAIL_UNARY(log2)
FERRY_DETAIL_BINARY(fmin)
FERRY_DETAIL_BINARY(fmax)
FERRY_DETAIL_BINARY(fmod)
FERRY_DETAIL_BINARY(copysign)
FERRY_DETAIL_BINARY(step)
FERRY_DETAIL_BINARY(atan2)
FERRY_DETAIL_BINARY(hypot)
FERRY_DETAIL_BINARY(pow)
FERRY_DETAIL_FLOATS(fmin, FERRY_DETAIL_VS, Vector<float, Lanes> a, float b)
FERRY_DETAIL_FLOATS(fmax, FERRY_DETAIL_VS, Vector<float, Lanes> a, float b)
FERRY_DETAIL_FLOATS(step, FERRY_DETAIL_SV, float a, Vector<float, Lanes> b)
FERRY_DETAIL_FLOATS(fma, FERRY_DETAIL_VVV, Vector<float, Lanes> a, Vector<float, Lanes> b, Vector<float, Lanes> c)
FERRY_DETAIL_NUMBERS(min, FERRY_DETAIL_VV, Vector<T, Lanes> a, Vector<T, Lanes> b)
FERRY_DETAIL_NUMBERS(min, FERRY_DETAIL_VS, Vector<T, Lanes> a, T b)
FERRY_DETAIL_NUMBERS(max, FERRY_DETAIL_VV, Vector<T, Lanes> a, Vector<T, Lanes> b)
FERRY_DETAIL_NUMBERS(max, FERRY_DETAIL_VS, Vector<T, Lanes> a, T b)
FERRY_DETAIL_NUMBERS(clamp, FERRY_DETAIL_VVV, Vector<T, Lanes> a, Vector<T, Lanes> b, Vector<T, Lanes> c)
FERRY_DETAIL_NUMBERS(clamp, FERRY_DETAIL_VSS, Vector<T, Lanes> a, T b, T c)

// Saturating conversions

/// The nearest number that `To` can hold, after rounding towards zero. A NaN gives 0.
template <typename To, typename From>
FERRY_DEVICE FERRY_INLINE To ferry_convertSaturating(From value) {
  constexpr To kLeast = std::numeric_limits<To>::min();
  constexpr To kMost = std::numeric_limits<To>::max();
  if constexpr (std::same_as<From, float>) {
    // As a float, the top of a 32-bit type rounds up to the first number that does not fit.
    if (value >= static_cast<float>(kMost)) {
      return kMost;
    }
    if (value <= static_cast<float>(kLeast)) {
      return kLeast;
    }
    return static_cast<To>(value > static_cast<float>(kLeast) ? value : 0.0F);
  } else if constexpr (std::is_unsigned_v<From>) {
    return static_cast<To>(min<ulong>(value, kMost));
  } else {
    return static_cast<To>(clamp<long>(value, kLeast, kMost));
  }
}

#define FERRY_DETAIL_SATURATING_VECTOR(T, lanes, suffix)                                 \
  template <typename From>                                                               \
  FERRY_DEVICE FERRY_INLINE T##lanes convert_##T##lanes##suffix(Vector<From, lanes> a) { \
    return ferry_convert_##T##suffix(a);                                                 \
  }
#define FERRY_DETAIL_SATURATING(T, suffix, rounding)                                                          \
  template <typename From>                                                                                    \
    requires std::integral<From> || std::same_as<From, float>                                                 \
  FERRY_DEVICE FERRY_INLINE T convert_##T##suffix(From value) {                                               \
    if constexpr (std::same_as<From, float>) {                                                                \
      value = rounding(value);                                                                                \
    }                                                                                                         \
    return ferry_convertSaturating<T>(value);                                                                 \
  }                                                                                                           \
  template <typename From, int Lanes>                                                                         \
  FERRY_DEVICE FERRY_INLINE Vector<T, Lanes> ferry_convert_##T##suffix(Vector<From, Lanes> a){                \
      FERRY_DETAIL_BY_LANE(FERRY_DETAIL_V, convert_##T##suffix)} FERRY_DETAIL_SATURATING_VECTOR(T, 2, suffix) \
      FERRY_DETAIL_SATURATING_VECTOR(T, 3, suffix) FERRY_DETAIL_SATURATING_VECTOR(T, 4, suffix)
#define FERRY_DETAIL_SATURATING_TO(T)     \
  FERRY_DETAIL_SATURATING(T, _sat, float) \
  FERRY_DETAIL_SATURATING(T, _sat_rte, rint)
// NOLINTEND(bugprone-macro-parentheses)

FERRY_DETAIL_SATURATING_TO(uchar)
FERRY_DETAIL_SATURATING_TO(short)
FERRY_DETAIL_SATURATING_TO(ushort)
FERRY_DETAIL_SATURATING_TO(int)
FERRY_DETAIL_SATURATING_TO(uint)

#undef FERRY_DETAIL_BY_LANE
#undef FERRY_DETAIL_V
#undef FERRY_DETAIL_VV
#undef FERRY_DETAIL_VS
#undef FERRY_DETAIL_SV
#undef FERRY_DETAIL_VVV
#undef FERRY_DETAIL_VSS
#undef FERRY_DETAIL_VECTOR_OF_THREE
#undef FERRY_DETAIL_OPERATOR_OF_THREE
#undef FERRY_DETAIL_FLOATS
#undef FERRY_DETAIL_UNARY
#undef FERRY_DETAIL_BINARY
#undef FERRY_DETAIL_NUMBERS
#undef FERRY_DETAIL_SATURATING_VECTOR
#undef FERRY_DETAIL_SATURATING
#undef FERRY_DETAIL_SATURATING_TO

}  // namespace ferry::inline FERRY_ABI::kernels
