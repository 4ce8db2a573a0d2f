#pragma once

// Stands in for <ferry/kernel/vector_builtins.hpp> while kernelc extracts the text of kernels. OpenCL C has nearly all
// of that built in.

#include <ferry/kernel.hpp>

// OpenCL's own versions of these may fuse or reorder, so calls go to those of vector_maths.kernel.h. The macros take
// arguments so that they leave members and variables of the same names alone.
#define cross(...) ferry_cross(__VA_ARGS__)
#define degrees(...) ferry_degrees(__VA_ARGS__)
#define distance(...) ferry_distance(__VA_ARGS__)
#define fract(...) ferry_fract(__VA_ARGS__)
#define length(...) ferry_length(__VA_ARGS__)
#define normalize(...) ferry_normalize(__VA_ARGS__)
#define radians(...) ferry_radians(__VA_ARGS__)
#define rsqrt(...) ferry_rsqrt(__VA_ARGS__)
#define smoothstep(...) ferry_smoothstep(__VA_ARGS__)

// OpenCL only advises that a saturating conversion takes a NaN as 0, and not every driver does.
#define convert_uchar_sat(...) convert_uchar_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar2_sat(...) convert_uchar2_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar3_sat(...) convert_uchar3_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar4_sat(...) convert_uchar4_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar_sat_rte(...) convert_uchar_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar2_sat_rte(...) convert_uchar2_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar3_sat_rte(...) convert_uchar3_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uchar4_sat_rte(...) convert_uchar4_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_short_sat(...) convert_short_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_short2_sat(...) convert_short2_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_short3_sat(...) convert_short3_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_short4_sat(...) convert_short4_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_short_sat_rte(...) convert_short_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_short2_sat_rte(...) convert_short2_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_short3_sat_rte(...) convert_short3_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_short4_sat_rte(...) convert_short4_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort_sat(...) convert_ushort_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort2_sat(...) convert_ushort2_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort3_sat(...) convert_ushort3_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort4_sat(...) convert_ushort4_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort_sat_rte(...) convert_ushort_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort2_sat_rte(...) convert_ushort2_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort3_sat_rte(...) convert_ushort3_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_ushort4_sat_rte(...) convert_ushort4_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_int_sat(...) convert_int_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_int2_sat(...) convert_int2_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_int3_sat(...) convert_int3_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_int4_sat(...) convert_int4_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_int_sat_rte(...) convert_int_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_int2_sat_rte(...) convert_int2_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_int3_sat_rte(...) convert_int3_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_int4_sat_rte(...) convert_int4_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint_sat(...) convert_uint_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint2_sat(...) convert_uint2_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint3_sat(...) convert_uint3_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint4_sat(...) convert_uint4_sat(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint_sat_rte(...) convert_uint_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint2_sat_rte(...) convert_uint2_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint3_sat_rte(...) convert_uint3_sat_rte(ferry_withoutNaN(__VA_ARGS__))
#define convert_uint4_sat_rte(...) convert_uint4_sat_rte(ferry_withoutNaN(__VA_ARGS__))

#define FERRY_DETAIL_NEVER_NAN(T) \
  FERRY_OVERLOAD T ferry_withoutNaN(T v) { return v; }
#define FERRY_DETAIL_MAYBE_NAN(T) \
  FERRY_OVERLOAD T ferry_withoutNaN(T v) { return isnan(v) ? (T)(0.0f) : v; }

#define FERRY_DETAIL_VECTORS(T, WITHOUT_NAN) \
  WITHOUT_NAN(T)                             \
  WITHOUT_NAN(T##2)                          \
  WITHOUT_NAN(T##3)                          \
  WITHOUT_NAN(T##4)                          \
  FERRY_DECLARE_PLANES(T##3)                 \
  FERRY_FUNCTION T##3 make_##T##3(T x, T y, T z) { return (T##3)(x, y, z); }

FERRY_KERNELS_BEGIN

FERRY_DETAIL_VECTORS(uchar, FERRY_DETAIL_NEVER_NAN)
FERRY_DETAIL_VECTORS(short, FERRY_DETAIL_NEVER_NAN)
FERRY_DETAIL_VECTORS(ushort, FERRY_DETAIL_NEVER_NAN)
FERRY_DETAIL_VECTORS(int, FERRY_DETAIL_NEVER_NAN)
FERRY_DETAIL_VECTORS(uint, FERRY_DETAIL_NEVER_NAN)
FERRY_DETAIL_VECTORS(float, FERRY_DETAIL_MAYBE_NAN)
FERRY_DETAIL_NEVER_NAN(long)
FERRY_DETAIL_NEVER_NAN(ulong)

// language.cl's saturate cannot be overloaded.
FERRY_OVERLOAD float ferry_saturate(float v) { return saturate(v); }
FERRY_OVERLOAD float2 ferry_saturate(float2 v) { return (float2)(saturate(v.x), saturate(v.y)); }
FERRY_OVERLOAD float3 ferry_saturate(float3 v) { return (float3)(ferry_saturate(v.xy), saturate(v.z)); }
FERRY_OVERLOAD float4 ferry_saturate(float4 v) { return (float4)(ferry_saturate(v.xy), ferry_saturate(v.zw)); }

FERRY_KERNELS_END

#define saturate(...) ferry_saturate(__VA_ARGS__)

#undef FERRY_DETAIL_NEVER_NAN
#undef FERRY_DETAIL_MAYBE_NAN
#undef FERRY_DETAIL_VECTORS
