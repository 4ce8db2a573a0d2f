#pragma once

#include <ferry/kernel/vector_builtins.hpp>

// The functions whose results depend on the order of their arithmetic. Written once, they give the same bits on every
// backend. Include <ferry/vector_kernel.hpp> for them.

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.

// The curve from 0 at `low` to 1 at `high`, which must differ.
#define FERRY_DETAIL_SMOOTHSTEP(Edge, T)                         \
  FERRY_OVERLOAD T smoothstep(Edge low, Edge high, T x) {        \
    const T along = clamp((x - low) / (high - low), 0.0f, 1.0f); \
    return along * along * (3.0f - 2.0f * along);                \
  }

// For a float or a vector of them. `fract` stays below 1 even for a tiny negative number.
#define FERRY_DETAIL_OF_FLOATS(T)                                            \
  FERRY_DETAIL_SMOOTHSTEP(T, T)                                              \
  FERRY_OVERLOAD T fract(T x) { return fmin(x - floor(x), 0x1.fffffep-1f); } \
  FERRY_OVERLOAD T rsqrt(T x) { return 1.0f / sqrt(x); }                     \
  FERRY_OVERLOAD T radians(T angle) { return angle * 0.0174532925f; }        \
  FERRY_OVERLOAD T degrees(T angle) { return angle * 57.2957795f; }

// For a vector. `normalize` leaves one of no length as it is, and `reflect` takes a normal of length 1.
#define FERRY_DETAIL_OF_VECTORS(T)                                            \
  FERRY_DETAIL_OF_FLOATS(T)                                                   \
  FERRY_DETAIL_SMOOTHSTEP(float, T)                                           \
  FERRY_OVERLOAD T mix(T a, T b, T weights) { return a + (b - a) * weights; } \
  FERRY_OVERLOAD float length(T v) { return sqrt(dot(v, v)); }                \
  FERRY_OVERLOAD float distance(T a, T b) { return length(a - b); }           \
  FERRY_OVERLOAD T normalize(T v) {                                           \
    const float size = length(v);                                             \
    return v / (size == 0.0f ? 1.0f : size);                                  \
  }                                                                           \
  FERRY_OVERLOAD T reflect(T v, T normal) { return v - normal * (2.0f * dot(v, normal)); }

// NOLINTEND(bugprone-macro-parentheses)

FERRY_KERNELS_BEGIN

/// In place of swizzles, which C++ lacks.
FERRY_FUNCTION float3 xyz(float4 v) { return make_float3(v.x, v.y, v.z); }
FERRY_FUNCTION float4 withW(float3 v, float w) { return make_float4(v.x, v.y, v.z, w); }

FERRY_OVERLOAD float3 mix(float3 a, float3 b, float weight) { return a + (b - a) * weight; }
FERRY_OVERLOAD float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

FERRY_OVERLOAD float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
FERRY_OVERLOAD float4 cross(float4 a, float4 b) { return withW(cross(xyz(a), xyz(b)), 0.0f); }

FERRY_DETAIL_OF_FLOATS(float)
FERRY_DETAIL_OF_VECTORS(float2)
FERRY_DETAIL_OF_VECTORS(float3)
FERRY_DETAIL_OF_VECTORS(float4)

FERRY_KERNELS_END

#undef FERRY_DETAIL_SMOOTHSTEP
#undef FERRY_DETAIL_OF_FLOATS
#undef FERRY_DETAIL_OF_VECTORS
